// A repository's check script, run on the files of one worktree.

import type { Hooks, ScriptOutput } from "./worktrees.ts";

/** A result is `stale` when the files or the script differ from those that it is about. */
export type CheckState = "queued" | "running" | "passed" | "failed" | "stale";

/** The result of `GET /worktrees/:id/check`. */
export interface CheckReport extends ScriptOutput {
  /** Null if it has not been checked. */
  state: CheckState | null;
  /** Null unless the script exited by itself. */
  exitCode: number | null;
  /** Why it failed, or why it cannot run. */
  error: string | null;
  /** The first hundred of the files that changed while it ran. The check may have written them itself. */
  changedFiles: string[];
  /** What awaits approval. */
  unapproved: Hooks | null;
}

/** A check that has failed, or cannot run, and that the user has not dealt with. */
export interface CheckAlert {
  since: number;
  message: string;
}
