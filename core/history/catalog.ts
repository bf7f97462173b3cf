// The index of all transcripts. It does nothing until asked, and then reads only the files that changed.

import { join } from "node:path";
import pLimit from "p-limit";
import { Emitter } from "../../protocol/emitter.ts";
import type { IndexProgress } from "../../protocol/history.ts";
import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import type { Log } from "../platform/log.ts";
import { loadRows, type Row, saveRows } from "./catalog_cache.ts";
import { type Listing, newestFirst } from "./listing.ts";
import { Transcript } from "./transcript.ts";
import { fileAt, isSameFile, type TranscriptFile } from "./transcript_file.ts";
import type { TranscriptReader } from "./transcript_reader.ts";

/** Enough to keep the disk busy while one file is parsed. */
const READERS = 4;
const PROGRESS_EVERY_FILES = 250;
/** The few files of live sessions change all day, and are not worth rewriting the cache for. */
const SAVE_AFTER_FILES = 50;

export class Catalog implements AsyncDisposable {
  /** A refresh found changes, or got further with them. */
  readonly changed: Emitter = new Emitter();
  /** Null when no refresh has files left to read. The total is 0 until they have been counted. */
  progress: IndexProgress | null = { done: 0, total: 0 };

  readonly #reader: TranscriptReader;
  readonly #cachePath: string;
  readonly #log: Log;
  readonly #rows = new Map<string, Row>();
  #listings?: Listing[];
  #latest: Promise<void>;
  #queued: Promise<void> | undefined;
  #unsaved = 0;
  #isClosed = false;

  constructor({ options, log }: Context, reader: TranscriptReader) {
    this.#reader = reader;
    this.#cachePath = join(options.dataDir, "history-index.jsonl");
    this.#log = log;
    this.#latest = loadRows(this.#cachePath, this.#rows).then(() => this.#listings = undefined);
  }

  /** Resolves once the index holds everything that was on disk at the call. Calls made meanwhile share one pass. */
  refresh(): Promise<void> {
    return this.#queued ??= this.#latest = this.#latest.then(() => {
      this.#queued = undefined;
      return this.#scan();
    }).catch(this.#log.failure("history.index"));
  }

  /** If the refresh takes longer, `progress` says so from then on, so that no list meanwhile passes for complete. */
  async refreshWithin(ms: number): Promise<void> {
    let isDone = false;
    await within(ms, this.refresh().then(() => isDone = true));
    if (!isDone) this.progress ??= { done: 0, total: 0 };
  }

  /** Newest first. It is the same array until a transcript changes. */
  listings(): readonly Listing[] {
    return this.#listings ??= [...this.#rows.values()].flatMap((row) => listingOf(row) ?? []).sort(newestFirst);
  }

  async locate(id: string): Promise<TranscriptFile | undefined> {
    const known = this.#rows.get(id);
    return (known && fileAt(known.file.path)) ?? await this.#reader.find(id);
  }

  /** Reads the file now if it is new or has changed. */
  async find(id: string): Promise<Listing | undefined> {
    const file = await this.locate(id);
    if (!file) return undefined;
    const known = this.#rows.get(id);
    const row = known && isSameFile(known.file, file) ? known : await this.#read(id, file);
    return listingOf(row);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    await this.#latest;
    if (this.#unsaved > 0) await this.#save();
  }

  async #scan(): Promise<void> {
    if (this.#isClosed) return;
    const files = await this.#reader.all();
    const gone = [...this.#rows.keys()].filter((id) => !files.has(id));
    for (const id of gone) this.#rows.delete(id);
    if (gone.length > 0) this.#listings = undefined;
    this.#unsaved += gone.length;

    // Newest first, so that the top of the list is right long before the rest.
    const stale = [...files].filter(([id, file]) => !isSameFile(this.#rows.get(id)?.file, file))
      .sort(([, a], [, b]) => b.modifiedAt - a.modifiedAt);
    const isNews = this.progress !== null || gone.length + stale.length > 0;
    const progress = this.progress = { done: files.size - stale.length, total: files.size };
    await pLimit(READERS).map(stale, async ([id, file]) => {
      if (this.#isClosed) return;
      await this.#read(id, file);
      if (++progress.done % PROGRESS_EVERY_FILES === 0) this.changed.emit();
    });
    this.progress = null;
    if (isNews) this.changed.emit();
    if (this.#unsaved >= SAVE_AFTER_FILES) await this.#save();
  }

  async #read(id: string, file: TranscriptFile): Promise<Row> {
    const row: Row = { id, file };
    try {
      using transcript = await Transcript.open(file.path);
      row.summary = await this.#reader.summarize(transcript);
    } catch (error) {
      this.#log.failure("history.read", { path: file.path })(error);
      row.isUnreadable = true;
    }
    // A name given long ago may have drifted out of reach of the file's end.
    if (row.summary) row.summary.customTitle ||= this.#rows.get(id)?.summary?.customTitle ?? "";
    this.#rows.set(id, row);
    this.#listings = undefined;
    this.#unsaved++;
    return row;
  }

  #save(): Promise<void> {
    this.#unsaved = 0;
    // An unreadable file gets another try at the next start.
    const rows = [...this.#rows.values()].filter((row) => !row.isUnreadable);
    return saveRows(this.#cachePath, rows).catch(this.#log.failure("history.save"));
  }
}

/** A row keeps its listing, so that what a search works out about one can be kept too. */
const listings = new WeakMap<Row, Listing>();

function listingOf(row: Row): Listing | undefined {
  const { id, file, summary } = row;
  if (summary && !listings.has(row)) {
    listings.set(row, { ...summary, ...file, claudeSessionId: id, updatedAt: summary.updatedAt || file.modifiedAt });
  }
  return listings.get(row);
}
