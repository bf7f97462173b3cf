// `arboretum serve`, the default subcommand: its flags.

import { homedir } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { isLoopback } from "../core/auth/origins.ts";
import { childEnvironment } from "../core/environment.ts";
import { Refusal } from "../core/refusal.ts";
import { absolutePath, claudeDir, dataDirOption } from "./directories.ts";

interface Flags {
  port: number;
  host: string;
  iKnowThisExposesATerminal?: boolean;
  origin?: string[];
  allowPushOrigin?: string[];
  dataDir: string;
  claudeBin: string;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("A port is from 0 to 65535.");
  return Number(text);
}

function addOrigin(text: string, origins: string[] = []): string[] {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new InvalidArgumentError("An origin is a URL with no path, such as https://desk.example.ts.net.");
  }
  return [...origins, url.origin];
}

export function serveCommand(): Command {
  return new Command("serve")
    .description("run the daemon and its dashboard (the default)")
    .option("--port <number>", "0 picks a free one", parsePort, 7317)
    .option("--host <address>", "the address to bind", "127.0.0.1")
    .option("--i-know-this-exposes-a-terminal", "allow a --host that is not loopback")
    .option("--origin <url>", "the address of a TLS proxy in front of the daemon (repeatable)", addOrigin)
    .option("--allow-push-origin <url>", "a push service beyond the known ones (repeatable)", addOrigin)
    .option("--claude-bin <path>", "the Claude Code executable", "claude")
    .addOption(dataDirOption())
    .action(serve);
}

async function serve(flags: Flags): Promise<void> {
  const { host, port, dataDir, claudeBin } = flags;
  if (!isLoopback(host) && !flags.iKnowThisExposesATerminal) {
    throw new Refusal(
      "forbidden",
      `Cannot bind "${host}": that offers a terminal to the network, over plain HTTP. ` +
        "Put a TLS proxy in front and declare it with --origin, or pass --i-know-this-exposes-a-terminal",
    );
  }
  // Imported here, so that the other subcommands do not load the whole daemon.
  const { runServer } = await import("./server.ts");
  await runServer({
    host,
    port,
    dataDir,
    origins: flags.origin ?? [],
    pushOrigins: flags.allowPushOrigin ?? [],
    claudeBin: claudeBin.includes("/") ? absolutePath(claudeBin) : claudeBin,
    claudeDir: claudeDir(),
    home: homedir(),
    env: childEnvironment(Deno.env.toObject()),
  });
}
