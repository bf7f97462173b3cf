// Which tasks are ready to land, and the order in which the fewest of them step aside.

import { rivalsOf } from "../../../protocol/attempts.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { hasLandableWork, tasksToReview } from "../../../protocol/to_review.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";

/** A task that was put aside, or that has something to sort out first, is landed from its own page. */
export function readyToLand(worktrees: Worktree[], sessions: SessionSummary[]): Worktree[] {
  const troubled = new Set(
    sessions.filter(({ outcome, cutShort }) => cutShort || (outcome && outcome.kind !== "finished"))
      .map(({ worktreeId }) => worktreeId),
  );
  return tasksToReview(worktrees, sessions).filter((it) =>
    hasLandableWork(it) && !troubled.has(it.id) && it.check?.state !== "failed" && it.branch !== it.base &&
    !(it.snoozed || it.landing || it.operation || it.incoming || it.problem || it.pullRequest?.state === "open") &&
    rivalsOf(it, worktrees).length === 0 &&
    (it.setup === null || it.setup === "offered")
  );
}

/** First the most that conflict neither with their base nor with each other, and then the rest. */
export function proposeOrder<Task extends Pick<Worktree, "id" | "conflicts">>(tasks: Task[]): Task[] {
  const rivalsOf = (task: Task): Task[] => tasks.filter(({ id }) => task.conflicts.some((it) => it.worktreeId === id));
  const [clean, rest]: [Task[], Task[]] = [[], []];
  for (const task of tasks.toSorted((a, b) => rivalsOf(a).length - rivalsOf(b).length)) {
    const conflicts = task.conflicts.some(({ worktreeId }) => !worktreeId || clean.some(({ id }) => id === worktreeId));
    (conflicts ? rest : clean).push(task);
  }
  return [...clean, ...rest];
}
