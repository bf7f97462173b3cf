// When output is passed on: a key's echo at once, and a flood in batches.

/** Output is a flood from this many bytes in `SPARSE_MS`. */
const SPARSE_BYTES = 4 * 1024;
const SPARSE_MS = 4;
/** Small enough that several batches are in flight below the high watermark. */
const BATCH_BYTES = 32 * 1024;
const BATCH_MS = 2;

export class Batcher {
  readonly #flush: () => void;
  #periodStart = 0;
  #periodBytes = 0;
  #held = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(flush: () => void) {
    this.#flush = flush;
  }

  add(bytes: number): void {
    const now = performance.now();
    if (now - this.#periodStart > SPARSE_MS && this.#held === 0) {
      this.#periodStart = now;
      this.#periodBytes = 0;
    }
    this.#periodBytes += bytes;
    this.#held += bytes;
    if (this.#periodBytes <= SPARSE_BYTES || this.#held >= BATCH_BYTES) this.#release();
    else this.#timer ??= setTimeout(() => this.#release(), BATCH_MS);
  }

  #release(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#held = 0;
    this.#flush();
  }
}
