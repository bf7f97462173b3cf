// Committing a worktree's work.

import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Committed } from "../../protocol/changes.ts";
import { withHooks } from "../git/hooks.ts";
import { type Git, nulTerminated } from "../git/run.ts";
import { isReachable } from "../platform/paths.ts";
import type { Dependencies } from "./dependencies.ts";
import { someOf } from "./names.ts";
import { refuse } from "./refuse.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

export function commit({ worktrees }: Dependencies, id: string, message: string): Promise<Committed> {
  return worktrees.act(id, "being committed", (inspection) => commitAll(inspection, message));
}

/** Commits everything that is uncommitted, but for repositories that lie inside the worktree. */
export async function commitAll(inspection: Inspection, message: string): Promise<Committed> {
  const { tracker, worktree, reading: { status, operation, gitDir } } = inspection;
  const action = `commit in ${labelOf(worktree)}`;
  if (status.unmerged.length > 0) {
    const advice = "Fix them and `git add` those files, or ask the agent to";
    refuse(action, `conflicts are unresolved in ${someOf(status.unmerged)}. ${advice}`);
  }
  if (operation && operation !== "merge") refuse(action, `a ${operation} is in progress`);
  if (!operation && status.changed.length === 0) refuse(action, "nothing has changed");

  const { git, warning } = await withHooks(inspection.git, tracker.record.path);
  await withCopyOfIndex(git, gitDir, async (staging) => {
    const input = nulTerminated([".", ...status.nested.map((path) => `:(literal,exclude)${path}`)]);
    await staging.run(["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], { input, slow: true });
    await staging.run(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { input: message, slow: true });
  });
  await git.run(["reset", "--quiet", "--", "."], { slow: true });
  return { commit: await git.line(["rev-parse", "HEAD"]), ...warning && { warning } };
}

/** So that what the user has staged is still as it was if a hook fails. */
async function withCopyOfIndex(git: Git, gitDir: string, work: (git: Git) => Promise<void>): Promise<void> {
  const [index, copy] = [join(gitDir, "index"), join(gitDir, "arboretum-commit-index")];
  try {
    // Git compares the index's time with each file's, to tell whether the file may have changed unnoticed.
    if (await isReachable(index)) await cp(index, copy, { preserveTimestamps: true });
    await work(git.with({ GIT_INDEX_FILE: copy }));
  } finally {
    await rm(copy, { force: true });
  }
}
