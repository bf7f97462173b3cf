// Rows of one kind: read from memory, written through to disk.

/** Saves a row, or deletes it when given `undefined`. Writes complete in the order that they were made. */
export type SaveRow = (id: string, row: unknown) => Promise<void>;

export class Table<T> {
  readonly #rows: Map<string, T>;
  readonly #save: SaveRow;

  constructor(rows: Map<string, T>, save: SaveRow) {
    this.#rows = rows;
    this.#save = save;
  }

  get(id: string): T | undefined {
    return this.#rows.get(id);
  }

  values(): T[] {
    return [...this.#rows.values()];
  }

  entries(): [string, T][] {
    return [...this.#rows];
  }

  /** Readers see the row at once. It is on disk when this resolves, and taken back if it rejects. */
  set(id: string, row: T): Promise<void> {
    return this.#write(id, row);
  }

  /** Like `set` or `delete`, but readers go on seeing the change even if it cannot be saved. */
  keep(id: string, row: T | undefined): Promise<void> {
    this.#remember(id, row);
    return this.#save(id, row);
  }

  delete(id: string): Promise<void> {
    return this.#write(id, undefined);
  }

  async #write(id: string, row: T | undefined): Promise<void> {
    const before = this.#rows.get(id);
    this.#remember(id, row);
    try {
      await this.#save(id, row);
    } catch (error) {
      if (this.#rows.get(id) === row) this.#remember(id, before);
      throw error;
    }
  }

  #remember(id: string, row: T | undefined): void {
    if (row === undefined) this.#rows.delete(id);
    else this.#rows.set(id, row);
  }
}
