// What became of each recent notification, for a user who wonders why their phone stayed quiet.

import type { PushLogEntry } from "../../../protocol/push.ts";
import type { Context } from "../../context.ts";
import type { Table } from "../../platform/store/table.ts";

const MAX_ENTRIES = 100;

export class PushLog {
  readonly #context: Context;
  readonly #table: Table<PushLogEntry>;

  constructor(context: Context) {
    this.#context = context;
    this.#table = context.store.table("push_log");
    for (const entry of this.list().filter(({ result }) => result === "retrying")) {
      this.write({ ...entry, result: "refused", reason: `${entry.reason}. The daemon stopped before the next try` });
    }
  }

  /** Newest first. */
  list(): PushLogEntry[] {
    return this.#table.values().reverse().sort((a, b) => b.at - a.at);
  }

  /** Replaces the entry with its id, if there is one. */
  write(entry: PushLogEntry): PushLogEntry {
    const { log, topics } = this.#context;
    const saved = this.#table.set(entry.id, entry);
    const dropped = this.list().slice(MAX_ENTRIES).map(({ id }) => this.#table.delete(id));
    Promise.all([saved, ...dropped]).catch(log.failure("push.log"));
    topics.publish("notifications");
    return entry;
  }
}
