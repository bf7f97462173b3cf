// Full-text search of the transcripts. Its process starts with the first search, and ends a while after the last.

import { Emitter } from "../../../protocol/emitter.ts";
import type { IndexProgress, Match } from "../../../protocol/history.ts";
import type { Context } from "../../context.ts";
import { messageOf } from "../../platform/refusal.ts";
import { within } from "../../platform/within.ts";
import { IndexerProcess } from "./indexer_process.ts";
import type { IndexedFile } from "./messages.ts";

const IDLE_MS = 5 * 60_000;
/** A search waits this long for a few transcripts to be read. With more, it answers from what there is. */
const PATIENCE_MS = 2000;
const FEW_FILES = 200;
const PROGRESS_EVERY_MS = 1000;
/** A second failure this soon is no damaged file, but a full disk or such. Nothing is tried for as long again. */
const RETRY_MS = 60_000;

export interface Found {
  /** For each term, the conversations that have it. */
  inText: Set<string>[];
  /** Null if no transcript was left to read. */
  progress: IndexProgress | null;
}

export const NOT_SEARCHED: Found = { inText: [], progress: null };

export class TextIndex implements AsyncDisposable {
  /** It got further with reading, or gave up. */
  readonly changed: Emitter = new Emitter();

  readonly #context: Context;
  #progress: IndexProgress | null = null;
  #indexer?: IndexerProcess;
  /** What `#indexer` was last told that there is. */
  #planned?: readonly IndexedFile[];
  #plan: Promise<void> = Promise.resolve();
  #reading?: Promise<void>;
  #idleTimer?: ReturnType<typeof setTimeout>;
  #ending: Promise<unknown> = Promise.resolve();
  #failure?: { at: number; reason: string; isRepeated: boolean };
  #isClosed = false;

  constructor(context: Context) {
    this.#context = context;
  }

  get isReading(): boolean {
    return this.#progress !== null;
  }

  /** Why nothing can be searched just now. */
  get problem(): string | undefined {
    const { isRepeated, at = 0, reason } = this.#failure ?? {};
    return isRepeated && performance.now() - at < RETRY_MS ? reason : undefined;
  }

  /** Given another array than last time, it first reads whatever is new in it, provided that it `isAll` there is. */
  async find(files: readonly IndexedFile[], terms: string[], { isAll }: { isAll: boolean }): Promise<Found> {
    // An indexer that fails deletes its index, so a second one starts afresh.
    for (let attempt = 0; attempt < 2 && !this.problem && !this.#isClosed; attempt++) {
      const indexer = this.#indexer ??= new IndexerProcess(this.#context.options);
      const found = await this.#using(indexer, async () => {
        if (isAll) await this.#update(indexer, files);
        const progress = this.#progress;
        return { progress, inText: (await indexer.ask("find", terms)).map((ids) => new Set(ids)) };
      });
      if (found) return found;
    }
    return NOT_SEARCHED;
  }

  /** For conversations that `find` has just given. */
  async matches(claudeSessionIds: string[], terms: string[]): Promise<(Match | null)[]> {
    const indexer = this.#indexer;
    return indexer && await this.#using(indexer, () => indexer.ask("matches", claudeSessionIds, terms)) || [];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    this.#stop();
    await this.#ending;
  }

  /** Undefined if it fails. */
  async #using<T>(indexer: IndexerProcess, use: () => Promise<T>): Promise<T | undefined> {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#stop(), IDLE_MS);
    try {
      return await use();
    } catch (error) {
      if (indexer === this.#indexer) this.#fail(error);
    }
  }

  async #update(indexer: IndexerProcess, files: readonly IndexedFile[]): Promise<void> {
    if (files !== this.#planned) {
      this.#planned = files;
      this.#plan = indexer.ask("plan", files.map(fileAlone)).then((left) => {
        this.#note(left);
        if (left > 0) this.#reading ??= this.#readAll(indexer);
      });
    }
    await this.#plan;
    const { done = 0, total = 0 } = this.#progress ?? {};
    if (this.#reading && total - done <= FEW_FILES) await within(PATIENCE_MS, this.#reading);
  }

  async #readAll(indexer: IndexerProcess): Promise<void> {
    let announcedAt = performance.now();
    do {
      const left = await this.#using(indexer, () => indexer.ask("work"));
      if (indexer !== this.#indexer) return;
      this.#note(left ?? 0);
      if (performance.now() - announcedAt < PROGRESS_EVERY_MS) continue;
      announcedAt = performance.now();
      this.changed.emit();
    } while (this.#progress);
    this.#reading = undefined;
    this.changed.emit();
  }

  #note(left: number): void {
    const total = this.#planned?.length ?? 0;
    this.#progress = left > 0 ? { done: Math.max(0, total - left), total } : null;
  }

  #fail(error: unknown): void {
    this.#context.log.failure("history.search")(error);
    const at = performance.now();
    this.#failure = { at, reason: messageOf(error), isRepeated: at - (this.#failure?.at ?? -Infinity) < RETRY_MS };
    this.#stop();
    this.changed.emit();
  }

  #stop(): void {
    clearTimeout(this.#idleTimer);
    this.#ending = Promise.all([this.#ending, this.#indexer?.[Symbol.asyncDispose]()]).then(() => {});
    this.#indexer = this.#planned = this.#reading = undefined;
    this.#progress = null;
  }
}

/** Without whatever else the object holds, which would be sent too. */
function fileAlone({ claudeSessionId, path, size, modifiedAt }: IndexedFile): IndexedFile {
  return { claudeSessionId, path, size, modifiedAt };
}
