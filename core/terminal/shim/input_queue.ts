// Input that a program has yet to take.

/** A paste arrives far quicker than a program reads it, so this is in effect the largest one. */
export const MAX_QUEUED_INPUT_BYTES = 16 * 1024 * 1024;
/** Nothing announces room in a terminal's input, so a full one is tried again, ever less often up to this. */
const MAX_RETRY_MS = 32;

export class InputQueue {
  bytes = 0;
  readonly #write: (bytes: Uint8Array) => number;
  #chunks: Uint8Array[] = [];
  #retry: ReturnType<typeof setTimeout> | undefined;

  /** `write` never blocks, and returns how many bytes it took. */
  constructor(write: (bytes: Uint8Array) => number) {
    this.#write = write;
  }

  /** Takes all of `chunk`, or none of it and returns false. */
  push(chunk: Uint8Array): boolean {
    if (this.bytes + chunk.length > MAX_QUEUED_INPUT_BYTES) return false;
    const taken = this.bytes === 0 ? Math.max(0, this.#write(chunk)) : 0;
    if (taken === chunk.length) return true;
    this.bytes += chunk.length - taken;
    if (this.#chunks.push(new Uint8Array(chunk.subarray(taken))) === 1) this.#flush(0);
    return true;
  }

  clear(): void {
    clearTimeout(this.#retry);
    this.#chunks = [];
    this.bytes = 0;
  }

  #flush(waitedMs: number): void {
    while (this.#chunks[0]) {
      const chunk = this.#chunks[0];
      const taken = this.#write(chunk);
      if (taken <= 0) {
        const delay = Math.min(waitedMs * 2 || 1, MAX_RETRY_MS);
        this.#retry = setTimeout(() => this.#flush(delay), delay);
        return;
      }
      waitedMs = 0;
      this.bytes -= taken;
      if (taken === chunk.length) this.#chunks.shift();
      else this.#chunks[0] = chunk.subarray(taken);
    }
  }
}
