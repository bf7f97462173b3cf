// The part of a conversation around what a search found. It stays where it is, and grows either way on request.

import { ArrowDown } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { queryOf } from "../../protocol/changes.ts";
import type { ConversationPage, Entry } from "../../protocol/conversation.ts";
import { findTerms, termsOf } from "../../protocol/search.ts";
import { useApi } from "../client/live.ts";
import { Entries } from "../session/conversation/entries.tsx";
import { Feed } from "../session/conversation/feed.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use_action.ts";

/** More than anybody looks through, and few enough to mark at once. */
const MAX_MARKS = 200;

export interface Sought {
  entryId: string;
  q: string;
}

export function MatchReader({ initial, entryId, q }: Sought & { initial: ConversationPage }): VNode {
  const { claudeSessionId } = initial;
  const api = useApi();
  const [feed] = useState(() => new Feed(api.history, { claudeSessionId }, initial));
  const column = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = column.current?.querySelectorAll(":scope > [data-entry]")[rowIndexOf(initial.entries, entryId)];
    return row && reveal(row, termsOf(q));
  }, []);

  const later = useAction(() => feed.loadLater());
  const earlier = useAction(async () => {
    const first = column.current?.querySelector("[data-entry]");
    await feed.loadEarlier();
    requestAnimationFrame(() => first?.scrollIntoView({ block: "center" }));
  });

  return (
    <div class="relative flex min-h-0 min-w-0 flex-1 flex-col">
      <div
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        class="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div
          ref={column}
          class="mx-auto flex max-w-3xl flex-col px-3 pt-3 pb-16 text-sm sm:px-6 *:aria-[current=true]:-mx-2 *:aria-[current=true]:my-1 *:aria-[current=true]:rounded-lg *:aria-[current=true]:px-2 *:aria-[current=true]:ring-1 *:aria-[current=true]:ring-accent"
        >
          {Boolean(feed.stretch.value?.start) && (
            <Button class="self-center" busy={earlier.busy} onClick={earlier.run}>Show earlier</Button>
          )}
          <Entries feed={feed} />
          {feed.hasLater.value && <Button class="self-center" busy={later.busy} onClick={later.run}>Show later</Button>}
          <Notice>{feed.error.value}</Notice>
        </div>
      </div>
      <Button
        icon={ArrowDown}
        aria-label="Go to the end"
        href={`/history/${claudeSessionId}${queryOf({ q: q || undefined })}`}
        class="absolute right-4 bottom-3 shadow-lg"
      />
    </div>
  );
}

/** A result has no row of its own, and is shown in that of its call. */
function rowIndexOf(entries: Entry[], entryId: string): number {
  const sought = entries.find(({ id }) => id === entryId);
  return entries.filter(({ kind }) => kind !== "result").findIndex((row) =>
    sought?.kind === "result" ? row.kind === "call" && row.callId === sought.callId : row === sought
  );
}

/** Unfolds the row, marks the terms in it, and scrolls to the first. Returns the function that stops marking. */
function reveal(row: Element, terms: string[]): () => void {
  row.setAttribute("aria-current", "true");
  row.querySelector<HTMLElement>(":scope > button[aria-expanded=false]")?.click();
  row.scrollIntoView({ block: "center" });
  let hasScrolled = false;
  function mark(): void {
    const ranges = rangesIn(row, terms).take(MAX_MARKS).toArray();
    CSS.highlights?.set("match", new Highlight(...ranges));
    if (hasScrolled || !ranges[0]) return;
    hasScrolled = true;
    scrollToRange(ranges[0]);
  }
  // A fold's content, a subagent's conversation and the colours of code each arrive later.
  const changes = new MutationObserver(mark);
  changes.observe(row, { childList: true, subtree: true });
  const frame = requestAnimationFrame(mark);
  return () => {
    cancelAnimationFrame(frame);
    changes.disconnect();
  };
}

function* rangesIn(row: Element, terms: string[]): Generator<Range> {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode());) {
    for (const { span: [start, end] } of findTerms(node.textContent ?? "", terms)) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      yield range;
    }
  }
}

/** A range has no `scrollIntoView`, and a tool's output scrolls inside the conversation. */
function scrollToRange(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    if (getComputedStyle(box).overflowY !== "auto") continue;
    box.scrollTop += range.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2;
  }
}
