// Feeds the emulator. Plain text waits until the screen is needed, and then only the lines that will be left are parsed.

import { Buffer } from "node:buffer";
import type { Emulator } from "./emulator.ts";
import type { Ring } from "./ring.ts";

/** The more plain text waits, the larger the share that is skipped. It must all stay in the ring. */
const MAX_WAITING_BYTES = 1024 * 1024;
/** What can outlast its line: a shift of character set, an escape, or a C1 control, whole or cut short. In Latin-1. */
// deno-lint-ignore no-control-regex
const LASTING = /[\x0e\x0f\x1b]|\xc2(?![\xa0-\xbf])/;
const [CR, LF] = [0x0d, 0x0a];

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

function isPlain({ buffer, byteOffset, length }: Uint8Array): boolean {
  return !LASTING.test(Buffer.from(buffer, byteOffset, length).toString("latin1"));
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
