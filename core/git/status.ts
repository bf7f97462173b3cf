// What is uncommitted in a work tree, and what git is in the middle of there.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Operation } from "../../protocol/worktrees.ts";
import { type Git, records } from "./run.ts";

export interface Status {
  /** Staged, unstaged, unmerged and untracked paths. */
  changed: string[];
  /** The paths that staged renames came from. */
  renamedFrom: string[];
  unmerged: string[];
  untracked: string[];
  /** Untracked directories that are repositories or worktrees of their own. */
  nested: string[];
  /** An ignored directory stands for everything in it. */
  ignored: string[];
}

/** How many fields come before the path, by the record's first character. */
const FIELDS: Record<string, number> = { "1": 8, "2": 9, "u": 10, "?": 1, "!": 1 };

const OPERATION_FILES: [string, Operation][] = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
  ["BISECT_LOG", "bisect"],
];

/** Where an operation that detaches HEAD notes the branch that it will return to. */
export const SUSPENDED_BRANCH_FILES: string[] = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];

export async function readStatus(git: Git): Promise<Status> {
  const options = ["--porcelain=v2", "-z", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"];
  return parseStatus(await git.run(["status", ...options]));
}

export function parseStatus(output: string): Status {
  const status: Status = { changed: [], renamedFrom: [], unmerged: [], untracked: [], nested: [], ignored: [] };
  const queue = records(output).values();
  for (const record of queue) {
    const kind = record.charAt(0);
    const fields = FIELDS[kind];
    if (fields === undefined) continue;
    const path = record.split(" ").slice(fields).join(" ");
    if (kind === "!") status.ignored.push(path.replace(/\/$/, ""));
    else if (path.endsWith("/")) status.nested.push(path.slice(0, -1));
    else status.changed.push(path);
    if (kind === "?") status.untracked.push(path);
    if (kind === "u") status.unmerged.push(path);
    if (kind === "2") status.renamedFrom.push(queue.next().value ?? path);
  }
  // After `git rm --cached`, a file is both deleted and untracked.
  return { ...status, changed: [...new Set(status.changed)] };
}

export function operationIn(gitDir: string): Operation | null {
  return OPERATION_FILES.find(([file]) => existsSync(join(gitDir, file)))?.[1] ?? null;
}

export function suspendedBranch(gitDir: string): string | null {
  const file = SUSPENDED_BRANCH_FILES.map((name) => join(gitDir, name)).find(existsSync);
  const name = file ? readFileSync(file, "utf8").trim().replace(/^refs\/heads\//, "") : "";
  return /^(|detached HEAD|[0-9a-f]{40,64})$/.test(name) ? null : name;
}
