// A trash entry, which is also the journal of its removal and of its restoring.

import { dirname, join } from "node:path";
import type { WorktreeRecord } from "../../repos/records.ts";

export interface Place {
  path: string;
  /** The worktree's own directory in the repository, with its HEAD, index, reflog and submodules. */
  adminDir: string;
  branch: string | null;
}

export interface TrashRecord extends Place {
  id: string;
  /** An entry that is `removing` exists for good once its `adminDir` has been moved, and not before. */
  state: "removing" | "trashed" | "restoring" | "purging";
  repoName: string;
  repoPath: string;
  gitDir: string;
  /** The branch's last commit. */
  tip: string | null;
  upstream: string | null;
  /** The branch has landed, so it goes too. */
  dropBranch: boolean;
  kept: Partial<WorktreeRecord>;
  removedAt: number;
  bytes: number | null;
  warning: string | null;
  /** Chosen before anything is moved back, so that the next daemon can finish the job. */
  destination?: Place;
}

export function pinRef({ id }: TrashRecord): string {
  return `refs/arboretum/trash/${id}`;
}

export function shelvedAdminDir({ gitDir, id }: TrashRecord): string {
  return join(gitDir, "arboretum-trash", id);
}

/** Where its files may be: a rename cannot cross file systems, so the second is beside where they were. */
export function shelves({ id, path }: TrashRecord, dataDir: string): [string, string] {
  return [join(dataDir, "trash", id), join(dirname(path), ".arboretum-trash", id)];
}
