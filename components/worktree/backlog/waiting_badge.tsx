// What a task in the backlog waits for.

import { CircleAlert, Hourglass } from "lucide-preact";
import type { VNode } from "preact";
import { branchName } from "../../../protocol/standing.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useLive } from "../../client/live.ts";
import { Badge } from "../../ui/badge.tsx";

export function WaitingBadge({ worktree: { waiting } }: { worktree: Worktree }): VNode | null {
  const after = useLive().worktree(waiting?.after ?? null);
  if (!waiting) return null;
  if (waiting.problem) return <Badge tone="attention" icon={CircleAlert}>Cannot start</Badge>;
  return <Badge icon={Hourglass}>{after ? `After ${branchName(after)}` : "Waits for a slot"}</Badge>;
}
