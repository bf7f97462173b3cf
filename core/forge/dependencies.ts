// What the actions on a pull request work with.

import type { WorktreeServices } from "../worktrees/mod.ts";
import type { PullRequests } from "./pull_requests.ts";

export interface ForgeServices extends WorktreeServices {
  pullRequests: PullRequests;
}
