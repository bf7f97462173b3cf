// The usage windows on every page: in the sidebar at a desk, and in a strip on a phone. Grey until one is nearly used up.

import { TimerReset } from "lucide-preact";
import type { VNode } from "preact";
import { agentName } from "../../protocol/agents.ts";
import type { UsageWindow } from "../../protocol/usage.ts";
import { useLive } from "../client/live.ts";
import { Age } from "../ui/age.tsx";
import { ResetTime } from "./reset_time.tsx";

/** From here on, a few more turns could use the window up. */
const HIGH_PERCENT = 80;
const NAMES: Record<string, [long: string, short: string]> = {
  five_hour: ["5-hour", "5h"],
  seven_day: ["Weekly", "7d"],
};

export function SidebarUsage(): VNode | null {
  const { items } = useLive().usage.value;
  if (items.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Usage"
      class="mt-auto flex shrink-0 flex-col gap-2.5 px-2 pt-3 pb-1 text-xs text-muted"
    >
      {items.map((it) => <WindowMeter key={it.agent + it.window} reading={it} />)}
      <p>
        Updated <Age at={oldestReading(items)} />
      </p>
    </div>
  );
}

export function UsageStrip(): VNode | null {
  const { items } = useLive().usage.value;
  if (items.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Usage"
      class="flex shrink-0 items-start gap-2.5 border-b bg-surface px-3 pt-1 pb-1.5 text-xs text-muted lg:hidden"
    >
      <div class="flex min-w-0 flex-1 flex-wrap gap-x-2.5 gap-y-1 *:flex-auto">
        {items.map((it) => <WindowMeter key={it.agent + it.window} reading={it} isShort />)}
      </div>
      <Age at={oldestReading(items)} />
    </div>
  );
}

function WindowMeter({ reading, isShort }: { reading: UsageWindow; isShort?: boolean }): VNode {
  const { agent, window, usedPercent, resetsAt } = reading;
  const hasOtherAgents = useLive().usage.value.items.some((it) => it.agent !== agent);
  const name = NAMES[window]?.[isShort ? 1 : 0] ?? window.replaceAll("_", " ");
  const isHigh = usedPercent >= HIGH_PERCENT;
  const tone = usedPercent >= 100 ? "font-medium text-danger" : isHigh ? "font-medium text-ink" : "";
  return (
    <div class={`flex flex-col gap-0.5 tabular-nums lg:gap-1 ${tone}`}>
      <p class="flex items-center justify-between gap-1.5 whitespace-nowrap">
        <span>{hasOtherAgents && `${agentName(agent)} `}{name} {Math.floor(usedPercent)}%</span>
        <span class="flex items-center gap-1">
          {isShort ? <TimerReset size={12} role="img" aria-label="resets" /> : "resets "}
          <ResetTime at={resetsAt} />
        </span>
      </p>
      <div class={`flex overflow-hidden rounded-full bg-line ${isHigh ? "h-1" : "h-0.5"}`}>
        <div class="bg-current" style={{ width: `${Math.min(100, usedPercent)}%` }} />
      </div>
    </div>
  );
}

function oldestReading(windows: UsageWindow[]): number {
  return Math.min(...windows.map(({ seenAt }) => seenAt));
}
