// A worktree's work in brief: enough to decide whether it needs a closer review.

import type { Changes } from "./changes.ts";

export type FlagKind =
  /** A test file was deleted, or a file has fewer tests than before. */
  | "test_deleted"
  /** A test is now skipped, or is focused so that the others are. */
  | "test_skipped"
  | "dependency"
  | "ci"
  /** A file whose content git, an agent, a package manager or Arboretum runs unasked. */
  | "hook"
  | "secret"
  /** Its lines were not searched for any of the above, since the file or the whole change is too large. */
  | "unscanned";

/** Something in a changed file that deserves a look. It is a guess from names and patterns. */
export interface Flag {
  kind: FlagKind;
  path: string;
  /** Such as "line 12", or the names of the new dependencies. It never quotes a secret. */
  detail?: string;
}

/** The result of `GET /worktrees/:id/summary`. Its `files` are only the first hundred, flagged ones first. */
export interface WorkSummary extends Changes {
  fileCount: number;
  /** Of the files that are listed. */
  flags: Flag[];
}
