// Merges worked out in the object store, touching no work tree and no index.

import { join } from "node:path";
import { scaffoldCommit } from "./commits.ts";
import { type Git, records } from "./run.ts";

const ATTRIBUTE_FILES = ":(glob)**/.gitattributes";

export interface Merge {
  clean: boolean;
  tree: string;
  conflicts: string[];
}

/**
 * One process for any number of pairs. As in `git merge`, the order matters to merge drivers, and `.gitattributes` is
 * read from the directory that `git` runs in. It writes objects, so a mere look needs a scratch `git`.
 */
export async function mergeAll(git: Git, pairs: [ours: string, theirs: string][]): Promise<Merge[]> {
  if (pairs.length === 0) return [];
  const args = ["merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  return parseMerges(await git.run(args, { input: pairs.map((pair) => pair.join(" ") + "\n").join("") }));
}

export function parseMerges(output: string): Merge[] {
  return output.split("\0\0").slice(0, -1).map((merge) => {
    const [status, tree = "", ...paths] = records(merge + "\0");
    // A file that is in a directory's way is reported under the name that it would be moved aside to.
    const conflicts = new Set(paths.map((path) => path.replace(/~[0-9a-f]{40,64}$/, "")));
    return { clean: status === "1", tree, conflicts: [...conflicts] };
  });
}

/** The commit that a merge of `head` with all of `tips` starts from. Where there are several, they are merged first. */
export async function forkPoint(git: Git, head: string, tips: string[]): Promise<string | undefined> {
  const [first, ...others] = (await git.ask(["merge-base", "--all", head, ...tips]))?.split("\n") ?? [];
  if (!first) return;
  let commit = first;
  for (const other of others) {
    const [merge] = await mergeAll(git, [[commit, other]]);
    commit = await scaffoldCommit(git, merge!.tree, [commit, other], "Merged fork points");
  }
  return commit;
}

/** Gives `work` a git that merges by the `.gitattributes` of a commit that is checked out nowhere. */
export async function withAttributesOf<T>(git: Git, commit: string, work: (git: Git) => Promise<T>): Promise<T> {
  if (!await git.run(["diff-tree", "-r", "--name-only", commit, "HEAD", "--", ATTRIBUTE_FILES])) return await work(git);
  const GIT_DIR = await git.line(["rev-parse", "--absolute-git-dir"]);
  const directory = await Deno.makeTempDir({ prefix: "arboretum-attributes-" });
  try {
    const there = git.at(directory).with({ GIT_DIR, GIT_WORK_TREE: directory });
    const indexed = there.with({ GIT_INDEX_FILE: join(directory, ".arboretum-index") });
    await indexed.run(["read-tree", commit]);
    const input = await indexed.run(["ls-files", "-z", "--", ATTRIBUTE_FILES]);
    await indexed.run(["checkout-index", "-z", "--stdin"], { input });
    return await work(there);
  } finally {
    await Deno.remove(directory, { recursive: true });
  }
}
