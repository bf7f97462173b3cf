// Rewind: a worktree as it was before one of its turns.

import type { Restored } from "../../../protocol/turns.ts";
import { readCheckpoint } from "../../git/checkpoint.ts";
import type { Turns } from "../turns/turns.ts";
import type { Undos } from "./undos.ts";

const QUOTED_CHARS = 80;

export function rewind(
  { turns, undos }: { turns: Turns; undos: Undos },
  worktreeId: string,
  turnId: string,
): Promise<Restored> {
  return undos.perform(worktreeId, "rewind", async ({ git }) => ({
    kind: "rewind",
    summary: `Rewound to before ${nameOf(turns.get(worktreeId, turnId).prompt)}`,
    target: await readCheckpoint(git, turns.checkpointOf(worktreeId, turnId, "before")),
  }));
}

function nameOf(prompt: string): string {
  const line = prompt.replace(/\s+/g, " ");
  if (!line) return "a turn with no prompt";
  return `“${line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS).toWellFormed()}…` : line}”`;
}
