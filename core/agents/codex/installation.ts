// The installed Codex: where it keeps its files, and which versions Arboretum can follow.

import { join, resolve } from "node:path";
import type { ProgramRequirements } from "../program.ts";

export const CODEX = {
  name: "Codex",
  oldest: "0.177.0",
  tested: "0.177.3",
  install: "Install it with `npm install -g @openai/codex`, or start Arboretum with --codex-bin and its path",
  update: "Run `codex update`",
} satisfies ProgramRequirements;

export function codexHomeIn({ home, env }: { home: string; env: Record<string, string> }): string {
  return env.CODEX_HOME ? resolve(home, env.CODEX_HOME) : join(home, ".codex");
}
