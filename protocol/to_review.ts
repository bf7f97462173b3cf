// Which tasks wait for a review: they hold work that has not landed, and no agent is at work on them.

import type { SessionSummary } from "./sessions.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Worktree } from "./worktrees.ts";

const AT_WORK = new Set<Standing>(["starting", "working", "retrying", "waiting"]);

export function hasLandableWork({ changedFiles, ahead, landed }: Worktree): boolean {
  return changedFiles > 0 || (ahead > 0 && !landed);
}

/** Everything in it has landed, so removing it loses nothing. */
export function isWhollyLanded({ landed, changedFiles, excluded }: Worktree): boolean {
  return landed && changedFiles === 0 && !excluded;
}

/** Snoozed ones included. A main checkout is no task, and neither is a worktree that is still being set up. */
export function tasksToReview(worktrees: Worktree[], sessions: SessionSummary[]): Worktree[] {
  const busy = new Set(sessions.filter((session) => AT_WORK.has(standingOf(session))).map((it) => it.worktreeId));
  return worktrees.filter((it) =>
    !it.main && it.setup !== "running" && !busy.has(it.id) && (hasLandableWork(it) || it.excluded)
  );
}
