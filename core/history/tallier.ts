// Keeps one transcript's totals current, reading each byte once as the file grows.

import pLimit from "p-limit";
import type { Tally } from "../../protocol/conversation.ts";
import { Transcript } from "./transcript.ts";
import type { TallyCounter, TranscriptReader } from "./transcript_reader.ts";

export class Tallier {
  readonly #reader: TranscriptReader;
  readonly #path: string;
  readonly #signal: AbortSignal;
  readonly #counting = pLimit(1);
  #counter: TallyCounter;
  #offset = 0;

  constructor(reader: TranscriptReader, path: string, signal: AbortSignal) {
    this.#reader = reader;
    this.#path = path;
    this.#signal = signal;
    this.#counter = reader.startTally(path);
  }

  /** Up to the transcript's present end. */
  tally(): Promise<Tally> {
    return this.#counting(() => this.#catchUp());
  }

  async #catchUp(): Promise<Tally> {
    using transcript = await Transcript.open(this.#path);
    if (transcript.size < this.#offset) [this.#counter, this.#offset] = [this.#reader.startTally(this.#path), 0];
    for await (const line of transcript.linesFrom(this.#offset)) {
      this.#signal.throwIfAborted();
      await this.#counter.count(transcript, line);
      this.#offset = line.end;
    }
    return this.#counter.tally;
  }
}
