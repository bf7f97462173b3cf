// A session's standing as an icon and a word.

import {
  BellRing,
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  Gauge,
  LoaderCircle,
  type LucideIcon,
  MessageSquareWarning,
  RefreshCw,
  Snowflake,
  SquareTerminal,
  Unplug,
} from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { type Standing, standingOf } from "../../protocol/standing.ts";

const MARKS: Record<Standing, [word: string, icon: LucideIcon, colour: string]> = {
  starting: ["Starting", CircleDashed, "text-muted"],
  working: ["Working", LoaderCircle, "text-accent"],
  retrying: ["Retrying", RefreshCw, "text-danger"],
  waiting: ["Needs you", BellRing, "text-attention"],
  finished: ["Finished", CircleCheck, "text-accent"],
  error: ["Error", CircleX, "text-danger"],
  limit: ["Limit reached", Gauge, "text-danger"],
  stuck: ["Not sent", MessageSquareWarning, "text-danger"],
  paused: ["Paused", CirclePause, "text-attention"],
  idle: ["Idle", Circle, "text-muted"],
  running: ["Running", SquareTerminal, "text-muted"],
  unknown: ["Unknown", CircleQuestionMark, "text-muted"],
  unresponsive: ["Unresponsive", Snowflake, "text-danger"],
  cutShort: ["Cut short", Unplug, "text-danger"],
  crashed: ["Crashed", CircleX, "text-danger"],
  ended: ["Ended", CircleSlash, "text-muted"],
};

export function StandingMark({ session, class: extra = "" }: { session: SessionSummary; class?: string }): VNode {
  const standing = standingOf(session);
  const [word, Icon, colour] = MARKS[standing];
  return (
    <span class={`inline-flex shrink-0 items-center gap-1.5 text-xs font-medium ${colour} ${extra}`}>
      <Icon size={14} class={standing === "working" ? "animate-spin [animation-duration:2s]" : ""} />
      {word}
    </span>
  );
}
