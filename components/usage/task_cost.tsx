// What a task has cost. It shows only for work that was paid for by API key.

import type { VNode } from "preact";
import { useLive } from "../client/live.ts";

export function TaskCost({ worktreeId, before = "" }: { worktreeId: string | null; before?: string }): VNode | null {
  const usd = useLive().usage.value.costs[worktreeId ?? ""];
  if (!usd) return null;
  return (
    <span class="shrink-0 tabular-nums" title="What this task has cost, by the agent's own estimate">
      {before}
      {usd < 0.01 ? "<$0.01" : `$${usd.toFixed(2)}`}
    </span>
  );
}
