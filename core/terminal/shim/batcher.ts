// When output is passed on: a key's echo at once, and a flood in batches.

/** Output is a flood once it is this far ahead of the pace below. */
const SPARSE_BYTES = 4 * 1024;
const SPARSE_BYTES_PER_MS = 1024;
/** Small enough that several batches are in flight below the high watermark. */
const BATCH_BYTES = 32 * 1024;
const BATCH_MS = 2;

export class Batcher {
  readonly #flush: () => void;
  #ahead = 0;
  #lastAt = 0;
  #held = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(flush: () => void) {
    this.#flush = flush;
  }

  add(bytes: number): void {
    const now = performance.now();
    // The cap makes a flood of any length end a few milliseconds after its last byte.
    const before = Math.min(this.#ahead, SPARSE_BYTES) - (now - this.#lastAt) * SPARSE_BYTES_PER_MS;
    this.#ahead = Math.max(0, before) + bytes;
    this.#lastAt = now;
    this.#held += bytes;
    if (this.#ahead <= SPARSE_BYTES || this.#held >= BATCH_BYTES) this.#release();
    else this.#timer ??= setTimeout(() => this.#release(), BATCH_MS);
  }

  #release(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#held = 0;
    this.#flush();
  }
}
