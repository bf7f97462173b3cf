// Where a task stands in the landing queue, in a word.

import {
  CircleSlash,
  CircleX,
  Eye,
  GitMerge,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  Pause,
  Sparkles,
  Wrench,
} from "lucide-preact";
import type { VNode } from "preact";
import { useLive } from "../../client/live.ts";
import { useAgentName } from "../../client/use_agents.ts";
import type { LandingState, QueuedLanding } from "../../../protocol/landings.ts";
import { conflictsWithBase } from "../../../protocol/to_review.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";

type Look = [label: string, icon: LucideIcon, tone: Tone];

const BADGES: Record<LandingState, Look> = {
  waiting: ["Waiting to land", Hourglass, "neutral"],
  updating: ["Updating to land", LoaderCircle, "neutral"],
  checking: ["Checking to land", LoaderCircle, "neutral"],
  fixing: ["Back with", Sparkles, "neutral"],
  needs_review: ["Review to land", Eye, "attention"],
  landed: ["Landed", GitMerge, "accent"],
  failed: ["Did not land", CircleX, "danger"],
  cancelled: ["Cancelled", CircleSlash, "neutral"],
};
const PAUSED: Look = ["Landing paused", Pause, "attention"];

export function LandingBadge({ landing: { worktreeId, state, cause, needsUser } }: { landing: QueuedLanding }): VNode {
  const agent = useAgentName(worktreeId);
  const worktree = useLive().worktree(worktreeId);
  const hasConflict = worktree && conflictsWithBase(worktree);
  const isStillRed = cause === "check" && worktree?.check?.state === "failed";
  const [label, icon, tone] = state === "waiting" && needsUser ? PAUSED : BADGES[state];
  // A task that has stepped aside is named after its next step.
  const step = state === "needs_review" &&
    (hasConflict ? "Resolve" : isStillRed ? "Fix" : cause === "setup" && "Set up");
  if (step) return <Badge tone={tone} icon={Wrench}>{step} to land</Badge>;
  return <Badge tone={tone} icon={icon}>{state === "fixing" ? `${label} ${agent}` : label}</Badge>;
}
