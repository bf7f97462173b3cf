// Merges worked out in the object store, touching no work tree and no index.

import { type Git, records } from "./run.ts";

export interface Merge {
  clean: boolean;
  tree: string;
  conflicts: string[];
}

/** One process for any number of pairs of commit ids. It writes objects, so a mere look needs a scratch `git`. */
export async function mergeAll(git: Git, pairs: [string, string][]): Promise<Merge[]> {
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

/** Moves a work tree forward. Git refuses, with nothing changed, where that would touch uncommitted or ignored files. */
export async function fastForward(git: Git, commit: string): Promise<void> {
  const careful = ["--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "--no-squash"];
  await git.run(["merge", "--quiet", ...careful, commit], { slow: true });
}
