// The difference between two trees: its files, and one file's lines.

import { Buffer } from "node:buffer";
import type { DiffLine, FileChange } from "../../protocol/changes.ts";
import { type Git, records } from "./run.ts";

/** Plumbing, so that the user's diff settings do not change the output. */
const DIFF_TREE = ["diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
/** A file's patch is held whole for each page of it, so one with a few huge lines is cut off here. */
const MAX_PATCH_BYTES = 16 * 1024 * 1024;
const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

export async function diffFiles(git: Git, from: string, to: string): Promise<FileChange[]> {
  return from === to ? [] : parseFiles(await git.run([...DIFF_TREE, "-z", "--raw", "--numstat", from, to, "--"]));
}

/** Every file's raw record comes first, and then every file's counts in the same order. */
export function parseFiles(output: string): FileChange[] {
  const files: FileChange[] = [];
  let counted = 0;
  const queue = records(output).values();
  const next = (): string => queue.next().value ?? "";
  for (const record of queue) {
    if (record.startsWith(":")) {
      const [, , before = "", after = "", letters = ""] = record.split(" ");
      const status = STATUSES[letters.charAt(0)] ?? "modified";
      const oldPath = status === "renamed" ? next() : null;
      const version = before.slice(0, 12) + after.slice(0, 12);
      files.push({ path: next(), oldPath, status, version, added: 0, removed: 0, content: "text" });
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

export async function diffLines(git: Git, from: string, to: string, file: FileChange): Promise<DiffLine[]> {
  // A path also matches what lies under it, where a file became a directory.
  const only = pathsOf([file]).flatMap((path) => [`:(literal)${path}`, `:(literal,exclude)${path}/`]);
  const args = [...DIFF_TREE, "--patch", "--unified=3", from, to, "--", ...only];
  const patch = await git.run(args, { maxBytes: MAX_PATCH_BYTES });
  if (Buffer.byteLength(patch) <= MAX_PATCH_BYTES) return parsePatch(patch);
  const note: DiffLine = { kind: "note", old: null, new: null, text: "The rest of this file is too large to show" };
  return [...parsePatch(patch.slice(0, MAX_PATCH_BYTES)), note];
}

export function parsePatch(patch: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of patch.split("\n").slice(0, -1)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/s.exec(line);
    const text = line.slice(1).replace(/\r$/, "");
    if (hunk) {
      at = { old: Number(hunk[1]), new: Number(hunk[2]) };
      lines.push({ kind: "hunk", old: null, new: null, text: hunk[3] ?? "" });
    } else if (!at || line.startsWith("diff ")) at = undefined;
    else if (line.startsWith("+")) lines.push({ kind: "added", old: null, new: at.new++, text });
    else if (line.startsWith("-")) lines.push({ kind: "removed", old: at.old++, new: null, text });
    else if (line.startsWith("\\")) lines.push({ kind: "note", old: null, new: null, text: text.trim() });
    else lines.push({ kind: "context", old: at.old++, new: at.new++, text });
  }
  return lines;
}
