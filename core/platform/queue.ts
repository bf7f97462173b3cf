// Running asynchronous work in turn, or a few at a time.

/** Work that must not overlap. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves when all that is queued now has ended. */
  async drained(): Promise<void> {
    await this.#last;
  }
}

export async function eachAtMost<T>(limit: number, items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const remaining = items.values();
  await Promise.all(Array.from({ length: limit }, async () => {
    for (const item of remaining) await work(item);
  }));
}
