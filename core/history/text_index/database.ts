// The index on disk: SQLite's FTS5, with a row for each line of a transcript. It holds trigrams, and not the text.

import { rmSync, writeFileSync } from "node:fs";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { fold, needlesOf } from "../../../protocol/search.ts";
import type { IndexedFile } from "./messages.ts";

/** Raise it when the schema changes, or what is indexed, or how text is folded. */
const VERSION = 1;
/** Two indexers overlap for a moment when a daemon was killed. */
const BUSY_MS = 5000;
const SCHEMA = `
  pragma journal_mode = wal;
  pragma synchronous = normal;
  pragma journal_size_limit = 8000000;
  create table if not exists transcripts (
    number integer primary key autoincrement, claudeSessionId text unique, path text,
    size integer, modifiedAt integer, readTo integer, fingerprint text
  );
  create virtual table if not exists lines using fts5(
    words, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1'
  );
  pragma user_version = ${VERSION};
`;

// A line's rowid is its transcript's number, one bit that is set for a tool's line, and its byte offset. So a transcript
// is a range of rowids, in which what was said comes before what was run.
const OFFSET_BITS = 36n;
const NUMBER_SHIFT = OFFSET_BITS + 1n;
const IN_TRANSCRIPT = `rowid between :number << ${NUMBER_SHIFT} and ((:number + 1) << ${NUMBER_SHIFT}) - 1`;

/** `size` and `modifiedAt` are those of the file when it was last read to its end. */
export interface TranscriptRow extends IndexedFile {
  number: number;
  readTo: number;
  /** Of the bytes before `readTo`. It tells a file that grew from one that was replaced. */
  fingerprint: string;
}

export interface IndexedLine {
  offset: number;
  isTool: boolean;
  texts: string[];
}

export class IndexDatabase implements Disposable {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Throws for a file that is damaged, or of another version. */
  constructor(path: string) {
    writeFileSync(path, "", { flag: "a", mode: 0o600 });
    this.#db = new DatabaseSync(path);
    this.#db.exec(`pragma busy_timeout = ${BUSY_MS}`);
    const version = this.#sql("pragma user_version").get()?.user_version;
    if (version !== 0 && version !== VERSION) throw new Error(`it is of version ${version}`);
    this.#db.exec(SCHEMA);
  }

  static remove(path: string): void {
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true, recursive: true });
  }

  begin(): void {
    this.#db.exec("begin immediate");
  }

  commit(): void {
    this.#db.exec("commit");
  }

  transcripts(): TranscriptRow[] {
    return this.#sql("select * from transcripts").all() as unknown as TranscriptRow[];
  }

  /** A row of which nothing has been read. */
  add({ claudeSessionId, path }: IndexedFile): TranscriptRow {
    const insert = this.#sql("insert into transcripts values (null, ?, ?, -1, 0, 0, '') returning *");
    return insert.all(claudeSessionId, path)[0] as unknown as TranscriptRow;
  }

  forget({ number }: TranscriptRow): void {
    this.#sql(`delete from lines where ${IN_TRANSCRIPT}`).run({ number });
    this.#sql("delete from transcripts where number = ?").run(number);
  }

  /** Saves how far `row` has been read, with the lines up to there. */
  append({ number, size, modifiedAt, readTo, fingerprint }: TranscriptRow, lines: IndexedLine[]): void {
    // FTS5 writes a segment whenever a rowid is lower than the one before.
    for (const { offset, isTool, texts } of lines.toSorted((a, b) => Number(a.isTool) - Number(b.isTool))) {
      const rowid = BigInt(number) << NUMBER_SHIFT | BigInt(isTool) << OFFSET_BITS | BigInt(offset);
      this.#sql("insert into lines (rowid, words) values (?, ?)").run(rowid, distinctWords(texts));
    }
    this.#sql("update transcripts set size = ?, modifiedAt = ?, readTo = ?, fingerprint = ? where number = ?")
      .run(size, modifiedAt, readTo, fingerprint, number);
  }

  conversationsWith(term: string): string[] {
    const numbers = `select rowid >> ${NUMBER_SHIFT} from lines where lines match ?`;
    return this.#sql(`select claudeSessionId from transcripts where number in (${numbers})`).all(queryFor(term))
      .map(({ claudeSessionId }) => String(claudeSessionId));
  }

  /** The offsets of the first lines that have `term`. Those that were said come before those that were run. */
  linesWith({ number }: TranscriptRow, term: string): number[] {
    const offset = `rowid & ${(1n << OFFSET_BITS) - 1n} as offset`;
    const select = `select ${offset} from lines where lines match :query and ${IN_TRANSCRIPT} order by rowid limit 500`;
    return this.#sql(select).all({ number, query: queryFor(term) }).map(({ offset }) => Number(offset));
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }

  #sql(source: string): StatementSync {
    const statement = this.#statements.get(source) ?? this.#db.prepare(source);
    this.#statements.set(source, statement);
    return statement;
  }
}

/** No term spans a blank, so each word is needed once. Two spaces keep a term from running into the next word. */
function distinctWords(texts: string[]): string {
  const words = new Set(texts.join(" ").split(/\s+/));
  return ` ${Array.from(words, fold).join("  ")} `;
}

/** A folded term has no quotes, so nothing in it is FTS5's syntax. */
function queryFor(term: string): string {
  return needlesOf(term).map((needle) => `"${needle}"`).join(" OR ");
}
