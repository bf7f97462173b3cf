// Can it land? What a worktree holds, and what is in its way.

import { ArrowDown, ArrowUp, GitMerge, Hourglass, Lock, TriangleAlert, Wrench } from "lucide-preact";
import type { VNode } from "preact";
import { branchName } from "../../protocol/standing.ts";
import { hasLandableWork, isWhollyLanded } from "../../protocol/to_review.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useLive } from "../client/live.ts";
import { Badge } from "../ui/badge.tsx";
import { LineCounts } from "../ui/line_counts.tsx";
import { TaskCost } from "../usage/task_cost.tsx";
import { count } from "../ui/words.ts";
import { PullRequestBadges } from "../worktree/pull_request/badges.tsx";
import { WaitingBadge } from "../worktree/backlog/waiting_badge.tsx";
import { CheckBadge } from "../worktree/checks/check_badge.tsx";
import { LandingBadge } from "../worktree/landing/landing_badge.tsx";

const SETUP = {
  untrusted: ["Do you trust this fork?", "attention"],
  unapproved: ["Setup needs approval", "attention"],
  running: ["Setting up", "neutral"],
  offered: ["May need setup", "neutral"],
  failed: ["Setup failed", "danger"],
} as const;

export function SetupBadge({ setup }: Pick<Worktree, "setup">): VNode | null {
  return setup && <Badge tone={SETUP[setup][1]} icon={Wrench}>{SETUP[setup][0]}</Badge>;
}

export function WorktreeFacts({ worktree }: { worktree: Worktree }): VNode {
  const { changedFiles, added, removed, ahead, behind, landed, operation, setup, base, problem, locked } = worktree;
  const { incoming, excluded, check } = worktree;
  // A task with no work yet shares its base's result, and would look finished.
  const passedAsBase = check?.state === "passed" && !worktree.main && !hasLandableWork(worktree);
  return (
    <span class="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted tabular-nums empty:hidden">
      {problem && <Badge tone="danger" icon={TriangleAlert} title={problem}>{problem}</Badge>}
      {locked !== undefined && <Badge icon={Lock} title={locked}>Locked</Badge>}
      <SetupBadge setup={setup} />
      <WaitingBadge worktree={worktree} />
      {worktree.landing
        ? <LandingBadge landing={worktree.landing} />
        : !isWhollyLanded(worktree) && !worktree.waiting && !passedAsBase && <CheckBadge check={check} />}
      {operation && <Badge tone="danger" icon={Hourglass}>In a {operation}</Badge>}
      {isWhollyLanded(worktree) && <Badge tone="accent" icon={GitMerge}>Landed</Badge>}
      <PullRequestBadges pullRequest={worktree.pullRequest} />
      {excluded && !worktree.main && <Badge icon={TriangleAlert}>{count(excluded, "path")} left out</Badge>}
      {incoming && <Badge icon={ArrowDown}>{count(incoming.commits, "new commit")} on {incoming.from}</Badge>}
      {changedFiles > 0 && <span>{count(changedFiles, "file")} uncommitted</span>}
      <TaskCost worktreeId={worktree.id} />
      <LineCounts added={added} removed={removed} />
      {!landed && ahead > 0 && (
        <span class="flex items-center" title={`${count(ahead, "commit")} ahead of ${base}`}>
          <ArrowUp size={12} />
          {ahead} ahead
        </span>
      )}
      {!landed && behind > 0 && (
        <span class="flex items-center" title={`${count(behind, "commit")} behind ${base}`}>
          <ArrowDown size={12} />
          {behind} behind
        </span>
      )}
    </span>
  );
}

export function ConflictLine({ worktree: { conflicts, base } }: { worktree: Worktree }): VNode | null {
  const live = useLive();
  if (conflicts.length === 0) return null;
  const each = conflicts.map(({ worktreeId, files, ref = base }) => {
    const other = live.worktree(worktreeId);
    return `${other ? branchName(other) : ref} in ${files.join(", ")}`;
  });
  return (
    <span class="flex w-full gap-1.5 text-xs text-danger">
      <TriangleAlert size={12} class="mt-0.5" />
      <span class="line-clamp-2 wrap-anywhere">Conflicts with {each.join("; ")}</span>
    </span>
  );
}
