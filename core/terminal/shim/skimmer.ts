// Feeds the emulator. Plain text waits until the screen is needed, and then only the lines that will be left are parsed.

import type { Emulator } from "./emulator.ts";
import type { Ring } from "./ring.ts";

/** The more plain text waits, the larger the share that is skipped. It must all stay in the ring. */
const MAX_WAITING_BYTES = 1024 * 1024;
const [LF, CR, SO, SI, ESC] = [0x0a, 0x0d, 0x0e, 0x0f, 0x1b];
/** In UTF-8 the C1 controls are this byte, and then one below 0xa0. */
const C1_LEAD = 0xc2;

export class Skimmer {
  readonly #ring: Ring;
  readonly #emulator: Emulator;
  /** Offsets in the output. What lies between the two is plain text. */
  #parsed = 0;
  #plainUntil = 0;

  constructor(ring: Ring, emulator: Emulator) {
    this.#ring = ring;
    this.#emulator = emulator;
  }

  /** There is new output. Only plain text ever waits, so a query is answered at once. */
  notice(): void {
    const fresh = this.#ring.read(this.#plainUntil);
    if (!isPlain(fresh)) return this.catchUp();
    this.#plainUntil = this.#ring.end;
    if (this.#plainUntil - this.#parsed >= MAX_WAITING_BYTES) this.catchUp();
  }

  /** Afterwards the emulator is as if it had parsed every byte so far. */
  catchUp(): void {
    if (this.#parsed < this.#plainUntil) this.#skim(this.#ring.read(this.#parsed, this.#plainUntil));
    if (this.#plainUntil < this.#ring.end) this.#emulator.write(this.#ring.read(this.#plainUntil));
    this.#parsed = this.#plainUntil = this.#ring.end;
  }

  /** Once plain text scrolls, each line only pushes another out. So the middle leaves no trace. */
  #skim(text: Uint8Array): void {
    const emulator = this.#emulator;
    const headEnd = afterLines(text, emulator.size.rows);
    // It does not scroll inside a string sequence, or below the scroll region.
    const scrolls = emulator.scrollsBy(text.subarray(0, headEnd));
    emulator.write(text.subarray(scrolls ? Math.max(headEnd, beforeLines(text, emulator.capacity)) : headEnd));
  }
}

/** Nothing in it outlasts its line: no escape, no shift of character set, and no C1 control, whole or cut short. */
function isPlain(output: Uint8Array): boolean {
  for (let at = 0; at < output.length; at++) {
    const byte = output[at];
    if (byte === ESC || byte === SO || byte === SI || (byte === C1_LEAD && (output[at + 1] ?? 0) < 0xa0)) return false;
  }
  return true;
}

/** Where the first `count` lines end. A line ends in CR LF, which leaves the cursor at the left. */
function afterLines(text: Uint8Array, count: number): number {
  for (let at = 1; at < text.length; at++) if (text[at] === LF && text[at - 1] === CR && --count === 0) return at + 1;
  return text.length;
}

/** Where the last `count` whole lines begin. */
function beforeLines(text: Uint8Array, count: number): number {
  for (let at = text.length - 1; at > 0; at--) {
    if (text[at] === LF && text[at - 1] === CR && count-- === 0) return at + 1;
  }
  return 0;
}
