// What became of each removed worktree, also after it has left the trash.
//
// A path does not identify a worktree: `next` may be removed, made again, and the old one restored as `next-restored`.

import type { RemovedWorktree } from "../../../protocol/trash.ts";
import { isWithin, movedAlong, type Whereabouts } from "../../platform/paths.ts";
import type { Store } from "../../platform/store/store.ts";
import type { Table } from "../../platform/store/table.ts";
import { worktreeId } from "../../repos/records.ts";
import type { TrashRecord } from "./record.ts";

/** Years of use, and little enough to search at every look. */
const MAX_ENTRIES = 2000;

interface LogEntry extends Pick<RemovedWorktree, "repoName" | "path" | "branch" | "removedAt" | "trashId"> {
  worktreeId?: string;
  restored?: { worktreeId: string; path: string; at: number };
}

export class RemovalLog {
  /** Entries that have left the trash. */
  readonly #past: Table<LogEntry>;
  readonly #trash: Table<TrashRecord>;

  constructor(store: Store) {
    this.#past = store.table("removals");
    this.#trash = store.table("trash");
  }

  /** Call it before the entry leaves the trash. Without `restored`, it is deleted for good. */
  async record(entry: TrashRecord, restored?: LogEntry["restored"]): Promise<void> {
    await this.#past.set(entry.id, { ...logEntryOf(entry), trashId: null, restored });
    const newestFirst = this.#past.entries().sort(([, a], [, b]) => b.removedAt - a.removedAt);
    await Promise.all(newestFirst.slice(MAX_ENTRIES).map(([id]) => this.#past.delete(id)));
  }

  /** The last removal of the worktree with this id. */
  find(id: string): RemovedWorktree | undefined {
    const entry = this.#oldestFirst().findLast((it) => it.worktreeId === id);
    if (!entry) return;
    const { repoName, path, branch, removedAt, trashId, restored } = entry;
    return { repoName, path, branch, removedAt, trashId, restoredAs: restored?.worktreeId ?? null };
  }

  /** Where the directory is now that was at `path` at the time `at`. One that was never removed is still there. */
  locate(path: string, at: number): Whereabouts {
    for (const { trashId, restored, ...removed } of this.#oldestFirst(at)) {
      if (removed.removedAt < at || !isWithin(path, removed.path)) continue;
      if (!restored) return trashId ? { state: "trashed", trashId } : { state: "deleted" };
      [path, at] = [movedAlong(path, removed.path, restored.path), restored.at];
    }
    return { state: "present", path };
  }

  #oldestFirst(since = 0): LogEntry[] {
    const isRecent = ({ removedAt }: { removedAt: number }): boolean => removedAt >= since;
    const inTrash = this.#trash.values().filter((it) =>
      isRecent(it) && it.state !== "removing" && !this.#past.get(it.id)
    ).map(logEntryOf);
    return [...this.#past.values().filter(isRecent), ...inTrash].sort((a, b) => a.removedAt - b.removedAt);
  }
}

function logEntryOf({ id, repoName, path, branch, removedAt, kept: { repoId } }: TrashRecord): LogEntry {
  return { repoName, path, branch, removedAt, trashId: id, worktreeId: repoId && worktreeId(repoId, path) };
}
