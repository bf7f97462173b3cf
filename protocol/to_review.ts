// Which tasks wait for a review: they hold work that has not landed, and no agent is at work on them.

import { isInLine } from "./landings.ts";
import type { SessionSummary } from "./sessions.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Worktree } from "./worktrees.ts";

const AT_WORK = new Set<Standing>(["starting", "working", "retrying", "waiting"]);

/** It is in a turn, or is about to be sent a prompt, or will be once a usage limit resets. */
export function isAtWork(session: SessionSummary): boolean {
  return AT_WORK.has(standingOf(session)) ||
    (session.status !== "exited" && (!!session.limitWait || session.queue.some(({ pausedBy }) => !pausedBy)));
}

export function hasLandableWork({ changedFiles, ahead, landed }: Worktree): boolean {
  return changedFiles > 0 || (ahead > 0 && !landed);
}

export function conflictsWithBase({ conflicts }: Pick<Worktree, "conflicts">): boolean {
  return conflicts.some(({ worktreeId }) => !worktreeId);
}

/** Everything in it has landed, so removing it loses nothing. */
export function isWhollyLanded({ landed, changedFiles, excluded }: Worktree): boolean {
  return landed && changedFiles === 0 && !excluded;
}

/** Snoozed ones included. Left out are a main checkout, and a task that is being set up or is in the landing queue. */
export function tasksToReview(worktrees: Worktree[], sessions: SessionSummary[]): Worktree[] {
  const busy = new Set(sessions.filter(isAtWork).map((it) => it.worktreeId));
  return worktrees.filter((it) =>
    !it.main && it.setup !== "running" && !busy.has(it.id) &&
    !(it.landing && (isInLine(it.landing) || it.landing.state === "fixing")) &&
    (hasLandableWork(it) || it.excluded)
  );
}
