// How a worktree's check stands, in a word.

import { CircleCheck, CircleX, History, Hourglass, LoaderCircle, type LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import type { CheckState } from "../../../protocol/checks.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";

const BADGES: Record<CheckState, [label: string, icon: LucideIcon, tone: Tone]> = {
  queued: ["Check queued", Hourglass, "neutral"],
  running: ["Check running", LoaderCircle, "neutral"],
  passed: ["Check passed", CircleCheck, "accent"],
  failed: ["Check failed", CircleX, "danger"],
  stale: ["Check stale", History, "neutral"],
};

export function CheckBadge({ check }: Pick<Worktree, "check">): VNode | null {
  if (!check) return null;
  const [label, icon, tone] = BADGES[check.state];
  return <Badge tone={tone} icon={icon}>{label}</Badge>;
}
