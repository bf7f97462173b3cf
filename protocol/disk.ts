// What worktrees, the trash and checkpoints take on disk.

/** An ignored folder that a package manager or a compiler can make again. */
export interface DependencyFolder {
  /** Relative to the worktree. */
  path: string;
  bytes: number;
  /** Why it is not deleted, if it may hold something of the user's. */
  keptBecause: string | null;
}

export interface MeasuredFolder {
  /** Of the worktree, or of the entry in the trash. */
  id: string;
  repoName: string;
  name: string;
  /** Null if it could not be measured. */
  bytes: number | null;
  dependencies: DependencyFolder[];
  /** Why nothing can be freed here now. */
  obstacle: string | null;
}

/** The result of `POST /disk/measure`. Each list has the largest first. */
export interface DiskUse {
  /** Without main checkouts. */
  worktrees: MeasuredFolder[];
  trash: MeasuredFolder[];
  /** For each repository, the git objects that only checkpoints need. Null if they could not be measured. */
  checkpoints: { repoId: string; repoName: string; bytes: number | null }[];
}

/** The result of `POST /worktrees/:id/free` and `POST /trash/:id/free`. */
export interface Freed {
  deleted: DependencyFolder[];
  /** Those that were not asked for, or that may hold work. */
  kept: DependencyFolder[];
}

export function bytesOf(items: { bytes: number | null }[]): number {
  return items.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0);
}
