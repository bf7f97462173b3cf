// The hold on a worktree that has a stranger's code, such as a pull request from a fork.

import type { Worktree } from "../../protocol/worktrees.ts";
import type { Git } from "../git/run.ts";
import { refuse } from "./refuse.ts";

/** `action` is such as `run a script in`. */
export function refuseIfUntrusted(action: string, worktree?: Pick<Worktree, "setup" | "branch" | "path">): void {
  if (worktree?.setup !== "untrusted") return;
  const reason = "it holds code from a fork. Read its changes, and confirm on its page that you trust them";
  refuse(`${action} "${worktree.branch ?? worktree.path}"`, reason, "untrusted");
}

/** A hook may be one of the worktree's own files, by `core.hooksPath`, or may run them, as `npm install` does. */
export function withoutHooks(git: Git): Git {
  return git.configured("core.hooksPath", "/dev/null").configured("core.fsmonitor", "false");
}
