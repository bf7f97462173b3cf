// One session's row in a table of the store.

import type { Context } from "../context.ts";
import type { Log } from "../platform/log.ts";
import type { Table } from "../platform/store/table.ts";

const TABLES = ["identities", "openings", "dialogs", "outcomes", "prompts"] as const;

export class SessionRow<T> {
  readonly #table: Table<T>;
  readonly #id: string;
  readonly #log: Log;

  constructor({ store, log }: Context, table: typeof TABLES[number], sessionId: string) {
    this.#table = store.table(`claude.${table}`);
    this.#id = sessionId;
    this.#log = log;
  }

  get(): T | undefined {
    return this.#table.get(this.#id);
  }

  /** Readers see the row at once. It is on disk when this resolves, and taken back if it rejects. */
  set(row: T | undefined): Promise<void> {
    return row === undefined ? this.#table.delete(this.#id) : this.#table.set(this.#id, row);
  }

  /** For a row that can be worked out again, and so is not worth waiting or failing for. */
  keep(row: T | undefined): void {
    this.set(row).catch(this.#log.failure("claude.save", { sessionId: this.#id }));
  }
}

/** Deletes the rows of the sessions that `isGone` picks. */
export function dropRows(context: Context, isGone: (sessionId: string) => boolean): void {
  for (const table of TABLES) {
    const ids = context.store.table(`claude.${table}`).entries().map(([id]) => id);
    for (const id of ids.filter(isGone)) new SessionRow(context, table, id).keep(undefined);
  }
}
