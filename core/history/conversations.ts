// Reading one conversation: its pages, its totals, and how far the user has got.

import {
  type ConversationPage,
  conversationTopic,
  type Entry,
  type Page,
  type Tally,
  type TranscriptRef,
} from "../../protocol/conversation.ts";
import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import type { Catalog } from "./catalog.ts";
import { expandedEntry, lineOfEntry, pageAfter, pageAround, pageBefore, PREVIEW } from "./pages.ts";
import { Tallier } from "./tallier.ts";
import { Transcript } from "./transcript.ts";
import type { TranscriptFile } from "./transcript_file.ts";
import type { StoredImage, TranscriptReader } from "./transcript_reader.ts";

/** A page waits this long for its totals. That counts tens of megabytes; a longer transcript opens without them. */
const TALLY_PATIENCE_MS = 100;
/** More than are ever on screen together. */
const KEPT_TALLIERS = 32;

/** A transcript is untrusted, and any other type, such as SVG, could hold a script. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

/** With none, the last page. */
export interface PageRequest {
  before?: number;
  after?: number;
  /** An entry's id. */
  around?: string;
}

export class Conversations implements Disposable {
  readonly #context: Context;
  readonly #reader: TranscriptReader;
  readonly #catalog: Catalog;
  readonly #seen: Table<number>;
  /** By conversation, the `uuid`s of the prompts that were taken back. The transcript does not tell. */
  readonly #withdrawn: Table<string[]>;
  /** By path, the least recently used first. */
  readonly #talliers = new Map<string, Tallier>();
  readonly #closing = new AbortController();

  constructor(context: Context, reader: TranscriptReader, catalog: Catalog) {
    this.#context = context;
    this.#reader = reader;
    this.#withdrawn = context.store.table("conversations-withdrawn");
    this.#catalog = catalog;
    this.#seen = context.store.table("conversations-seen");
  }

  async locate({ claudeSessionId, subagent }: TranscriptRef): Promise<TranscriptFile | undefined> {
    const session = await this.#catalog.locate(claudeSessionId);
    return session && subagent ? this.#reader.findSubagent(session, subagent) : session;
  }

  /** Undefined if there is no such transcript, or none yet. */
  async page(ref: TranscriptRef, request: PageRequest = {}): Promise<ConversationPage | undefined> {
    if (!await this.locate(ref)) return undefined;
    return this.#reading(ref, async (path) => {
      const page = await readPage(this.#reader, path, request);
      const tally = await within(TALLY_PATIENCE_MS, this.#tallier(path).tally()) ?? null;
      const { claudeSessionId, subagent } = ref;
      const seen = subagent ? null : this.#seen.get(claudeSessionId) ?? null;
      return { claudeSessionId, ...page, tally, seen, withdrawn: this.#withdrawn.get(claudeSessionId) };
    });
  }

  /** With much more of its text than a page holds. */
  entry(ref: TranscriptRef, entryId: string): Promise<Entry> {
    return this.#reading(ref, async (path) => {
      using transcript = await Transcript.open(path);
      const entry = await expandedEntry(this.#reader, transcript, entryId);
      if (!entry) throw new Refusal("not_found", `Cannot find the entry "${entryId}" in this conversation`);
      return entry;
    });
  }

  image(ref: TranscriptRef, entryId: string, index: number): Promise<StoredImage> {
    return this.#reading(ref, async (path) => {
      using transcript = await Transcript.open(path);
      const line = await lineOfEntry(transcript, entryId);
      const image = line && await this.#reader.readImage?.(transcript, line, index);
      if (image && IMAGE_TYPE.test(image.mediaType)) return image;
      throw new Refusal("not_found", `Cannot find that image in the entry "${entryId}"`);
    });
  }

  tally(ref: TranscriptRef): Promise<Tally> {
    return this.#reading(ref, (path) => this.#tallier(path).tally());
  }

  /** The mark never moves back, so a device that is behind cannot undo what another has read. */
  async markSeen(claudeSessionId: string, offset: number): Promise<number> {
    const { size } = await this.#find({ claudeSessionId });
    const before = this.#seen.get(claudeSessionId);
    const seen = Math.min(size, Math.max(offset, before ?? 0));
    if (seen !== before) await this.#seen.set(claudeSessionId, seen);
    return seen;
  }

  async markWithdrawn(claudeSessionId: string, promptUuid: string): Promise<void> {
    const uuids = new Set(this.#withdrawn.get(claudeSessionId)).add(promptUuid);
    await this.#withdrawn.set(claudeSessionId, [...uuids]);
    this.#context.topics.publish(conversationTopic({ claudeSessionId }));
  }

  [Symbol.dispose](): void {
    this.#closing.abort();
  }

  async #find(ref: TranscriptRef): Promise<TranscriptFile> {
    const file = await this.locate(ref);
    if (!file) throw noTranscript(ref);
    return file;
  }

  async #reading<T>(ref: TranscriptRef, read: (path: string) => Promise<T>): Promise<T> {
    const { path } = await this.#find(ref);
    try {
      return await read(path);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (error instanceof Deno.errors.NotFound) throw noTranscript(ref);
      throw new Refusal("conflict", `Cannot read the transcript "${path}": ${messageOf(error)}`, "unreadable");
    }
  }

  #tallier(path: string): Tallier {
    const tallier = this.#talliers.get(path) ?? new Tallier(this.#reader, path, this.#closing.signal);
    this.#talliers.delete(path);
    this.#talliers.set(path, tallier);
    for (const old of [...this.#talliers.keys()].slice(0, -KEPT_TALLIERS)) this.#talliers.delete(old);
    return tallier;
  }
}

export function noTranscript({ claudeSessionId, subagent }: TranscriptRef): Refusal {
  const what = subagent ? `the subagent "${subagent}"` : `the conversation "${claudeSessionId}"`;
  return new Refusal("not_found", `Cannot read ${what}: the agent has no transcript of it`, "no_transcript");
}

/** A position past the end belongs to a file that has been replaced. It gets the last page, to start over from. */
async function readPage(
  reader: TranscriptReader,
  path: string,
  { before = Infinity, after, around }: PageRequest,
): Promise<Page> {
  using transcript = await Transcript.open(path);
  const entry = around && await expandedEntry(reader, transcript, around);
  if (entry) return await pageAround(reader, transcript, entry);
  if (after !== undefined && after <= transcript.size) return await pageAfter(reader, transcript, after, PREVIEW);
  return await pageBefore(reader, transcript, Math.min(before, transcript.size), PREVIEW);
}
