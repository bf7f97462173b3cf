// Deletes the rows that have outlived what they are about. Every other table has a limit, or drops its rows itself.

import type { Context } from "./context.ts";
import { CoalescingTimer } from "./platform/coalescing_timer.ts";
import { isReachable, isResponding } from "./platform/paths.ts";
import type { Table } from "./platform/store/table.ts";

const DAY_MS = 24 * 3600_000;
/** What is missing may be on a disk that is not mounted, or may not have been written yet. */
const GRACE_MS = 7 * DAY_MS;
/** After the daemon's start, which has enough to do. */
const FIRST_PASS_MS = 60_000;

export interface PrunerSources {
  transcripts: { all(): Promise<ReadonlyMap<string, unknown>> };
  sessions: { list(): { claudeSessionId: string | null }[] };
  worktrees: { find(id: string): unknown; records: Pick<Table<unknown>, "get"> };
}

interface Subject {
  /** Each has its rows under the subject's id. */
  tables: string[];
  missing(ids: string[], sources: PrunerSources): string[] | Promise<string[]>;
}

const SUBJECTS: Record<string, Subject> = {
  conversation: {
    tables: ["conversations-seen", "conversations-withdrawn", "conversation.controls"],
    async missing(ids, { transcripts, sessions }) {
      const files = await transcripts.all();
      const listed = new Set(sessions.list().map(({ claudeSessionId }) => claudeSessionId));
      return ids.filter((id) => !files.has(id) && !listed.has(id));
    },
  },
  // Their owners drop these when a worktree goes, unless it goes while no daemon runs.
  worktree: {
    tables: ["usage.costs", "check_runs", "check_alerts", "check_follow_ups"],
    missing: (ids, { worktrees }) => ids.filter((id) => !worktrees.find(id) && !worktrees.records.get(id)),
  },
  directory: {
    tables: ["claude.config_dirs"],
    async missing(paths) {
      const missing: string[] = [];
      for (const path of paths) if (await isResponding(path) && !await isReachable(path)) missing.push(path);
      return missing;
    },
  },
};

export class Pruner implements Disposable {
  readonly #context: Context;
  readonly #sources: PrunerSources;
  readonly #timer: CoalescingTimer;
  #isClosed = false;

  constructor(context: Context, sources: PrunerSources) {
    [this.#context, this.#sources] = [context, sources];
    this.#timer = new CoalescingTimer(async () => {
      await this.prune().catch(context.log.failure("store.prune"));
      this.#timer.set(DAY_MS);
    });
    this.#timer.set(FIRST_PASS_MS);
  }

  /** Notes what is missing, and deletes the rows of what has been missing for `GRACE_MS`. */
  async prune(now: number = Date.now()): Promise<void> {
    const { store } = this.#context;
    for (const [name, subject] of Object.entries(SUBJECTS)) {
      const tables = subject.tables.map((table) => store.table(table));
      const missingSince: Table<number> = store.table(`missing.${name}`);
      const ids = [...new Set(tables.flatMap((table) => table.entries().map(([id]) => id)))];
      const missing = new Set(ids.length > 0 ? await subject.missing(ids, this.#sources) : []);
      // One write at a time, so that thousands of old rows keep no other write waiting.
      for (const id of new Set([...missing, ...missingSince.entries().map(([id]) => id)])) {
        if (this.#isClosed) return;
        const since = missingSince.get(id);
        if (!missing.has(id)) await missingSince.delete(id);
        else if (since === undefined) await missingSince.set(id, now);
        else if (now - since >= GRACE_MS) {
          const holding = [...tables, missingSince].filter((table) => table.get(id) !== undefined);
          await Promise.all(holding.map((table) => table.delete(id)));
        }
      }
    }
  }

  [Symbol.dispose](): void {
    this.#isClosed = true;
    this.#timer[Symbol.dispose]();
  }
}
