// Reads a transcript's lines in either direction, in constant memory, while Claude appends to it.

import { type Fields, parseRecord, sniff, SNIFF_BYTES } from "./records.ts";

/** One read. Searching it for newlines is the longest that a scan keeps a keystroke waiting. */
const WINDOW_BYTES = 256 * 1024;
/** Parsing a line takes about three times its size in memory. A longer one is passed over. */
export const MAX_LINE_BYTES: number = 24 * 1024 * 1024;
const NEWLINE = 0x0a;

const decoder = new TextDecoder();
/** Indexing opens thousands of files, faster than their buffers would be collected. */
const spareBuffers: Uint8Array[] = [];

/** From `start` up to `end`, its newline included. Only the last line of a file can lack one. */
export interface Line {
  start: number;
  end: number;
}

/** A file as it was when opened. It serves one scan at a time. */
export class Transcript implements Disposable {
  readonly #file: Deno.FsFile;
  readonly #buffer = spareBuffers.pop() ?? new Uint8Array(WINDOW_BYTES);
  #window = this.#buffer.subarray(0, 0);
  #windowStart = 0;

  private constructor(file: Deno.FsFile, readonly size: number) {
    this.#file = file;
  }

  static async open(path: string): Promise<Transcript> {
    const file = await Deno.open(path);
    return new Transcript(file, file.statSync().size);
  }

  /** A last line that Claude is still writing is left out. */
  async *linesFrom(start: number): AsyncGenerator<Line> {
    for (let position = start; position < this.size;) {
      if (!this.#holds(position, position + 1)) await this.#load(position);
      const found = this.#window.indexOf(NEWLINE, position - this.#windowStart);
      position = this.#windowStart + (found < 0 ? this.#window.length : found + 1);
      if (found < 0) continue;
      yield { start, end: position };
      start = position;
    }
    if (start < this.size && await this.record({ start, end: this.size })) yield { start, end: this.size };
  }

  /** Newest first. A last line that Claude is still writing is left out. */
  async *linesBefore(end: number): AsyncGenerator<Line> {
    while (end > 0) {
      const line = { start: await this.#startOfLine(end - 1), end };
      const isWhole = end < this.size || (await this.#bytes(end - 1, end))[0] === NEWLINE || await this.record(line);
      if (isWhole) yield line;
      end = line.start;
    }
  }

  /** Undefined for a line that is damaged, too long, or of a kind that the caller does not want. */
  async record({ start, end }: Line, wants: (kind: string) => boolean = () => true): Promise<Fields | undefined> {
    if (end - start > MAX_LINE_BYTES) return undefined;
    const kind = sniff(decoder.decode(await this.#bytes(start, Math.min(end, start + SNIFF_BYTES))));
    if (kind !== undefined && !wants(kind)) return undefined;
    return parseRecord(decoder.decode(await this.#bytes(start, end)));
  }

  [Symbol.dispose](): void {
    this.#file.close();
    spareBuffers.push(this.#buffer);
  }

  /** Where the line that holds the byte at `position` starts. */
  async #startOfLine(position: number): Promise<number> {
    while (position > 0) {
      if (!this.#holds(position - 1, position)) await this.#load(Math.max(0, position - WINDOW_BYTES));
      const found = this.#window.lastIndexOf(NEWLINE, position - 1 - this.#windowStart);
      if (found >= 0) return this.#windowStart + found + 1;
      position = this.#windowStart;
    }
    return 0;
  }

  #holds(start: number, end: number): boolean {
    return start >= this.#windowStart && end <= this.#windowStart + this.#window.length;
  }

  async #load(start: number): Promise<void> {
    this.#window = await this.#fill(this.#buffer.subarray(0, Math.min(WINDOW_BYTES, this.size - start)), start);
    this.#windowStart = start;
  }

  async #bytes(start: number, end: number): Promise<Uint8Array> {
    if (this.#holds(start, end)) return this.#window.subarray(start - this.#windowStart, end - this.#windowStart);
    return await this.#fill(new Uint8Array(end - start), start);
  }

  async #fill(bytes: Uint8Array, position: number): Promise<Uint8Array> {
    this.#file.seekSync(position, Deno.SeekMode.Start);
    for (let filled = 0; filled < bytes.length;) {
      const read = await this.#file.read(bytes.subarray(filled));
      if (read === null) throw new Error("it shrank while it was read");
      filled += read;
    }
    return bytes;
  }
}
