// Edits that `git status` does not report, because their files are marked assume-unchanged or skip-worktree.

import { type Git, nulTerminated, records } from "./run.ts";
import type { Scratch } from "./scratch.ts";

/** In `ls-files -v --stage`, an entry that has either mark. */
const MARKED_ENTRY = /(?<=^|\0)[a-zS] ([^\0]*)/g;

/** Git does not look at these files, so it is asked again with an index that holds them unmarked. */
export async function editedMarkedFiles(git: Git, scratch: Scratch): Promise<string[]> {
  const index = await git.run(["ls-files", "-v", "--stage", "-z"]);
  const marked = Array.from(index.matchAll(MARKED_ENTRY), ([, entry = ""]) => entry);
  if (marked.length === 0) return [];
  return await scratch.withEmptyIndex(git.cwd, async (indexed) => {
    await indexed.run(["update-index", "-z", "--index-info"], { input: nulTerminated(marked) });
    // A sparse checkout lacks its marked files on purpose.
    return records(await indexed.run(["diff", "--numstat", "--diff-filter=MT", "--no-relative", "-z"]))
      .map((record) => record.replace(/^\S+\t\S+\t/, ""));
  });
}
