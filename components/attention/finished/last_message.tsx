// What the agent said last, all of it. A session's outcome holds only the start of a long message.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { conversationTopic, type Entry } from "../../../protocol/conversation.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import type { HistoryApi } from "../../client/api/history.ts";
import { useResource } from "../../client/use_resource.ts";
import { Markdown } from "../../ui/text/markdown.tsx";

/** A message with none of these reads the same without the parser, which is a quarter of the page's script. */
const MARKUP = /[*_`#|>[~\\]|:\/\/|^\s*([-+=]|\d+[.)])/m;

type Reply = Extract<Entry, { kind: "reply" | "thinking" | "error" }>;

export function LastMessage({ session: { outcome, claudeSessionId } }: { session: SessionSummary }): VNode {
  const message = outcome?.message ?? "";
  const [whole, setWhole] = useState<string>();
  const wanted = !whole && message.endsWith("…") && claudeSessionId;
  // The turn's end can be reported before its last message is in the transcript.
  const { error } = useResource(async ({ history }) => {
    if (wanted) setWhole(await wholeMessage(history, wanted, message.slice(0, -1)));
  }, { topic: wanted ? conversationTopic({ claudeSessionId: wanted }) : undefined });
  const text = whole ?? message;
  return (
    <div>
      {MARKUP.test(text)
        ? <Markdown text={text} />
        : <p class="leading-relaxed whitespace-pre-wrap wrap-anywhere">{text}</p>}
      {error && <p class="mt-1 text-xs text-muted">The rest could not be loaded. Open the session to read it.</p>}
    </div>
  );
}

/** A message may be several entries in a row. It is the latest run of replies that starts with `opening`. */
async function wholeMessage(
  history: HistoryApi,
  claudeSessionId: string,
  opening: string,
): Promise<string | undefined> {
  const { entries } = await history.page({ claudeSessionId }, {});
  const squeezed = (text: string): string => text.replace(/[\s\ufffd]/g, "");
  let run: Reply[] = [];
  for (const entry of entries.toReversed()) {
    run = entry.kind === "reply" ? [entry, ...run] : [];
    if (run.length === 0 || !squeezed(textOf(run)).startsWith(squeezed(opening))) continue;
    const expand = (it: Reply): Promise<Entry> | Entry => it.clipped ? history.entry({ claudeSessionId }, it.id) : it;
    return textOf(await Promise.all(run.map(expand)) as Reply[]);
  }
}

function textOf(replies: Reply[]): string {
  return replies.map(({ text }) => text).join("\n\n");
}
