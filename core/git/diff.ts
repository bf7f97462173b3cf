// The files that differ between two trees.

import type { FileChange, FileKind } from "../../protocol/changes.ts";
import { literalPathspec } from "./pathspec.ts";
import { type Git, records } from "./run.ts";
import { NO_MODE, SUBMODULE_MODE } from "./status.ts";

/** Plumbing, so that the user's diff settings do not change the output. */
const DIFF_TREE = ["diff-tree", "-r", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };
const KINDS = new Map<string, FileKind>([["100755", "executable"], ["120000", "symlink"], [
  SUBMODULE_MODE,
  "submodule",
]]);
/** A file's `version` starts with this much of each side's object id. */
const ID_CHARS = 12;
/** With fewer files, a second git process costs more than reading them all again. */
const WORTH_REUSING_FILES = 20;

export async function diffFiles(git: Git, from: string, to: string, pathspec: string[] = []): Promise<FileChange[]> {
  if (from === to) return [];
  return parseFiles(await git.run([...DIFF_TREE, "--find-renames", "--raw", "--numstat", from, to, "--", ...pathspec]));
}

/** Like `diffFiles`, given its result for an earlier `to`. Counting lines reads each file, and most have not changed. */
export async function diffFilesAgain(
  git: Git,
  from: string,
  to: string,
  earlier: { to: string; files: FileChange[] },
): Promise<FileChange[]> {
  if (to === earlier.to) return earlier.files;
  if (earlier.files.length < WORTH_REUSING_FILES) return await diffFiles(git, from, to);
  const since = parseFiles(await git.run([...DIFF_TREE, "--no-renames", "--raw", earlier.to, to, "--"]));
  if (since.length === 0) return earlier.files;

  // A file that changed may now be one that counted as deleted, under another name.
  const touched = new Set(pathsOf(since));
  const { redone = [], kept = [] } = Object.groupBy(earlier.files, ({ path, oldPath, status }) => {
    const isTouched = touched.has(path) || (oldPath !== null && touched.has(oldPath));
    return isTouched || status === "deleted" ? "redone" : "kept";
  });
  const paths = touched.union(new Set(pathsOf(redone)));
  const pathspec = literalPathspec([...paths]);
  const files = await diffFiles(git, from, to, pathspec);
  if (!pathspec) return files;

  // And a file that was just deleted may be any of those that counted as new.
  const mayBeRenamed = files.some(({ path, status }) => status === "deleted" && touched.has(path));
  if (mayBeRenamed || !paths.isSupersetOf(new Set(pathsOf(files)))) return await diffFiles(git, from, to);
  return [...kept, ...files].sort((a, b) => a.path < b.path ? -1 : 1);
}

/** Every file's raw record comes first, and then every file's counts in the same order. */
export function parseFiles(output: string): FileChange[] {
  const files: FileChange[] = [];
  let counted = 0;
  const queue = records(output).values();
  const next = (): string => queue.next().value ?? "";
  for (const record of queue) {
    if (record.startsWith(":")) {
      const [oldMode = "", newMode = "", before = "", after = "", letters = ""] = record.slice(1).split(" ");
      const status = STATUSES[letters.charAt(0)] ?? "modified";
      const oldPath = status === "renamed" ? next() : null;
      const [oldKind, kind] = [kindOf(oldMode), kindOf(newMode)];
      const isOtherKind = kind !== null && kind !== (oldKind ?? "file");
      const version = before.slice(0, ID_CHARS) + after.slice(0, ID_CHARS) + (isOtherKind ? newMode : "");
      files.push({ path: next(), oldPath, status, version, oldKind, kind, added: 0, removed: 0, content: "text" });
      continue;
    }
    const [added, removed] = record.split("\t");
    const file = files[counted++];
    if (!file) continue;
    if (file.status === "renamed") queue.next(), queue.next();
    if (added === "-") file.content = "binary";
    else Object.assign(file, { added: Number(added) || 0, removed: Number(removed) || 0 });
  }
  return files;
}

/** Both names of a renamed file count. */
export function pathsOf(files: FileChange[]): string[] {
  return files.flatMap(({ path, oldPath }) => oldPath === null ? [path] : [oldPath, path]);
}

/** The short id of one side of a file's `version`. Undefined where that side does not exist, or was not read. */
export function objectOf(version: string, side: "old" | "new"): string | undefined {
  const id = version.slice(side === "old" ? 0 : ID_CHARS).slice(0, ID_CHARS);
  return /^[0-9a-f]{24}/.test(version) && /[^0]/.test(id) ? id : undefined;
}

function kindOf(mode: string): FileKind | null {
  return mode === NO_MODE ? null : KINDS.get(mode) ?? "file";
}
