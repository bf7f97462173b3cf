// The landing queue, in which each task takes in its base, passes the check and lands.

import type { LandMethod } from "./changes.ts";

export type LandingState =
  | "waiting"
  | "updating"
  | "checking"
  /** Its agent was sent the conflict or the failed check. */
  | "fixing"
  /** It joins again when the user has seen what is new. */
  | "needs_review"
  | "landed"
  | "failed"
  | "cancelled";

/** What a `reason` is about, so that a page can offer the next step. */
export type LandingCause =
  /** It waits for an agent, for setup, or for the task that it is to land after. */
  | "busy"
  /** The base's checkout has uncommitted files in the way, or is in a merge or a rebase. */
  | "in_the_way"
  /** The base and its remote each have commits that the other lacks. */
  | "diverged"
  /** The check script is not approved, or cannot be read. */
  | "script"
  | "conflict"
  | "check"
  /** There is work that the user has not seen. */
  | "changed"
  /** Setup has not succeeded, or has not run since a lock file changed. */
  | "setup"
  | "not_pushed"
  | "error";

export interface QueuedLanding {
  id: string;
  repoId: string;
  worktreeId: string;
  /** The worktree's branch, or else its folder. */
  name: string;
  /** The branch that it lands on. */
  target: string;
  method: LandMethod;
  state: LandingState;
  /** What it waits for, why it stepped aside, or what else there is to know. */
  reason: string | null;
  cause: LandingCause | null;
  /** What the base was moved to. */
  commit: string | null;
  /** The queue is in this order, so no two are the same. */
  joinedAt: number;
  changedAt: number;
  /** It is in Needs you. */
  needsUser: boolean;
}

/** An item of `GET /repos/:id/landings`. */
export interface ListedLanding extends QueuedLanding {
  /** How one that has landed can be taken back. */
  takeBack: "undo" | "revert" | null;
}

/** The body of `POST /repos/:id/landings`. */
export interface NewLandings {
  /** In the order that they are to land. */
  worktreeIds: string[];
  /** By worktree, the `version` of the changes that the user saw. Without this, the work as it is counts as seen. */
  versions?: Record<string, string>;
  /** Squash by default. */
  method?: LandMethod;
  /** By worktree, the message of its squash or merge commit. */
  messages?: Record<string, string>;
  /** False hands no conflict and no failed check to an agent. */
  fix?: boolean;
  /** Lands although others have pushed commits to the branch that the worktree lacks. */
  withoutIncoming?: boolean;
  /** A worktree that has to land first. */
  after?: string;
}

/** The queue will move it on without the user's say. */
export function isInLine({ state }: Pick<QueuedLanding, "state">): boolean {
  return state === "waiting" || state === "updating" || state === "checking";
}

export function hasEnded({ state }: Pick<QueuedLanding, "state">): boolean {
  return state === "landed" || state === "failed" || state === "cancelled";
}
