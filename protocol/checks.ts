// A repository's check script, run on the files of one worktree.

/** A result is `stale` when the files or the script differ from those that it is about. */
export type CheckState = "queued" | "running" | "passed" | "failed" | "stale";

/** A check that has failed, or cannot run, and that the user has not dealt with. */
export interface CheckAlert {
  since: number;
  message: string;
}
