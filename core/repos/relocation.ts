// Reconnecting the worktrees of a repository that was moved, be it alone or with them.

import { join } from "node:path";
import type { Git } from "../git/run.ts";
import { listCheckouts } from "../git/worktree.ts";
import { isReachable, movedAlong } from "../platform/paths.ts";
import type { Table } from "../platform/store/table.ts";
import { type RepoRecord, worktreeId, type WorktreeRecord } from "./records.ts";

/** `git` runs where the repository is now, and `old` says where it was. */
export async function reconnectWorktrees(git: Git, old: RepoRecord, records: Table<WorktreeRecord>): Promise<void> {
  const moves = new Map([[old.path, git.cwd]]);
  for (const { path, main } of await listCheckouts(git)) {
    const moved = movedAlong(path, old.path, git.cwd);
    if (!main && !await isReachable(path) && await isReachable(join(moved, ".git"))) moves.set(path, moved);
  }
  // A worktree's id comes from its path. The record under the old id goes with the next refresh.
  for (const [from, to] of moves) {
    const record = records.get(worktreeId(old.id, from));
    if (record) await records.set(worktreeId(old.id, to), record);
  }
  await git.attempt(["worktree", "repair", ...moves.values().drop(1)]);
}
