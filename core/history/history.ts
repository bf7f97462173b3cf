// Past and present conversations, from the transcripts that agents keep. It only ever reads them.

import type { HistoryList, PastConversation } from "../../protocol/history.ts";
import type { Context } from "../context.ts";
import type { DirectoryLocator } from "../platform/paths.ts";
import { Catalog, type Listing } from "./catalog.ts";
import { Conversations } from "./conversations.ts";
import { follow } from "./follow.ts";
import { newestFirst, search } from "./search.ts";
import { titleOf } from "./summary.ts";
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
  readonly #directories: DirectoryLocator;
  readonly #resources = new AsyncDisposableStack();

  private constructor(context: Context, reader: TranscriptReader, directories: DirectoryLocator) {
    this.#directories = directories;
    this.#catalog = this.#resources.use(new Catalog(context, reader));
    this.conversations = this.#resources.use(new Conversations(context, reader, this.#catalog));
    this.#resources.use(follow(context, this.#catalog, this.conversations));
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
    const { items, next, total } = search(this.#catalog.listings(), q, cursor);
    return {
      items: items.map((listing) => ({ ...this.#itemOf(listing), live: sessions.isLive(listing.claudeSessionId) })),
      next,
      total,
      indexing: this.#catalog.progress && { ...this.#catalog.progress },
    };
  }

  /** Reads the file now if it is new or has changed. */
  async find(claudeSessionId: string): Promise<PastConversation & { path: string } | undefined> {
    const listing = await this.#catalog.find(claudeSessionId);
    return listing && { ...this.#itemOf(listing), path: listing.path };
  }

  /** Newest first, as of the latest refresh. */
  recentDirectories(): string[] {
    return [...new Set(this.#catalog.listings().sort(newestFirst).map(({ cwd }) => cwd))];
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
      ...place,
      title: titleOf(listing),
      gitBranch: gitBranch || null,
      lastPrompt: lastPrompt || null,
      updatedAt,
    };
  }
}
