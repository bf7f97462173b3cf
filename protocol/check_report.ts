// All that there is to say about a worktree's check.

import type { CheckState } from "./checks.ts";
import type { Hooks, ScriptOutput } from "./worktrees.ts";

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
