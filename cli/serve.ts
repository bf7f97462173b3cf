// `arboretum serve`, the default subcommand: its flags.

import { homedir } from "node:os";
import { Command } from "commander";
import { isLoopback } from "../core/auth/origins.ts";
import { childEnvironment } from "../core/environment.ts";
import { Refusal } from "../core/platform/refusal.ts";
import { claudeDir } from "./directories.ts";
import { DEFAULTS, parseHost, parseOrigin, parsePort, parseProgram, type Settings } from "./settings.ts";

export function serveCommand(): Command {
  const addOrigin = (text: string, origins: string[] = []): string[] => [...origins, parseOrigin(text)];
  return new Command("serve")
    .description("run the daemon and its dashboard (the default)")
    .option("--port <number>", `0 picks a free one (default: ${DEFAULTS.port})`, parsePort)
    .option("--host <address>", `the address to bind (default: ${DEFAULTS.host})`, parseHost)
    .option("--i-know-this-exposes-a-terminal", "allow a --host that is not loopback")
    .option("--origin <url>", "the address of a TLS proxy in front of the daemon (repeatable)", addOrigin)
    .option("--preview-port <number>", "where previews are served (default: --port plus one)", parsePort)
    .option("--preview-origin <url>", "the address of a TLS proxy in front of the preview port", parseOrigin)
    .option("--allow-push-origin <url>", "a push service beyond the known ones (repeatable)", addOrigin)
    .option("--claude-bin <path>", "the Claude Code executable (default: claude)", (text) => parseProgram(text))
    .option("--codex-bin <path>", "the Codex executable (default: codex)", (text) => parseProgram(text))
    // Being the default, it is handed every mistyped subcommand.
    .allowExcessArguments()
    .action(serve);
}

export function checkExposure(settings: Settings): void {
  const { host, port, origin, previewPort, previewOrigin, iKnowThisExposesATerminal } = settings;
  if ((previewOrigin && origin.includes(previewOrigin)) || (port !== 0 && previewPort === port)) {
    const advice = "Give --preview-port and --preview-origin values that differ from --port and --origin";
    throw new Refusal(
      "invalid",
      `Cannot serve previews at the dashboard's address, where they could control it. ${advice}`,
    );
  }
  if (isLoopback(host) || iKnowThisExposesATerminal) return;
  throw new Refusal(
    "forbidden",
    `Cannot bind "${host}": that offers a terminal to the network, over plain HTTP. ` +
      "Put a TLS proxy in front and declare it with --origin, or pass --i-know-this-exposes-a-terminal",
  );
}

async function serve(settings: Settings, { args: [word], parent }: Command): Promise<void> {
  if (parent?.commands.some((command) => command.name() === word)) {
    throw new Refusal("invalid", `Cannot run "${word}" after a flag of serve: a command comes before its flags`);
  }
  if (word !== undefined) throw new Refusal("invalid", `There is no command "${word}". See \`arboretum --help\``);
  checkExposure(settings);
  // KV is behind a flag, which `deno run -A arboretum.js` does not pass.
  if (!("openKv" in Deno)) (await import("./restart.ts")).restart();
  // Imported here, so that the other subcommands do not load the whole daemon. The build makes it of server.ts.
  const { runServer } = await import("../_build/server.ts");
  const { host, port, dataDir, claudeBin, codexBin, agents, previewPort, previewOrigin } = settings;
  await runServer({
    host,
    port,
    dataDir,
    origins: settings.origin,
    previewPort,
    previewOrigin,
    pushOrigins: settings.allowPushOrigin,
    claudeBin,
    codexBin,
    agents,
    claudeDir: claudeDir(),
    home: homedir(),
    env: childEnvironment(Deno.env.toObject()),
  });
}
