// The stretch of a transcript that a page holds. It grows at the end as Claude writes, and at the start on request.

import { type Signal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import {
  type ConversationPage,
  conversationTopic,
  type Entry,
  inOrder,
  type Tally,
  type TranscriptRef,
} from "../../../protocol/conversation.ts";
import { useApi } from "../../client/live.ts";
import type { HistoryApi } from "../../client/api/history.ts";
import { useTopic } from "../../client/use_resource.ts";

/** A tab that follows a session all day lets go of what is this far behind. Scrolling up fetches it again. */
const KEPT_ENTRIES = 600;

export interface Stretch {
  entries: Entry[];
  start: number;
  end: number;
}

export class Feed {
  /** Null until the first page has arrived. */
  readonly stretch: Signal<Stretch | null>;
  readonly tally: Signal<Tally | null>;
  /** The offset at which the user's unread entries start, if they have any. */
  readonly newFrom: Signal<number | null>;
  /** The `uuid`s of the prompts that Stop took back. */
  readonly withdrawn: Signal<string[]>;
  /** The transcript went on after the last page that was read forwards. */
  readonly hasLater: Signal<boolean>;
  readonly error: Signal<string | null> = signal(null);

  readonly #history: HistoryApi;
  #isWatched = false;
  /** Null until the daemon has been asked, since the page may have been rendered long ago. */
  #seen: number | null = null;
  #latest: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #isCounting = false;

  constructor(history: HistoryApi, readonly ref: TranscriptRef, initial?: ConversationPage) {
    this.#history = history;
    this.stretch = signal(initial ?? null);
    this.hasLater = signal(initial?.more ?? false);
    this.withdrawn = signal(initial?.withdrawn ?? []);
    this.tally = signal(initial?.tally ?? null);
    this.newFrom = signal(initial ? unreadFrom(initial, initial.seen) : null);
  }

  /** Whether the end is before the user's eyes, so that whatever arrives counts as read. */
  setWatched(isWatched: boolean): void {
    const returned = isWatched && !this.#isWatched;
    this.#isWatched = isWatched;
    if (returned) this.#markSeen();
  }

  catchUp(): Promise<void> {
    return this.#queued ??= this.#inTurn(async () => {
      this.#queued = undefined;
      while (await this.#append());
      this.#markSeen();
    });
  }

  loadEarlier(): Promise<void> {
    const start = this.stretch.value?.start;
    return this.#inTurn(async () => {
      const stretch = this.stretch.value;
      if (!stretch || !start || stretch.start !== start) return;
      const page = await this.#history.page(this.ref, { before: start });
      this.stretch.value = { ...stretch, start: page.start, entries: inOrder([...page.entries, ...stretch.entries]) };
    });
  }

  /** One page, for a reader who started in the middle. */
  loadLater(): Promise<void> {
    return this.#inTurn(async () => void await this.#append());
  }

  /** Replaces a clipped entry with as much of it as the daemon gives. */
  async expand({ id, at }: Entry): Promise<void> {
    const expanded = { ...await this.#history.entry(this.ref, id), at };
    await this.#inTurn(() => {
      const stretch = this.stretch.value;
      const entries = stretch?.entries.map((entry) => entry.id === id ? expanded : entry) ?? [];
      this.stretch.value = stretch && { ...stretch, entries };
    });
  }

  /** True if there is more to fetch. */
  async #append(): Promise<boolean> {
    const before = this.stretch.value;
    const page = await this.#history.page(this.ref, before?.end ? { after: before.end } : {});
    const stretch = before?.end === page.start
      ? { start: before.start, end: page.end, entries: inOrder([...before.entries, ...page.entries]) }
      : page;
    this.stretch.value = this.#isWatched ? trimmed(stretch) : stretch;

    const arrivedUnseen = this.#seen === null || (!this.#isWatched && page.entries.length > 0);
    if (arrivedUnseen) this.newFrom.value = unreadFrom(stretch, page.seen);
    this.#seen = page.seen ?? 0;
    this.withdrawn.value = page.withdrawn ?? [];
    if (page.tally) this.tally.value = page.tally;
    else this.#awaitTally();
    return this.hasLater.value = page.more;
  }

  #awaitTally(): void {
    if (this.#isCounting) return;
    this.#isCounting = true;
    // The next change asks again if this fails.
    this.#history.tally(this.ref).then((tally) => this.tally.value = tally, () => {}).then(() =>
      this.#isCounting = false
    );
  }

  #markSeen(): void {
    const offset = this.stretch.value?.end ?? 0;
    if (!this.#isWatched || this.#seen === null || offset <= this.#seen) return;
    this.#seen = offset;
    // The next page says how far the daemon thinks the user has read, so a lost mark is sent again.
    this.#history.markSeen(this.ref.claudeSessionId, offset).catch(() => {});
  }

  #inTurn(work: () => void | Promise<void>): Promise<void> {
    return this.#latest = this.#latest.then(work).then(
      () => void (this.error.value = null),
      ({ message }: Error) => void (this.error.value = message),
    );
  }
}

/** A component keeps its first transcript. To show another, give it a new key. */
export function useFeed(ref: TranscriptRef, initial?: ConversationPage): Feed {
  const api = useApi();
  const [feed] = useState(() => new Feed(api.history, ref, initial));
  useEffect(() => void feed.catchUp(), [feed]);
  useTopic(conversationTopic(feed.ref), () => feed.catchUp());
  return feed;
}

function unreadFrom({ entries }: Stretch, seen: number | null): number | null {
  return seen !== null && entries.some(({ offset }) => offset >= seen) ? seen : null;
}

function trimmed(stretch: Stretch): Stretch {
  const start = stretch.entries.at(-KEPT_ENTRIES)?.offset;
  if (start === undefined) return stretch;
  return { start, end: stretch.end, entries: stretch.entries.filter(({ offset }) => offset >= start) };
}
