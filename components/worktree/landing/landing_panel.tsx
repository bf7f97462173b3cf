// A worktree's place in the landing queue, on its page.

import type { VNode } from "preact";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { reasonOf } from "../suggested_step.ts";
import { LandingBadge } from "./landing_badge.tsx";
import { NextStep } from "./next_step.tsx";

export function LandingPanel({ worktree, version }: { worktree: Worktree; version?: string }): VNode | null {
  const { landing } = worktree;
  if (!landing) return null;
  return (
    <section
      aria-label="Landing"
      class="flex flex-wrap items-center gap-x-3 gap-y-1.5 rounded-lg border bg-surface px-3 py-1.5 *:last:grow"
    >
      <LandingBadge landing={landing} />
      {landing.reason && (
        <p class="min-w-0 grow-99 basis-56 text-sm whitespace-pre-wrap wrap-anywhere">{reasonOf(worktree)}</p>
      )}
      <NextStep landing={landing} version={version} isOnItsPage />
    </section>
  );
}
