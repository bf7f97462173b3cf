// What git is in the middle of in a work tree.
//
// Git has no command that reports a rebase, a bisect or a series of picks, and keeps those in files under every ref
// format. Anything that is a ref has to be asked for: in a reftable repository it is no file.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Operation } from "../../protocol/worktrees.ts";
import { firstReachable, isReachable } from "../platform/paths.ts";
import type { Git } from "./run.ts";

const REFS: [string, Operation][] = [
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
];

/** Where an operation that detaches HEAD notes the branch that it will return to. */
export const SUSPENDED_BRANCH_FILES: string[] = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];

export async function operationIn(git: Git, gitDir: string): Promise<Operation | null> {
  const has = (name: string): Promise<boolean> => isReachable(join(gitDir, name));
  if (await has("rebase-merge") || await has("rebase-apply")) return "rebase";

  const input = REFS.map(([ref]) => `${ref}\n`).join("");
  const types = (await git.run(["cat-file", "--batch-check=%(objecttype)"], { input })).split("\n");
  const stopped = REFS.find((_, index) => types[index] === "commit");
  if (stopped) return stopped[1];

  // Between two commits of a series, only the list of what remains shows it.
  const remaining = await readFile(join(gitDir, "sequencer/todo"), "utf8").catch(() => "");
  if (remaining) return remaining.startsWith("revert") ? "revert" : "cherry-pick";
  return await has("BISECT_LOG") ? "bisect" : null;
}

export async function suspendedBranch(gitDir: string): Promise<string | null> {
  const file = await firstReachable(SUSPENDED_BRANCH_FILES.map((name) => join(gitDir, name)));
  const name = file ? (await readFile(file, "utf8")).trim().replace(/^refs\/heads\//, "") : "";
  return /^(|detached HEAD|[0-9a-f]{40,64})$/.test(name) ? null : name;
}
