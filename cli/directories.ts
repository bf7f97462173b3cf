// Where Arboretum's and Claude Code's files are.

import { homedir } from "node:os";
import { join } from "node:path";
import { resolveUserPath } from "../core/platform/paths.ts";

/** Resolves a path as it was typed. A shell leaves the `~` of `--flag=~/x` alone. */
export function absolutePath(path: string, from = "."): string {
  return resolveUserPath(path, homedir(), from);
}

export function configHome(): string {
  return absolutePath(Deno.env.get("XDG_CONFIG_HOME") || "~/.config");
}

export function defaultConfigFile(): string {
  return join(configHome(), "arboretum/config.jsonc");
}

export function defaultDataDir(): string {
  return join(absolutePath(Deno.env.get("XDG_DATA_HOME") || "~/.local/share"), "arboretum");
}

export function claudeDir(): string {
  return absolutePath(Deno.env.get("CLAUDE_CONFIG_DIR") || "~/.claude");
}
