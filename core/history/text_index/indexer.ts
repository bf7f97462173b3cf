// Keeps the index in step with the transcripts, and searches it. SQLite blocks, so this runs in a process of its own.

import pLimit from "p-limit";
import type { Match } from "../../../protocol/history.ts";
import { Transcript } from "../transcript.ts";
import { isSameFile } from "../transcript_file.ts";
import type { TranscriptReader } from "../transcript_reader.ts";
import type { IndexDatabase, IndexedLine, TranscriptRow } from "./database.ts";
import type { IndexedFile, IndexerCalls } from "./messages.ts";
import { bestMatch, passagesAt } from "./passages.ts";

/** One transaction, and about as long as a search waits while transcripts are read. */
const WORK_MS = 60;
/** Several, so that files are read while SQLite looks up the next. */
const OPEN_TRANSCRIPTS = 8;

export class Indexer implements IndexerCalls {
  readonly #database: IndexDatabase;
  readonly #reader: TranscriptReader;
  readonly #rows: Map<string, TranscriptRow>;
  /** The next one last. */
  #pending: IndexedFile[] = [];

  constructor(database: IndexDatabase, reader: TranscriptReader) {
    this.#database = database;
    this.#reader = reader;
    this.#rows = new Map(database.transcripts().map((row) => [row.claudeSessionId, row]));
  }

  plan(files: IndexedFile[]): number {
    const paths = new Map(files.map(({ claudeSessionId, path }) => [claudeSessionId, path]));
    this.#database.begin();
    for (const row of this.#rows.values()) if (paths.get(row.claudeSessionId) !== row.path) this.#forget(row);
    this.#database.commit();
    this.#pending = files.filter((file) => !isSameFile(this.#rows.get(file.claudeSessionId), file)).reverse();
    return this.#pending.length;
  }

  async work(): Promise<number> {
    const deadline = performance.now() + WORK_MS;
    this.#database.begin();
    for (let file; (file = this.#pending.at(-1)) && performance.now() < deadline;) {
      if (await this.#advance(file, deadline)) this.#pending.pop();
    }
    this.#database.commit();
    return this.#pending.length;
  }

  find(terms: string[]): string[][] {
    return terms.map((term) => this.#database.conversationsWith(term));
  }

  matches(claudeSessionIds: string[], terms: string[]): Promise<(Match | null)[]> {
    return pLimit(OPEN_TRANSCRIPTS).map(claudeSessionIds, (id) => {
      const row = this.#rows.get(id);
      const offset = row && this.#bestLine(row, terms);
      // A transcript may be deleted at any moment.
      return row && offset !== undefined ? this.#matchAt(row, offset, terms).catch(() => null) : null;
    });
  }

  /** Reads on in one transcript. True once there is no more to read. One that cannot be read is passed over. */
  async #advance(file: IndexedFile, deadline: number): Promise<boolean> {
    const known = this.#rows.get(file.claudeSessionId);
    const read = await this.#read(file, known, deadline).catch(() => undefined);
    if (!read) return true;
    const { isContinued, isDone, lines, readTo, fingerprint } = read;
    if (known && !isContinued) this.#forget(known);
    const start = known && isContinued ? known : this.#database.add(file);
    const row = { ...start, ...isDone && file, readTo, fingerprint };
    this.#database.append(row, lines);
    this.#rows.set(row.claudeSessionId, row);
    return isDone;
  }

  async #read(file: IndexedFile, known: TranscriptRow | undefined, deadline: number): Promise<Portion> {
    using transcript = await Transcript.open(file.path);
    // A file that changed and did not grow was rewritten.
    const isContinued = known !== undefined && known.size < transcript.size && known.readTo <= transcript.size &&
      known.fingerprint === await transcript.fingerprint(known.readTo);
    const lines: IndexedLine[] = [];
    let [readTo, isDone] = [isContinued ? known.readTo : 0, true];
    for await (const line of transcript.linesFrom(readTo)) {
      const passages = await passagesAt(this.#reader, file, transcript, line);
      const [texts, isTool] = [passages.map(({ text }) => text), passages.every(({ isTool }) => isTool)];
      if (texts.length > 0) lines.push({ offset: line.start, isTool, texts });
      readTo = line.end;
      isDone = readTo === transcript.size || performance.now() < deadline;
      if (!isDone) break;
    }
    return { isContinued, isDone, lines, readTo, fingerprint: await transcript.fingerprint(readTo) };
  }

  #forget(row: TranscriptRow): void {
    this.#database.forget(row);
    this.#rows.delete(row.claudeSessionId);
  }

  /** The one with the most terms. FTS5's own AND would run on through every later transcript if no line has them all. */
  #bestLine(row: TranscriptRow, terms: string[]): number | undefined {
    const hits = Map.groupBy(terms.flatMap((term) => this.#database.linesWith(row, term)), (offset) => offset);
    return [...hits.values()].sort((a, b) => b.length - a.length)[0]?.[0];
  }

  async #matchAt(file: IndexedFile, offset: number, terms: string[]): Promise<Match | null> {
    using transcript = await Transcript.open(file.path);
    const { done, value: line } = await transcript.linesFrom(offset).next();
    return done ? null : bestMatch(await passagesAt(this.#reader, file, transcript, line), terms);
  }
}

/** What one go at a transcript gave. */
interface Portion extends Pick<TranscriptRow, "readTo" | "fingerprint"> {
  /** The lines follow those that the index has. Otherwise they replace them. */
  isContinued: boolean;
  isDone: boolean;
  lines: IndexedLine[];
}
