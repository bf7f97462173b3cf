// Removed worktrees, which can be brought back.

export const TRASH_DAYS = 14;

export interface TrashEntry {
  id: string;
  repoName: string;
  path: string;
  branch: string | null;
  /** As `Worktree.name`. */
  name?: string;
  removedAt: number;
  expiresAt: number;
  /** Null until it has been measured. */
  bytes: number | null;
  /** What went wrong with the teardown hook, if anything. */
  warning: string | null;
}

/** The result of `GET /worktrees/:id/removal`: what became of a worktree that Arboretum removed. */
export interface RemovedWorktree {
  repoName: string;
  path: string;
  branch: string | null;
  removedAt: number;
  /** Null once it has left the trash. */
  trashId: string | null;
  /** Its id since it was restored. Null if it is in the trash, or was deleted for good. */
  restoredAs: string | null;
}

/** The result of `DELETE /worktrees/:id`. */
export interface Removal {
  trashId: string;
  warning: string | null;
}

/** The result of `POST /repos/:id/cleanup`. */
export interface Cleanup {
  removed: Removal[];
  /** Landed worktrees that stayed, and why. */
  kept: { worktreeId: string; reason: string }[];
}
