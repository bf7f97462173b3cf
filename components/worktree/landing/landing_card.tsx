// The body of a landing's card in Needs you: why it stopped, what is new since the user saw it, and the next step.

import type { VNode } from "preact";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { InlineDiff, useBriefChanges } from "../changes/inline_diff.tsx";
import { CheckDetails, useCheckReport } from "../checks/check_details.tsx";
import { reasonOf } from "../suggested_step.ts";
import { NextStep } from "./next_step.tsx";

export function LandingCard({ worktree }: { worktree: Worktree }): VNode | null {
  const { id, landing } = worktree;
  // Joining the queue marked the work as reviewed. What it has taken in from its base is not shown.
  const changes = useBriefChanges(id, { scope: "unreviewed" }, { files: 8, changedLines: 40 });
  if (!landing) return null;
  return (
    <>
      <p class="line-clamp-6 text-sm whitespace-pre-wrap wrap-anywhere">{reasonOf(worktree)}</p>
      {(landing.cause === "check" || landing.cause === "script") && <Check worktree={worktree} />}
      <InlineDiff changes={changes} />
      <NextStep landing={landing} version={changes.data?.version} />
    </>
  );
}

function Check({ worktree }: { worktree: Worktree }): VNode {
  return <CheckDetails worktree={worktree} report={useCheckReport(worktree.id)} />;
}
