// The one step that a task's page puts forward. Only that step's button is drawn as the primary one.

import { conflictsWithBase, hasLandableWork, isWhollyLanded } from "../../protocol/to_review.ts";
import type { Worktree } from "../../protocol/worktrees.ts";

/** `landing` is whatever the landing's panel offers. */
export type SuggestedStep = "setup" | "resolve" | "fix" | "landing" | "commit" | "update" | "push" | "land" | "remove";

/** Undefined while an agent has the next step, or an open pull request does. */
export function suggestedStep(worktree: Worktree): SuggestedStep | undefined {
  const { setup, landing, operation, check, incoming, changedFiles, pullRequest, main, branch, base, behind } =
    worktree;
  if (landing?.state === "fixing") return;
  // No agent can be asked for anything before this.
  if (setup === "failed" || setup === "unapproved") return landing?.cause === "setup" ? "landing" : "setup";
  if (conflictsWithBase(worktree) || (operation && operation !== "bisect")) return "resolve";
  if (isWhollyLanded(worktree) && !main && !landing && !incoming) return "remove";
  if (check?.state === "failed") return "fix";
  if (landing) return "landing";
  if (incoming) return changedFiles > 0 ? "commit" : "update";
  if (pullRequest?.state === "open") return;
  if (branch === base && changedFiles === 0 && hasLandableWork(worktree)) return behind > 0 ? "update" : "push";
  if (hasLandableWork(worktree)) return "land";
  return setup === "offered" ? "setup" : undefined;
}

export function variantFor(worktree: Worktree | undefined, step: SuggestedStep): "primary" | "secondary" {
  return worktree && suggestedStep(worktree) === step ? "primary" : "secondary";
}

/** A landing that stopped at a conflict says so when that conflict is gone. */
export function reasonOf(worktree: Worktree): string | null | undefined {
  const { landing, operation } = worktree;
  const isOver = landing?.cause === "conflict" && landing.state !== "fixing" && !operation &&
    !conflictsWithBase(worktree);
  return isOver ? `It no longer conflicts with ${landing.target}` : landing?.reason;
}
