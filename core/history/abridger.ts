// Shortens the strings of a JSON text as it streams by, so that a record of many megabytes is never in memory whole.

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

export class Abridger {
  readonly #maxStringBytes: number;
  /** How long the open string is so far, or -1 outside a string. */
  #length = -1;
  #isEscaped = false;
  /** What is left of a `\uXXXX`, which must not be cut. */
  #hexDigits = 0;
  #isDropping = false;

  constructor(maxStringBytes: number) {
    this.#maxStringBytes = maxStringBytes;
  }

  /** Returns a copy of what is kept of `chunk`. */
  push(chunk: Uint8Array): Uint8Array[] {
    const kept: Uint8Array[] = [];
    let from = 0;
    for (let index = 0; index < chunk.length; index++) {
      if (this.#isDropping) {
        from = index = this.#closingQuote(chunk, index);
        if (index === chunk.length) break;
        this.#isDropping = false;
      }
      if (this.#isFullAfter(chunk[index] ?? 0)) {
        kept.push(chunk.slice(from, from = index + 1));
        this.#isDropping = true;
      }
    }
    return [...kept, chunk.slice(from)];
  }

  /** Whether the open string has had its share with this byte, and can be cut here. */
  #isFullAfter(byte: number): boolean {
    if (this.#length < 0) {
      if (byte === QUOTE) this.#length = 0;
      return false;
    }
    this.#length = byte === QUOTE && !this.#isEscaped ? -1 : this.#length + 1;
    this.#hexDigits = this.#isEscaped && byte === LETTER_U ? 4 : Math.max(0, this.#hexDigits - 1);
    this.#isEscaped = !this.#isEscaped && byte === BACKSLASH;
    return this.#length >= this.#maxStringBytes && !this.#isEscaped && this.#hexDigits === 0;
  }

  /** Nearly every byte goes through this loop. It gives the chunk's length if the string goes on. */
  #closingQuote(chunk: Uint8Array, start: number): number {
    let index = this.#isEscaped ? start + 1 : start;
    while (index < chunk.length && chunk[index] !== QUOTE) index += chunk[index] === BACKSLASH ? 2 : 1;
    this.#isEscaped = index > chunk.length;
    return Math.min(index, chunk.length);
  }
}
