// Tells open pages when what they show has changed on disk. With no page open, nothing here runs.

import { setTimeout } from "node:timers/promises";
import { transcriptOf } from "../../protocol/conversation.ts";
import type { Topic } from "../../protocol/live.ts";
import type { Context } from "../context.ts";
import type { Catalog } from "./catalog.ts";
import type { Conversations } from "./conversations.ts";
import type { TextIndex } from "./text_index/text_index.ts";
import { fileAt, isSameFile, type TranscriptFile } from "./transcript_file.ts";

// These poll. A watcher would need a folder that may not exist yet, and would wake for every other session in it.

/** One stat. */
const TRANSCRIPT_EVERY_MS = 200;
/** One stat for each project. */
const MISSING_TRANSCRIPT_EVERY_MS = 600;
/** One stat for each transcript. */
const HISTORY_EVERY_MS = 5000;

export function follow(
  { topics, log }: Context,
  catalog: Catalog,
  conversations: Conversations,
  text: TextIndex,
): Disposable {
  const following = new Map<Topic, AbortController>();

  // Each announces a change at once, which covers whatever happened since the page was rendered.

  async function pollHistory(signal: AbortSignal): Promise<void> {
    topics.publish("history");
    while (true) {
      await setTimeout(HISTORY_EVERY_MS, undefined, { signal });
      // A first full-text pass takes minutes, and each look for changes meanwhile would add to its memory.
      if (!text.isReading) await catalog.refresh();
    }
  }

  async function pollTranscript(topic: Topic, signal: AbortSignal): Promise<void> {
    const ref = transcriptOf(topic);
    let known: TranscriptFile | undefined;
    while (ref) {
      const file = (known && fileAt(known.path)) ?? await conversations.locate(ref);
      if (!isSameFile(known, file)) topics.publish(topic);
      known = file;
      await setTimeout(file ? TRANSCRIPT_EVERY_MS : MISSING_TRANSCRIPT_EVERY_MS, undefined, { signal });
    }
  }

  const stack = new DisposableStack();
  stack.defer(() => following.forEach((stop) => stop.abort()));
  for (const { changed } of [catalog, text]) stack.defer(changed.on(() => topics.publish("history")));
  stack.defer(topics.opened.on((topic) => {
    const stop = new AbortController();
    following.set(topic, stop);
    const polling = topic === "history" ? pollHistory(stop.signal) : pollTranscript(topic, stop.signal);
    polling.catch((error) => stop.signal.aborted || log.failure("history.follow", { topic })(error));
  }));
  stack.defer(topics.closed.on((topic) => {
    following.get(topic)?.abort();
    following.delete(topic);
  }));
  return stack;
}
