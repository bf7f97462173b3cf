// A feed's entries in order, each call joined to its result, with a line where the unread ones start.

import { Brain, CircleStop, Info, ScrollText } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import type { Entry, ToolCall, ToolResult } from "../../../protocol/conversation.ts";
import type { Turn } from "../../../protocol/turns.ts";
import { CodeBlock } from "../../ui/text/code.tsx";
import { Prose } from "../../ui/text/prose.tsx";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Clipped } from "./clipped.tsx";
import { type Feed, useFeed } from "./feed.ts";
import { Fold } from "./fold.tsx";
import { PromptImages } from "./prompt_images.tsx";
import { SentAt } from "./sent_at.tsx";
import { Tool } from "./tool.tsx";
import { TurnChanges } from "./turn_changes.tsx";

type Said = Exclude<Entry, ToolCall | ToolResult>;

export function Entries({ feed, turns = [] }: { feed: Feed; turns?: Turn[] }): VNode {
  const entries = feed.stretch.value?.entries ?? [];
  const results = new Map(entries.filter((entry) => entry.kind === "result").map((entry) => [entry.callId, entry]));
  const rows = entries.filter((entry) => entry.kind !== "result");
  const firstNew = rows.find(({ offset }) => offset >= (feed.newFrom.value ?? Infinity));
  // Each turn comes under the last row from before its end. With no such row, it is on a page that is not loaded.
  const turnsUnder = Map.groupBy(turns.toReversed(), ({ endedAt }) => rows.findLast(({ at }) => at <= (endedAt ?? 0)));

  return (
    <>
      {rows.map((entry) => (
        <Fragment key={entry.id}>
          {entry === firstNew && <NewDivider />}
          <div data-entry={entry.kind} class="min-w-0">
            {entry.kind === "call"
              ? <Call feed={feed} call={entry} result={results.get(entry.callId)} />
              : <Words feed={feed} entry={entry} />}
          </div>
          {turnsUnder.get(entry)?.map((turn) => <TurnChanges key={turn.id} turn={turn} />)}
        </Fragment>
      ))}
    </>
  );
}

function NewDivider(): VNode {
  return (
    <p class="my-2 flex items-center gap-3 text-xs font-medium text-accent before:h-px before:flex-1 before:bg-accent/40 after:h-px after:flex-1 after:bg-accent/40">
      New since you last looked
    </p>
  );
}

function Words({ feed, entry }: { feed: Feed; entry: Said }): VNode {
  const { text } = entry;
  const isWithdrawn = feed.withdrawn.value.includes(entry.uuid);
  const rest = <Clipped feed={feed} entries={[entry]} />;
  switch (entry.kind) {
    case "prompt":
    case "command":
      return (
        <div
          class={`mt-3 mb-2 ml-auto w-fit max-w-[88%] rounded-lg px-3 py-2 leading-relaxed whitespace-pre-wrap wrap-anywhere ${
            isWithdrawn ? "border border-dashed text-muted" : "bg-accent-soft"
          }`}
        >
          <span class="sr-only select-none">You:</span>
          <p class={entry.kind === "command" ? "font-mono text-xs leading-5" : ""}>{text}</p>
          {entry.kind === "prompt" && entry.images > 0 && (
            <PromptImages transcript={feed.ref} entryId={entry.id} total={entry.images} />
          )}
          {isWithdrawn && (
            <p class="mt-1 flex items-center gap-1.5 text-xs font-medium">
              <CircleStop size={14} /> Withdrawn by Stop. Claude will not see it.
            </p>
          )}
          {rest}
          {entry.at > 0 && <SentAt at={entry.at} />}
        </div>
      );
    case "reply":
      return (
        <div class="my-2">
          <Prose text={text} />
          {rest}
        </div>
      );
    case "thinking":
    case "summary":
      return (
        <Fold
          {...entry.kind === "thinking" ? { icon: Brain, name: "Thinking" } : { icon: ScrollText, name: "Summary" }}
        >
          <Prose text={text} />
          {rest}
        </Fold>
      );
    case "output":
    case "error":
      return (
        <div class="my-2">
          {entry.kind === "error" ? <Notice>{text}</Notice> : <CodeBlock text={text} wrap />}
          {rest}
        </div>
      );
    case "notice":
    case "interruption": {
      const Icon = entry.kind === "notice" ? Info : CircleStop;
      return (
        <p class="my-1 flex gap-2 text-muted wrap-anywhere">
          <Icon size={14} class="mt-0.75" />
          {text}
        </p>
      );
    }
  }
}

function Call({ feed, call, result }: { feed: Feed; call: Entry<ToolCall>; result?: Entry<ToolResult> }): VNode {
  const isAgent = (call.name === "Agent" || call.name === "Task") && (result?.outcome ?? "done") === "done";
  const subagent = result?.agentId ?? call.callId;
  return (
    <>
      <Tool feed={feed} call={call} result={result}>
        {isAgent && <Subagent key={subagent} claudeSessionId={feed.ref.claudeSessionId} subagent={subagent} />}
      </Tool>
      {result?.decision && <p class="mb-1.5 ml-1.5 border-l-2 pl-3.5 wrap-anywhere">{result.decision}</p>}
    </>
  );
}

function Subagent(ref: { claudeSessionId: string; subagent: string }): VNode {
  const feed = useFeed(ref);
  const stretch = feed.stretch.value;
  return (
    <div role="group" aria-label="Subagent" class="flex flex-col border-l-2 pl-3">
      {Boolean(stretch?.start) && <Button class="self-start" onClick={() => feed.loadEarlier()}>Show earlier</Button>}
      <Entries feed={feed} />
      {stretch?.end === 0 && <p class="text-muted">The subagent has not said anything yet.</p>}
      <Notice>{feed.error.value}</Notice>
    </div>
  );
}
