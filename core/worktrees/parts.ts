// What each stage of a worktree's life works with.

import type { Crew } from "./crew.ts";
import type { HookRunner } from "./hooks.ts";
import type { Repos } from "./repos.ts";
import type { Worktrees } from "./worktrees.ts";

export interface Parts {
  repos: Repos;
  worktrees: Worktrees;
  crew: Crew;
  hooks: HookRunner;
}
