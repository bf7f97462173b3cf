// Work that lies in a worktree, but that git would not commit or land. The review has to say so.

import type { Exclusion } from "../../../protocol/changes.ts";
import { nulTerminated, records } from "../../git/run.ts";
import type { Inspection } from "../worktrees.ts";

/** In `ls-files -v --stage`, an entry that is marked assume-unchanged or skip-worktree. */
const MARKED_ENTRY = /(?<=^|\0)[a-zS] ([^\0]*)/g;

export async function findExclusions(inspection: Inspection): Promise<Exclusion[]> {
  const { tracker, reading: { path: root, status } } = inspection;
  // Claude makes worktrees inside the main checkout, and those have reviews of their own.
  const worktrees = new Set(tracker.state.worktrees.values().map(({ checkout }) => checkout.path));
  const because = (reason: Exclusion["reason"], paths: string[]): Exclusion[] =>
    paths.map((path) => ({ path, reason }));
  return [
    ...because("repository", status.nested.filter((path) => !worktrees.has(`${root}/${path}`))),
    ...because("submodule", status.dirtySubmodules),
    ...because("marked", await editedMarkedFiles(inspection)),
  ];
}

/** Git does not look at these files, so it is asked again with an index that holds them unmarked. */
async function editedMarkedFiles({ git, tracker }: Inspection): Promise<string[]> {
  const index = await git.run(["ls-files", "-v", "--stage", "-z"]);
  const marked = Array.from(index.matchAll(MARKED_ENTRY), ([, entry = ""]) => entry);
  if (marked.length === 0) return [];
  return await tracker.state.scratch.withEmptyIndex(git.cwd, async (indexed) => {
    await indexed.run(["update-index", "-z", "--index-info"], { input: nulTerminated(marked) });
    // A sparse checkout lacks its marked files on purpose.
    return records(await indexed.run(["diff", "--numstat", "--diff-filter=MT", "--no-relative", "-z"]))
      .map((record) => record.replace(/^\S+\t\S+\t/, ""));
  });
}
