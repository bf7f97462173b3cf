// The latest bytes of a stream, by their offset in the whole of it.

import { Buffer } from "node:buffer";

export class Ring {
  /** How many bytes were ever appended. */
  end = 0;
  readonly #bytes: Uint8Array;

  constructor(capacity: number) {
    this.#bytes = new Uint8Array(capacity);
  }

  /** `chunk` is no larger than the ring. */
  append(chunk: Uint8Array): void {
    const at = this.end % this.#bytes.length;
    const room = this.#bytes.length - at;
    this.#bytes.set(chunk.subarray(0, room), at);
    if (chunk.length > room) this.#bytes.set(chunk.subarray(room));
    this.end += chunk.length;
  }

  /** The result is valid until the next `append`. */
  read(from: number, to: number = this.end): Uint8Array {
    const capacity = this.#bytes.length;
    if (from < this.end - capacity) throw new RangeError(`Cannot read from offset ${from}: it was overwritten`);
    const start = from % capacity;
    const stop = start + to - from;
    if (stop <= capacity) return this.#bytes.subarray(start, stop);
    return Buffer.concat([this.#bytes.subarray(start), this.#bytes.subarray(0, stop - capacity)]);
  }
}
