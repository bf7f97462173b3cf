// What became of each removed worktree, also after it has left the trash.
//
// A path does not identify a worktree: `next` may be removed, made again, and the old one restored as `next-restored`.

import type { RemovedWorktree } from "../../../protocol/trash.ts";
import { isWithin, movedAlong } from "../../platform/paths.ts";
import type { Store } from "../../platform/store/store.ts";
import type { Table } from "../../platform/store/table.ts";
import { worktreeId } from "../../repos/records.ts";
import type { TrashRecord } from "./record.ts";

/** Years of use, and little enough to search at every look. */
const MAX_ENTRIES = 2000;

export type Whereabouts =
  | { state: "present"; path: string }
  | { state: "trashed"; trashId: string }
  | { state: "deleted" };

interface LogEntry extends Pick<RemovedWorktree, "repoName" | "path" | "branch" | "removedAt" | "trashId"> {
  worktreeId?: string;
  restored?: { worktreeId: string; path: string; at: number };
}

export class RemovalLog {
  /** Entries that have left the trash. */
  readonly #past: Table<LogEntry>;
  readonly #inTrash: () => TrashRecord[];

  constructor(store: Store, inTrash: () => TrashRecord[]) {
    this.#past = store.table("removals");
    this.#inTrash = inTrash;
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
    for (const { trashId, restored, ...removed } of this.#oldestFirst()) {
      if (removed.removedAt < at || !isWithin(path, removed.path)) continue;
      if (!restored) return trashId ? { state: "trashed", trashId } : { state: "deleted" };
      [path, at] = [movedAlong(path, removed.path, restored.path), restored.at];
    }
    return { state: "present", path };
  }

  #oldestFirst(): LogEntry[] {
    const inTrash = this.#inTrash().filter(({ id }) => !this.#past.get(id)).map(logEntryOf);
    return [...this.#past.values(), ...inTrash].sort((a, b) => a.removedAt - b.removedAt);
  }
}

function logEntryOf({ id, repoName, path, branch, removedAt, kept: { repoId } }: TrashRecord): LogEntry {
  return { repoName, path, branch, removedAt, trashId: id, worktreeId: repoId && worktreeId(repoId, path) };
}
