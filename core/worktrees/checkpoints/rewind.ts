// Rewind: a worktree as it was before one of its turns.

import type { Restored } from "../../../protocol/turns.ts";
import type { Turns } from "../turns/turns.ts";
import type { Checkpoints } from "./checkpoints.ts";
import type { Undos } from "./undos.ts";

const QUOTED_CHARS = 80;

export function rewind(
  { turns, undos, checkpoints }: { turns: Turns; undos: Undos; checkpoints: Checkpoints },
  worktreeId: string,
  turnId: string,
): Promise<Restored> {
  return undos.perform(worktreeId, "rewind", async () => {
    const { prompt, startedAt } = turns.get(worktreeId, turnId);
    const target = await checkpoints.read(worktreeId, turns.checkpointOf(worktreeId, turnId, "before"), startedAt);
    return { kind: "rewind", summary: `Rewound to before ${nameOf(prompt)}`, target, backTo: startedAt };
  });
}

function nameOf(prompt: string): string {
  const line = prompt.replace(/\s+/g, " ");
  if (!line) return "a turn with no prompt";
  return `“${line.length > QUOTED_CHARS ? `${line.slice(0, QUOTED_CHARS).toWellFormed()}…` : line}”`;
}
