// Starting a shim, once everything that can be known to fail has been ruled out.

import { Buffer } from "node:buffer";
import { stat } from "node:fs/promises";
import { delimiter, isAbsolute, resolve } from "node:path";
// @ts-types="@types/which"
import which from "which";
import type { Command } from "../../protocol/sessions.ts";
import type { DaemonOptions } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Launch, ShimConfig, Startup } from "./shim/protocol.ts";
import { shimCommand } from "./shim_command.ts";

const INSTALL_CLAUDE =
  ". Install it with `npm install -g @anthropic-ai/claude-code`, or start Arboretum with --claude-bin and its path";

export interface SessionSpec {
  id?: string;
  command: Command;
  argv: string[];
  /** Absolute. */
  cwd: string;
  cols?: number;
  rows?: number;
  /** Added to the daemon's environment. */
  env?: Record<string, string>;
}

export async function planLaunch(spec: SessionSpec, options: DaemonOptions): Promise<Launch> {
  const { command, argv, cwd, cols = 120, rows = 36 } = spec;
  const env: Record<string, string> = { ...options.env, PWD: cwd, ...spec.env };
  const refusal = (reason: string): Refusal => new Refusal("invalid", `Cannot start ${command}: ${reason}`);

  if (argv.some((argument) => argument.includes("\0"))) throw refusal("an argument holds a NUL character");
  const directory = await stat(cwd).catch(() => undefined);
  if (!directory) throw refusal(`the directory "${cwd}" does not exist`);
  if (!directory.isDirectory()) throw refusal(`"${cwd}" is not a directory`);

  const name = argv[0] ?? "";
  const file = await findProgram(name, cwd, env);
  // The system reports a missing interpreter as if the script itself were missing.
  const interpreter = file && await interpreterOf(file);
  if (interpreter && !await stat(resolve(cwd, interpreter)).catch(() => undefined)) {
    throw refusal(`"${file}" is a script, and its interpreter ${JSON.stringify(interpreter)} does not exist`);
  }
  if (file) return { file, argv, cwd, env, cols, rows };
  const advice = command === "claude" ? INSTALL_CLAUDE : "";
  throw refusal(`"${name}" ${name.includes("/") ? "is not an executable file" : "was not found on PATH"}${advice}`);
}

export async function findProgram(name: string, cwd: string, env: Record<string, string>): Promise<string | undefined> {
  // A relative entry on PATH would let a repository supply the program.
  const path = (env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
  return await which(name.includes("/") ? resolve(cwd, name) : name, { path, nothrow: true }) ?? undefined;
}

/** What the first line of a script names. Undefined for any other file. */
export async function interpreterOf(path: string): Promise<string | undefined> {
  using file = await Deno.open(path).catch(() => undefined);
  const start = new Uint8Array(256);
  const length = await file?.read(start) ?? 0;
  return new TextDecoder().decode(start.subarray(0, length)).match(/^#![ \t]*([^ \t\n]+)/)?.[1];
}

/** Resolves with the program's pid, once the shim listens. */
export async function startShim(
  config: ShimConfig,
  { dataDir, env }: Pick<DaemonOptions, "dataDir" | "env">,
): Promise<number> {
  const [executable, ...args] = await shimCommand(dataDir);
  const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const shim = new Deno.Command(executable, { args, cwd: dataDir, env, clearEnv: true, detached: true, ...stdio })
    .spawn();
  // A shim that stops before reading this says why on its other streams.
  new Blob([JSON.stringify(config)]).stream().pipeTo(shim.stdin).catch(() => {});

  const line = await firstLine(shim.stdout);
  const startup = line ? JSON.parse(line) as Startup : { error: (await shim.stderr.text()).trim() || "its shim died" };
  if (line) await shim.stderr.cancel();
  if ("error" in startup) throw new Refusal("invalid", `Cannot start "${config.file}": ${startup.error}`);
  shim.unref();
  return startup.pid;
}

async function firstLine(stream: ReadableStream<Uint8Array>): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of stream) {
    chunks.push(chunk);
    if (chunk.includes(0x0a)) return Buffer.concat(chunks).toString();
  }
}
