// One row of a table, for an owner that has no other.

import type { Table } from "./table.ts";

export class Row<T> {
  readonly #table: Table<T>;
  readonly #id: string;
  readonly #onFailure: (error: unknown) => void;

  /** `onFailure` hears of a `keep` that could not be saved. */
  constructor(table: Table<T>, id: string, onFailure: (error: unknown) => void) {
    this.#table = table;
    this.#id = id;
    this.#onFailure = onFailure;
  }

  get(): T | undefined {
    return this.#table.get(this.#id);
  }

  /** Readers see the row at once. It is on disk when this resolves, and taken back if it rejects. */
  set(row: T | undefined): Promise<void> {
    return row === undefined ? this.#table.delete(this.#id) : this.#table.set(this.#id, row);
  }

  /** For a row that can be worked out again, and so is not worth waiting or failing for. It holds on a full disk too. */
  keep(row: T | undefined): void {
    this.#table.keep(this.#id, row).catch(this.#onFailure);
  }
}
