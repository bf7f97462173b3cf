// A conversation, live or past. It fills its flex parent, and scrolls itself.

import { ArrowDown, LoaderCircle, MessageSquare } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ConversationPage } from "../../../protocol/conversation.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Empty, Notice } from "../../ui/notice.tsx";
import { Entries } from "./entries.tsx";
import { type Feed, useFeed } from "./feed.ts";
import { TallyBar } from "./tally_bar.tsx";
import { useScroll } from "./use_scroll.ts";

interface Props {
  /** It changes on `/clear` and `/resume`. Null while Claude is starting. */
  claudeSessionId: string | null;
  /** The last page, if the server rendered one. */
  initial?: ConversationPage | null;
  /** Claude has yet to get to its first prompt, if it was given one. */
  isStarting?: boolean;
}

export function Conversation({ claudeSessionId, initial, isStarting }: Props): VNode {
  const empty = isStarting ? <Starting /> : <Unstarted />;
  if (!claudeSessionId) return empty;
  const page = initial?.claudeSessionId === claudeSessionId ? initial : undefined;
  return <Reader key={claudeSessionId} claudeSessionId={claudeSessionId} initial={page} empty={empty} />;
}

function Reader(
  { claudeSessionId, initial, empty }: { claudeSessionId: string; initial?: ConversationPage; empty: VNode },
): VNode {
  const feed = useFeed({ claudeSessionId }, initial);
  const turns = useResource((api) => api.turns.ofConversation(claudeSessionId), { topic: `turns:${claudeSessionId}` });
  const { scroller, content, isAtEnd, isWatched, toEnd } = useScroll();
  useEffect(() => feed.setWatched(isWatched), [isWatched]);
  const stretch = feed.stretch.value;
  const isEmpty = stretch?.start === 0 && stretch.entries.length === 0;

  return (
    <div class="relative flex min-h-0 min-w-0 flex-1 flex-col">
      {stretch && <TallyBar tally={feed.tally.value} />}
      <div
        ref={scroller}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        class="relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto overscroll-contain -outline-offset-2 [overflow-anchor:none]"
      >
        <div ref={content} class="mx-auto flex w-full max-w-3xl shrink-0 grow flex-col px-3 py-3 text-sm sm:px-6">
          {Boolean(stretch?.start) && <Earlier key={stretch?.start} feed={feed} />}
          {isEmpty ? empty : <Entries feed={feed} turns={turns.data?.items} />}
          <Notice>{feed.error.value}</Notice>
        </div>
      </div>
      {!isAtEnd && (
        <Button
          icon={ArrowDown}
          aria-label="Go to the end"
          class="absolute right-4 bottom-3 shadow-lg"
          onClick={toEnd}
        />
      )}
    </div>
  );
}

/** Fetches the page before, a screen ahead of the reader. */
function Earlier({ feed }: { feed: Feed }): VNode {
  const marker = useRef<HTMLDivElement>(null);
  const hasFailed = feed.error.value !== null;
  useEffect(() => {
    if (!marker.current || hasFailed) return;
    const nearness = new IntersectionObserver(
      (changes) => changes.at(-1)?.isIntersecting && feed.loadEarlier(),
      { root: marker.current.closest("[role=region]"), rootMargin: "100% 0px" },
    );
    nearness.observe(marker.current);
    return () => nearness.disconnect();
  }, [hasFailed]);
  return (
    <div ref={marker} class="flex min-h-11 items-center justify-center gap-2 text-xs text-muted">
      {hasFailed
        ? <Button onClick={() => feed.loadEarlier()}>Show earlier</Button>
        : <LoaderCircle size={16} class="animate-spin" role="img" aria-label="Loading earlier messages" />}
    </div>
  );
}

function Starting(): VNode {
  return (
    <Empty
      icon={MessageSquare}
      title="The agent is starting"
      hint="If you gave it a prompt, that is kept and comes first."
    />
  );
}

function Unstarted(): VNode {
  return (
    <Empty icon={MessageSquare} title="Nothing said yet" hint="Send a prompt, and the conversation appears here." />
  );
}
