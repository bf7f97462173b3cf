// Past and present conversations, from the transcripts that agents keep. It only ever reads them.

import type { HistoryList, PastConversation } from "../../protocol/history.ts";
import { termsOf } from "../../protocol/search.ts";
import type { Context } from "../context.ts";
import type { DirectoryLocator } from "../platform/paths.ts";
import { Catalog } from "./catalog.ts";
import { Conversations } from "./conversations.ts";
import { follow } from "./follow.ts";
import type { Listing } from "./listing.ts";
import { pageOf, withSymbols, withTerms } from "./search.ts";
import { titleOf } from "./summary.ts";
import { NOT_SEARCHED, TextIndex } from "./text_index/text_index.ts";
import type { TranscriptReader } from "./transcript_reader.ts";

/** A list waits this long for the index to catch up, and then goes out with what there is. */
const INDEX_PATIENCE_MS = 750;
/** The same during a long pass, whose progress the page shows. */
const BUSY_INDEX_PATIENCE_MS = 150;
const LONG_PASS_FILES = 500;

export interface HistoryQuery {
  q?: string;
  cursor?: string;
  /** Answer from the index as it is. Looking for changes takes a stat of every transcript, too much for each key typed. */
  cached?: boolean;
}

export class History implements AsyncDisposable {
  readonly conversations: Conversations;
  readonly #catalog: Catalog;
  readonly #reader: TranscriptReader;
  readonly #text: TextIndex;
  readonly #directories: DirectoryLocator;
  readonly #resources = new AsyncDisposableStack();

  private constructor(context: Context, reader: TranscriptReader, directories: DirectoryLocator) {
    this.#reader = reader;
    this.#directories = directories;
    this.#catalog = this.#resources.use(new Catalog(context, reader));
    this.conversations = this.#resources.use(new Conversations(context, reader, this.#catalog));
    this.#text = this.#resources.use(new TextIndex(context));
    this.#resources.use(follow(context, this.#catalog, this.conversations, this.#text));
  }

  /** Returns at once, and indexes in the background. */
  static open(context: Context, reader: TranscriptReader, directories: DirectoryLocator): History {
    const history = new History(context, reader, directories);
    history.refresh();
    return history;
  }

  /** Resolves once the index holds everything that is on disk now. */
  refresh(): Promise<void> {
    return this.#catalog.refresh();
  }

  async list(
    { q = "", cursor, cached }: HistoryQuery,
    sessions: { isLive(id: string): boolean },
  ): Promise<HistoryList> {
    const isReading = (this.#catalog.progress?.total ?? 0) > LONG_PASS_FILES;
    if (!cursor && !cached) await this.#catalog.refreshWithin(isReading ? BUSY_INDEX_PATIENCE_MS : INDEX_PATIENCE_MS);
    const [terms, listings] = [termsOf(q), this.#catalog.listings()];
    const isText = terms.length > 0;
    // Taken with the listings, so that an answer from a part of the transcripts never passes for complete.
    const catalogProgress = this.#catalog.progress;
    const { inText, progress } = isText
      ? await this.#text.find(listings, terms, { isAll: !catalogProgress })
      : NOT_SEARCHED;
    const found = isText ? withTerms(listings, terms, inText) : withSymbols(listings, q);
    const { items, next } = pageOf(found, cursor);
    const matches = isText ? await this.#text.matches(items.map((it) => it.claudeSessionId), terms) : [];
    const indexing = catalogProgress ?? progress;
    return {
      items: items.map((listing, at) => ({
        ...this.#itemOf(listing),
        live: sessions.isLive(listing.claudeSessionId),
        ...matches[at] && { match: matches[at] },
      })),
      next,
      total: found.length,
      indexing: indexing && { ...indexing },
      ...isText && this.#text.problem && { problem: `Cannot search what was said: ${this.#text.problem}` },
    };
  }

  /** Reads the file now if it is new or has changed. */
  async find(claudeSessionId: string): Promise<PastConversation & { path: string } | undefined> {
    const listing = await this.#catalog.find(claudeSessionId);
    return listing && { ...this.#itemOf(listing), path: listing.path };
  }

  /** Newest first, as of the latest refresh. */
  recentDirectories(): string[] {
    return [...new Set(this.#catalog.listings().map(({ cwd }) => cwd))];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync();
  }

  /** Its worktree may have been removed, and restored under another name. */
  #itemOf(listing: Listing): PastConversation {
    const { claudeSessionId, gitBranch, lastPrompt, updatedAt } = listing;
    const now = this.#directories.locate(listing.cwd, listing.startedAt || updatedAt);
    const place = {
      cwd: now.state === "present" ? now.path : listing.cwd,
      ...now.state === "trashed" && { trashId: now.trashId },
    };
    return {
      claudeSessionId,
      agent: this.#reader.agentOf(listing.path),
      ...place,
      title: titleOf(listing),
      gitBranch: gitBranch || null,
      lastPrompt: lastPrompt || null,
      updatedAt,
    };
  }
}
