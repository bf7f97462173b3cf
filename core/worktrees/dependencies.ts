// What each stage of a worktree's life works with.

import type { WorktreeSessions } from "./worktree_sessions.ts";
import type { ScriptRunner } from "../scripts/script_runner.ts";
import type { Repos } from "../repos/repos.ts";
import type { Worktrees } from "./worktrees.ts";

export interface Dependencies {
  repos: Repos;
  worktrees: Worktrees;
  worktreeSessions: WorktreeSessions;
  scripts: ScriptRunner;
}
