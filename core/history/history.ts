// Everything that Arboretum knows from Claude Code's transcripts. It only ever reads them.

import type { Entry } from "../../protocol/conversation.ts";
import type { HistoryList, PastConversation } from "../../protocol/history.ts";
import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import { Catalog, type Listing } from "./catalog.ts";
import { Conversations } from "./conversations.ts";
import { metaOf, subagentsOf, type TranscriptFile } from "../agents/claude/transcripts/files.ts";
import { follow } from "./follow.ts";
import { pageBefore, WHOLE } from "./pages.ts";
import { text } from "./records.ts";
import { newestFirst, search } from "./search.ts";
import { titleOf } from "../agents/claude/transcripts/summary.ts";
import { Transcript } from "./transcript.ts";

/** A list waits this long for the index to catch up, and then goes out with what there is. */
const INDEX_PATIENCE_MS = 750;
/** The same during a long pass, whose progress the page shows. */
const BUSY_INDEX_PATIENCE_MS = 150;
const LONG_PASS_FILES = 500;
/** A subagent that waits for an answer is among those that wrote last. */
const RECENT_SUBAGENTS = 16;

export interface PendingToolUse {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** The type of the subagent that made the call, if one did. */
  subagent?: string;
}

export interface LastReply {
  text: string;
  isError: boolean;
  at: number;
  uuid: string;
}

export interface HistoryQuery {
  q?: string;
  cursor?: string;
  /** Answer from the index as it is. Looking for changes takes a stat of every transcript, too much for each key typed. */
  cached?: boolean;
}

export class History implements AsyncDisposable {
  readonly conversations: Conversations;
  readonly #catalog: Catalog;
  readonly #resources = new AsyncDisposableStack();

  private constructor(context: Context) {
    this.#catalog = this.#resources.use(new Catalog(context));
    this.conversations = this.#resources.use(new Conversations(context, this.#catalog));
    this.#resources.use(follow(context, this.#catalog, this.conversations));
  }

  /** Returns at once, and indexes in the background. */
  static open(context: Context): History {
    const history = new History(context);
    history.refresh();
    return history;
  }

  /** Resolves once the index holds everything that is on disk now. */
  refresh(): Promise<void> {
    return this.#catalog.refresh();
  }

  async list({ q = "", cursor, cached }: HistoryQuery, claude: { isLive(id: string): boolean }): Promise<HistoryList> {
    const isReading = (this.#catalog.progress?.total ?? 0) > LONG_PASS_FILES;
    if (!cursor && !cached) await within(isReading ? BUSY_INDEX_PATIENCE_MS : INDEX_PATIENCE_MS, this.refresh());
    const { items, next, total } = search(this.#catalog.listings(), q, cursor);
    return {
      items: items.map((listing) => ({ ...itemOf(listing), live: claude.isLive(listing.claudeSessionId) })),
      next,
      total,
      indexing: this.#catalog.progress && { ...this.#catalog.progress },
    };
  }

  /** Reads the file now if it is new or has changed. */
  async find(claudeSessionId: string): Promise<PastConversation & { path: string } | undefined> {
    const listing = await this.#catalog.find(claudeSessionId);
    return listing && { ...itemOf(listing), path: listing.path };
  }

  /** Newest first, as of the latest refresh. */
  recentDirectories(): string[] {
    return [...new Set(this.#catalog.listings().sort(newestFirst).map(({ cwd }) => cwd))];
  }

  /** The calls of the current turn that have no result yet, subagents' included. */
  async pendingToolUses(claudeSessionId: string): Promise<PendingToolUse[]> {
    const session = await this.#catalog.locate(claudeSessionId);
    const files = session ? [session, ...(await subagentsOf(session)).slice(0, RECENT_SUBAGENTS)] : [];
    const pending: PendingToolUse[] = [];
    for (const file of files) {
      const turn = await latestTurn(file);
      const answered = new Set(turn.map((entry) => entry.kind === "result" && entry.callId));
      const calls = turn.filter((entry) => entry.kind === "call").filter(({ callId }) => !answered.has(callId));
      const caller = file === session ? {} : { subagent: text((await metaOf(file)).agentType) || "unnamed" };
      pending.push(...calls.map(({ callId, name, input }) => ({ id: callId, name, input, ...caller })));
    }
    return pending;
  }

  /** Undefined if a prompt or an interruption came after it. */
  async lastReply(claudeSessionId: string): Promise<LastReply | undefined> {
    const file = await this.#catalog.locate(claudeSessionId);
    const last = file && (await latestTurn(file)).findLast(({ kind }) => kind === "reply" || kind === "error");
    if (!last || last.kind === "call") return undefined;
    return { text: last.text, isError: last.kind === "error", at: last.at, uuid: last.uuid };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync();
  }
}

function itemOf(listing: Listing): PastConversation {
  const { claudeSessionId, cwd, gitBranch, lastPrompt, updatedAt } = listing;
  const title = titleOf(listing);
  return { claudeSessionId, cwd, title, gitBranch: gitBranch || null, lastPrompt: lastPrompt || null, updatedAt };
}

/** What the last page holds after the latest prompt or interruption. A file that cannot be read has no turn. */
async function latestTurn({ path }: TranscriptFile): Promise<Entry[]> {
  try {
    using transcript = await Transcript.open(path);
    const { entries } = await pageBefore(transcript, transcript.size, WHOLE);
    return entries.slice(entries.findLastIndex(({ kind }) => kind === "prompt" || kind === "interruption") + 1);
  } catch {
    return [];
  }
}
