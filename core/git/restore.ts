// Bringing a worktree's index, HEAD and files to a checkpoint.

import type { Checkpoint } from "./checkpoint.ts";
import type { FilePlan, Scope } from "./restore_plan.ts";
import { type Git, nulTerminated, records } from "./run.ts";
import { usingIndex, withIndex } from "./scratch.ts";
import { changedEntries, setEntries } from "./tree_entries.ts";
import { writeVerbatim } from "./verbatim.ts";

/** Entries that are the same in both keep their flags. The files must be in place already. */
export async function restoreIndex(git: Git, now: Checkpoint, target: Checkpoint, inScope: Scope): Promise<void> {
  // The index holds nothing beyond its tree but marks. `now.intended` lacks those whose file is gone.
  const marked = records(
    await git.run(["diff-index", "--cached", "--name-only", "--diff-filter=A", "--no-renames", "-z", now.index, "--"]),
  );
  const changes = [
    ...marked.map((path) => ({ path, to: null })),
    ...await changedEntries(git, now.index, target.index),
  ];
  await setEntries(git, changes.filter(({ path }) => inScope(path)));
  const input = nulTerminated(target.intended.filter(inScope).map((path) => `:(literal)${path}`));
  const mark = ["add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"];
  if (input) await git.attempt(mark, { input });
}

/** Moves no file. It fails if the branch has moved since `now`. */
export async function restoreHead(git: Git, now: Checkpoint, target: Checkpoint): Promise<void> {
  const reason = ["-m", "Arboretum: back to a checkpoint"];
  if (target.branch !== null && target.branch !== now.branch) {
    await git.run(["symbolic-ref", ...reason, "HEAD", target.branch]);
  } else if (target.head !== now.head || target.branch !== now.branch) {
    await git.run(["update-ref", ...reason, ...target.branch ? [] : ["--no-deref"], "HEAD", target.head, now.head]);
  }
}

/** Temporary indexes are kept in `directory` meanwhile. */
export async function restoreFiles(git: Git, directory: string, { changes, verbatim }: FilePlan): Promise<void> {
  if (changes.length > 0) {
    // To git, the worktree holds only these paths. One process deletes and writes them, even if the daemon dies.
    const tree = await withIndex(git, directory, (indexed) => setEntries(indexed, changes.filter(({ to }) => to)));
    await usingIndex(git, directory, async (indexed) => {
      await setEntries(indexed, changes.flatMap(({ path, from }) => from ? { path, to: from } : []));
      await indexed.run(["read-tree", "--reset", "-u", "--no-recurse-submodules", tree], { slow: true });
    });
  }
  await writeVerbatim(git, verbatim);
}
