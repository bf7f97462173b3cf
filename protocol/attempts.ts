// Several attempts at one prompt.

import type { Worktree } from "./worktrees.ts";

export const MAX_ATTEMPTS: number = 8;

/** The other attempts at its prompt that are still there. */
export function rivalsOf({ id, attempt }: Worktree, all: Worktree[]): Worktree[] {
  return attempt ? all.filter((it) => it.id !== id && it.attempt?.group === attempt.group) : [];
}
