// Tasks that have their worktree, and wait to be set up and started.

/** In a worktree's row, until its task starts. */
export interface WaitingTask {
  /** The start of it. `GET /worktrees/:id/task` has all of it. */
  prompt: string;
  /** The worktree that has to land first. */
  after: string | null;
  /** Lower ones start first. */
  order: number;
  /** Why it will not start by itself. */
  problem: string | null;
}

/** The body of `PATCH /worktrees/:id/task`, and with both fields the result of `GET`. */
export interface TaskChange {
  prompt?: string;
  /** Null makes it wait only for a free slot. */
  after?: string | null;
}

/** The result of `GET /backlog`. Any part of it is the body of `PATCH`. */
export interface BacklogSettings {
  /** A waiting task starts while fewer agents than this are at work. */
  maxAgents: number;
  /** The waiting tasks' worktrees, in the order that they start. */
  order: string[];
}

export const MAX_AGENTS: number = 64;
