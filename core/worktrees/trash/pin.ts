// Keeps `git gc` from deleting what a trashed worktree needs.

import { scaffoldCommit } from "../../git/commits.ts";
import { type Git, nulTerminated, records } from "../../git/run.ts";
import { withIndex } from "../../git/scratch.ts";

const OPERATION_HEADS = [
  "ORIG_HEAD",
  "MERGE_HEAD",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  "REBASE_HEAD",
  "MERGE_AUTOSTASH",
];
const PER_WORKTREE_REFS = ["refs/worktree", "refs/bisect", "refs/rewritten"];
const AUTOSTASH_FILES = ["rebase-merge/autostash", "rebase-apply/autostash"];

/**
 * Points `ref` at a commit whose tree holds every blob of the index, and whose parents are HEAD, wherever HEAD has been,
 * the worktree's own refs, and the commits of an operation in progress.
 * `git` uses the worktree's HEAD and index.
 */
export async function pin(git: Git, adminDir: string, ref: string): Promise<void> {
  // A corrupt index holds nothing that git could get back.
  const staged = await git.ask(["ls-files", "--stage", "-z"]) ?? "";
  // A tree cannot hold an unresolved conflict, so each stage of the index becomes a folder.
  const entries = records(staged).map((it) => it.replace(/ (\d)\t/, " 0\t$1/"));
  const fill = (indexed: Git): Promise<string> =>
    indexed.run(["update-index", "-z", "--index-info"], { input: nulTerminated(entries) });
  const tree = await withIndex(git, adminDir, fill);

  const visited = await git.ask(["rev-list", "--walk-reflogs", "--max-count=500", "HEAD", "--"]) ?? "";
  const stashed = await Promise.all(
    AUTOSTASH_FILES.map((it) => Deno.readTextFile(`${adminDir}/${it}`).catch(() => "")),
  );
  const ownRefs = await git.ask(["for-each-ref", "--format=%(objectname)", ...PER_WORKTREE_REFS]) ?? "";
  const wanted = [
    "HEAD",
    ...OPERATION_HEADS,
    ...[visited, ownRefs, ...stashed].flatMap((text) => text.match(/\w+/g) ?? []),
  ];
  const parents = await git.line(["rev-list", "--no-walk=unsorted", "--ignore-missing", ...new Set(wanted), "--"]);
  const commit = await scaffoldCommit(git, tree, parents.match(/\w+/g) ?? [], "A worktree in Arboretum's trash");
  await git.run(["update-ref", ref, commit]);
}
