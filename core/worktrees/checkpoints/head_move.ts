// Whether HEAD and the index may go back to a checkpoint along with the files.

import type { Restored } from "../../../protocol/turns.ts";
import type { Checkpoint } from "../../git/checkpoint.ts";
import { landedTips } from "../../repos/standing.ts";
import type { Inspection, Worktrees } from "../worktrees.ts";

/** Null if they may. */
export async function whyFilesOnly(
  worktrees: Worktrees,
  inspection: Inspection,
  now: Checkpoint,
  target: Checkpoint,
): Promise<Restored["filesOnly"]> {
  if (target.isMidOperation) return "operation";
  if (target.branch !== now.branch) return canReturnTo(worktrees, inspection, target) ? null : "branch";
  return await dropsPublished(worktrees, inspection, now.head, target.head) ? "published" : null;
}

/** Only HEAD moves then, so the branch that is left keeps its commits. */
function canReturnTo(worktrees: Worktrees, { tracker, worktree }: Inspection, { branch, head }: Checkpoint): boolean {
  if (branch === null) return true;
  const name = branch.replace("refs/heads/", "");
  const isTaken = worktrees.list().some((other) => other.repoId === worktree.repoId && other.branch === name);
  return !isTaken && tracker.state.refs.local(name)?.commit === head;
}

/** Only first parents count: what a merge brought in from the base is not this branch's to lose. */
async function dropsPublished(
  worktrees: Worktrees,
  { git, reading, worktree }: Inspection,
  from: string,
  to: string,
): Promise<boolean> {
  const count = (...others: string[]): Promise<string> =>
    git.line(["rev-list", "--count", "--first-parent", from, "--not", to, ...others, "--"]);
  const dropped = await count();
  if (dropped === "0") return false;
  if (reading.landed) return true;
  const landedHere = worktrees.records.values().flatMap(({ repoId, landing }) =>
    repoId === worktree.repoId && landing?.target === worktree.branch ? landing.after : []
  );
  return dropped !== await count("--remotes", "--ignore-missing", ...landedTips(reading), ...landedHere);
}
