// Handing a conflict to Claude.

import type { Delivery } from "../../protocol/changes.ts";
import { mergeAll } from "../git/merge.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Dependencies } from "./dependencies.ts";
import { someOf } from "./names.ts";
import { labelOf } from "./worktrees.ts";

const MAX_NAMED_FILES = 50;

/** Asks Claude to finish what git has stopped in, or else to merge in the side of the base that conflicts. */
export async function askToResolve({ worktrees, worktreeSessions }: Dependencies, id: string): Promise<Delivery> {
  const { tracker: { state }, worktree, reading } = await worktrees.inspect(id);
  const { base, snapshot, operation, status: { unmerged } } = reading;
  const ask = (request: string): Promise<Delivery> =>
    worktreeSessions.tell(id, `${request}. Keep the intent of both sides, check that the result works, and commit.`);
  if (operation === "bisect") {
    throw new Refusal("conflict", `Cannot resolve conflicts in ${labelOf(worktree)}: a bisect is in progress in it`);
  }
  if (operation) {
    const where = unmerged.length > 0 ? `, and resolve its conflicts in ${someOf(unmerged, MAX_NAMED_FILES)}` : "";
    return await ask(`Finish the ${operation} that is in progress here${where}`);
  }
  const merges = await mergeAll(state.scratch.git, base.tips.map((tip) => [snapshot.commit, tip]));
  const index = merges.findIndex(({ clean }) => !clean);
  if (index < 0) throw new Refusal("conflict", `${labelOf(worktree)} no longer conflicts with "${base.name}"`);
  const name = (base.ref && (index === 0 ? base.ref : state.refs.counterpart(base.ref))?.name) ?? base.name;
  const files = someOf(merges[index]!.conflicts, MAX_NAMED_FILES);
  return await ask(`Merge ${name} into this branch and resolve the conflicts, which are in ${files}`);
}
