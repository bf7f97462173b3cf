// Reads a transcript's lines in either direction, in constant memory, while the agent appends to it.

import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { Abridger } from "./abridger.ts";
import { type Fields, parseRecord } from "./records.ts";

/** One read. Searching it for newlines is the longest that a scan keeps a keystroke waiting. */
const WINDOW_BYTES = 256 * 1024;
/** Parsing takes several times a record's size in memory. One that is longer even when abridged is passed over. */
export const MAX_RECORD_BYTES: number = 16 * 1024 * 1024;
/** The most that JSON spends on one character, as in `\u001b`. */
const BYTES_PER_CHAR = 6;
/** Enough of a line to tell what kind of record it holds. */
export const OPENING_BYTES = 400;
/** Every record ends in an id or a time, so this much tells one transcript from another. */
const FINGERPRINT_BYTES = 4096;
const NEWLINE = 0x0a;

const decoder = new TextDecoder();
/** Indexing opens thousands of files, faster than their buffers would be collected. */
const spareBuffers: Uint8Array[] = [];

/** From `start` up to `end`, its newline included. Only the last line of a file can lack one. */
export interface Line {
  start: number;
  end: number;
}

export interface Interest {
  /** Decides by the start of a line whether it is worth parsing. */
  wants?(opening: string): boolean;
  /** A longer string may be cut short, though never to this length or less. */
  chars?: number;
}

/** A file as it was when opened. It serves one scan at a time. */
export class Transcript implements Disposable {
  readonly #file: Deno.FsFile;
  readonly #buffer = spareBuffers.pop() ?? new Uint8Array(WINDOW_BYTES);
  #window = this.#buffer.subarray(0, 0);
  #windowStart = 0;

  private constructor(file: Deno.FsFile, readonly path: string, readonly size: number) {
    this.#file = file;
  }

  static async open(path: string): Promise<Transcript> {
    const file = await Deno.open(path);
    return new Transcript(file, path, file.statSync().size);
  }

  /** A last line that is still being written is left out. */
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

  /** Newest first. A last line that is still being written is left out. */
  async *linesBefore(end: number): AsyncGenerator<Line> {
    if (end > 0 && !this.#holds(end - 1, end)) await this.#load(Math.max(0, end - WINDOW_BYTES));
    const hasNewline = this.#window[end - 1 - this.#windowStart] === NEWLINE;
    while (end > 0) {
      const line = { start: await this.#startOfLine(end - 1), end };
      const isWhole = end < this.size || hasNewline || await this.record(line);
      if (isWhole) yield line;
      end = line.start;
    }
  }

  /** Undefined for a line that is damaged, too long, or of a kind that the caller does not want. */
  async record(line: Line, { wants = () => true, chars = 5000 }: Interest = {}): Promise<Fields | undefined> {
    const { start, end } = line;
    if (!wants(decoder.decode(await this.#bytes(start, Math.min(end, start + OPENING_BYTES))))) return undefined;
    const bytes = end - start > WINDOW_BYTES ? await this.#abridged(line, chars) : await this.#bytes(start, end);
    return bytes && parseRecord(decoder.decode(bytes));
  }

  /** Stays the same for as long as the file is only appended to. */
  async fingerprint(end: number): Promise<string> {
    return crc32(await this.#bytes(Math.max(0, end - FINGERPRINT_BYTES), end)).toString(16);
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

  async #abridged({ start, end }: Line, chars: number): Promise<Uint8Array | undefined> {
    const abridger = new Abridger((chars + 1) * BYTES_PER_CHAR);
    const kept: Uint8Array[] = [];
    let size = 0;
    for (let position = start; position < end && size <= MAX_RECORD_BYTES; position += WINDOW_BYTES) {
      for (const part of abridger.push(await this.#bytes(position, Math.min(end, position + WINDOW_BYTES)))) {
        kept.push(part);
        size += part.length;
      }
    }
    return size <= MAX_RECORD_BYTES ? Buffer.concat(kept) : undefined;
  }

  /** At most a window's worth, and good until the next read. */
  async #bytes(start: number, end: number): Promise<Uint8Array> {
    if (!this.#holds(start, end)) await this.#load(start);
    return this.#window.subarray(start - this.#windowStart, end - this.#windowStart);
  }

  async #load(start: number): Promise<void> {
    this.#windowStart = start;
    this.#window = this.#buffer.subarray(0, Math.min(WINDOW_BYTES, this.size - start));
    this.#file.seekSync(start, Deno.SeekMode.Start);
    for (let filled = 0; filled < this.#window.length;) {
      const read = await this.#file.read(this.#window.subarray(filled));
      if (read === null) throw new Error("it shrank while it was read");
      filled += read;
    }
  }
}
