// Committing a worktree's work.

import { cp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Committed } from "../../protocol/changes.ts";
import { withHooks } from "../git/hooks.ts";
import { nulTerminated } from "../git/run.ts";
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
  const { tracker, worktree, reading: { head, status, operation, gitDir } } = inspection;
  const action = `commit in ${labelOf(worktree)}`;
  if (status.unmerged.length > 0) {
    const advice = "Fix them and `git add` those files, or ask the agent to";
    refuse(action, `conflicts are unresolved in ${someOf(status.unmerged)}. ${advice}`);
  }
  if (operation && operation !== "merge") refuse(action, `a ${operation} is in progress`);
  if (!operation && status.changed.length === 0) refuse(action, "nothing has changed");

  const { git, warning } = await withHooks(inspection.git, tracker.record.path);
  const [index, saved] = [join(gitDir, "index"), join(gitDir, "arboretum-commit-index")];
  const hasIndex = await isReachable(index);
  // Git compares the index's time with each file's, to tell whether the file may have changed unnoticed.
  if (hasIndex) await cp(index, saved, { preserveTimestamps: true });
  try {
    // In the real index, because git finishes the commit even if the daemon dies, and the two must then agree.
    const input = nulTerminated([".", ...status.nested.map((path) => `:(literal,exclude)${path}`)]);
    await git.run(["add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"], { input, slow: true });
    await git.run(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { input: message, slow: true });
  } catch (error) {
    const hasMoved = (await git.ask(["rev-parse", "--verify", "HEAD"]) ?? head) !== head;
    // So that what the user had staged is as it was when a hook fails.
    if (!hasMoved) await (hasIndex ? rename(saved, index) : rm(index, { force: true }));
    // The git of a daemon that died may have got there first.
    if (!hasMoved || await git.ask(["diff-index", "--cached", "--quiet", "HEAD"]) === undefined) throw error;
  } finally {
    await rm(saved, { force: true });
  }
  return { commit: await git.line(["rev-parse", "HEAD"]), ...warning && { warning } };
}
