// The search box, and the conversations that it finds.

import { History, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HistoryList, IndexProgress } from "../../protocol/history.ts";
import { useLive } from "../client/live.ts";
import { MachineScope, OfflineLine } from "../machines/machine_scope.tsx";
import { Button } from "../ui/button.tsx";
import { TextInput, VERBATIM } from "../ui/field.tsx";
import { Card } from "../ui/layout.tsx";
import { Empty, Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use_action.ts";
import { count, numeral } from "../ui/words.ts";
import { HistoryRow } from "./history_row.tsx";
import { useHistory } from "./use_history.ts";

export function HistorySearch({ q, initial }: { q: string; initial: HistoryList }): VNode {
  const [query, setQuery] = useState(q);
  const live = useLive();
  const machines = live.machines.value;
  return (
    <div class="-mt-3 flex flex-col gap-2">
      <TextInput
        {...VERBATIM}
        type="search"
        aria-label="Search conversations"
        placeholder="Anything said or run, a branch or a folder"
        maxLength={1000}
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <Results query={query} initial={initial} isAlone={machines.length === 0} />
      {machines.map(({ name, state }) => (
        <section key={name} aria-label={name} class="mt-4 flex flex-col gap-2">
          <h2 class="text-sm font-semibold">{name}</h2>
          <OfflineLine machine={name} class="rounded-lg" />
          {state === "online" && (
            <MachineScope machine={name}>
              <Results query={query} />
            </MachineScope>
          )}
        </section>
      ))}
    </div>
  );
}

/** One machine's. */
function Results({ query, initial, isAlone }: { query: string; initial?: HistoryList; isAlone?: boolean }): VNode {
  const { list, answered, error, more } = useHistory(query, initial);
  const showMore = useAction(more);
  return (
    <>
      <Notice>{error ?? list.problem}</Notice>
      <div role="status" class="flex min-h-6 items-center gap-3 text-xs text-muted tabular-nums">
        {list.indexing
          ? <Progress {...list.indexing} />
          : (list.total > 0 || !isAlone) && count(list.total, "conversation")}
      </div>
      {list.items.length > 0
        ? (
          <Card>
            {list.items.map((item) => <HistoryRow key={item.claudeSessionId} item={item} query={answered} />)}
          </Card>
        )
        : !list.indexing && isAlone && <Nothing query={answered.trim()} />}
      {list.next && <Button class="mt-2 self-center" busy={showMore.busy} onClick={showMore.run}>Show older</Button>}
    </>
  );
}

function Progress({ done, total }: IndexProgress): VNode {
  return (
    <>
      <progress
        class="h-1.5 w-24 overflow-hidden rounded-full bg-line [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
        aria-label="Reading transcripts"
        value={done}
        max={total || 1}
      />
      {total > 0 ? `Reading ${numeral(done)} of ${count(total, "transcript")}` : "Looking for transcripts"}
    </>
  );
}

function Nothing({ query }: { query: string }): VNode {
  if (query) {
    const hint = `No conversation has “${query}”. Try fewer words.`;
    return <Empty icon={SearchX} title="Nothing found" hint={hint} />;
  }
  const hint = "Start a task here, or run claude in any terminal. Each conversation is listed from its first prompt.";
  return <Empty icon={History} title="No conversations yet" hint={hint} />;
}
