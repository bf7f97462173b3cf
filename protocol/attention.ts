// What waits for the user. The dashboard, the badge, `arboretum ls` and push all read this one list.

import type { UsageLimit } from "./usage.ts";

export type AttentionKind =
  /** A permission, a question, a plan or a menu is open. */
  | "dialog"
  /** A turn has ended in this way, and nobody has read that. */
  | "finished"
  | "error"
  /** With no session, it is a usage limit that holds every session of an agent. */
  | "limit"
  /** Requests to the model keep failing, and the agent is still trying. */
  | "retrying"
  /** A queued prompt has an `obstacle`. */
  | "stuck_prompt"
  | "unresponsive"
  /** It crashed, or was cut short. */
  | "died"
  /** A worktree's setup has failed, or waits for approval or for trust in a fork. */
  | "setup"
  /** A worktree's check has failed, or cannot run. */
  | "check"
  /** A task in the backlog will not start by itself. */
  | "backlog"
  /** A task has stepped out of the landing queue, or the queue cannot go on. */
  | "landing"
  /** A pull request has a failed CI run, or review comments, that the user has not dealt with. */
  | "ci"
  | "review";

export interface AttentionItem {
  /** Differs for each dialog, turn and failure, and outlives the daemon. */
  id: string;
  kind: AttentionKind;
  since: number;
  sessionId: string | null;
  worktreeId: string | null;
  /** Null for this machine. */
  machine: string | null;
  limit?: UsageLimit;
}
