// Where Arboretum's and Claude Code's files are.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Option } from "commander";

/** Resolves a path from the command line. A shell leaves the `~` of `--flag=~/x` alone. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=\/|$)/, homedir()));
}

export function dataDirOption(): Option {
  const base = Deno.env.get("XDG_DATA_HOME") || join(homedir(), ".local/share");
  return new Option("--data-dir <path>", "where the store and the sessions' sockets are")
    .argParser(absolutePath)
    .default(resolve(base, "arboretum"));
}

export function claudeDir(): string {
  return absolutePath(Deno.env.get("CLAUDE_CONFIG_DIR") || "~/.claude");
}
