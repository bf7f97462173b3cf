// Committing a worktree's work.

import { cp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Committed } from "../../protocol/changes.ts";
import { encode } from "../git/encoding.ts";
import { withHooks } from "../git/hooks.ts";
import { resolveCommit } from "../git/refs.ts";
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
  const [pathsFile, messageFile] = [join(gitDir, "arboretum-commit-paths"), join(gitDir, "arboretum-commit-message")];
  const hasIndex = await isReachable(index);
  // Git compares the index's time with each file's, to tell whether the file may have changed unnoticed.
  if (hasIndex) await cp(index, saved, { preserveTimestamps: true });
  try {
    // Git finishes its step even if the daemon dies. So it works in the real index, which must agree with the commit,
    // and reads files, where a pipe could be left empty.
    const paths = nulTerminated([".", ...status.nested.map((path) => `:(literal,exclude)${path}`)]);
    await Promise.all([writeFile(pathsFile, encode(paths)), writeFile(messageFile, encode(message))]);
    await git.run(["add", "--all", `--pathspec-from-file=${pathsFile}`, "--pathspec-file-nul"], { slow: true });
    await git.run(["commit", "--quiet", "--cleanup=whitespace", `--file=${messageFile}`], { slow: true });
  } catch (error) {
    const hasMoved = (await resolveCommit(git, "HEAD") ?? head) !== head;
    // So that what the user had staged is as it was when a hook fails.
    if (!hasMoved) await (hasIndex ? rename(saved, index) : rm(index, { force: true }));
    // The git of a daemon that died may have got there first.
    if (!hasMoved || await git.ask(["diff-index", "--cached", "--quiet", "HEAD"]) === undefined) throw error;
  } finally {
    await Promise.all([saved, pathsFile, messageFile].map((file) => rm(file, { force: true })));
  }
  return { commit: await git.line(["rev-parse", "HEAD"]), ...warning && { warning } };
}
