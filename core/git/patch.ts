// The lines that differ between two versions of a file.

import { Buffer } from "node:buffer";
import type { DiffLine, FileChange } from "../../protocol/changes.ts";
import { objectOf } from "./diff.ts";
import type { Git } from "./run.ts";

/** Each of these overrides a setting or an attribute that would change the output. */
const DIFF_BLOBS = [
  ...["diff", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"],
  ...["--diff-algorithm=myers", "--indent-heuristic", "--inter-hunk-context=0"],
];
/** A file's patch is held whole for each page of it, so one with a few huge lines is cut off here. */
export const MAX_PATCH_BYTES = 16 * 1024 * 1024;

interface PatchOptions {
  contextLines?: number;
  ignoreWhitespace?: boolean;
}

/** `git` must be a scratch one, since an empty file is written to stand for a missing side. */
export async function diffLines(git: Git, file: FileChange, options: PatchOptions = {}): Promise<DiffLine[]> {
  const { version, oldKind, kind } = file;
  const write = (input: string): Promise<string> => git.line(["hash-object", "-w", "--stdin"], { input });
  const blobOf = (id: string | undefined, isSubmodule: boolean): Promise<string> | string =>
    !id ? write("") : isSubmodule ? write(`Subproject commit ${id}\n`) : id;
  const from = await blobOf(objectOf(version, "old"), oldKind === "submodule");
  const to = await blobOf(objectOf(version, "new"), kind === "submodule");
  return await diffBlobs(git, from, to, options);
}

export async function diffBlobs(git: Git, from: string, to: string, options: PatchOptions): Promise<DiffLine[]> {
  const { contextLines = 3, ignoreWhitespace } = options;
  const flags = [`--unified=${contextLines}`, ...ignoreWhitespace ? ["--ignore-all-space"] : []];
  const args = [...DIFF_BLOBS, ...flags, `${from}^{blob}`, `${to}^{blob}`, "--"];
  const patch = await git.run(args, { maxBytes: MAX_PATCH_BYTES });
  if (Buffer.byteLength(patch) <= MAX_PATCH_BYTES) return parsePatch(patch);
  const note: DiffLine = { kind: "note", old: null, new: null, text: "The rest of this file is too large to show" };
  return [...parsePatch(patch.slice(0, MAX_PATCH_BYTES)), note];
}

/** Undefined if it is missing, or too large to be read whole. */
export async function readBlob(git: Git, blob: string): Promise<string | undefined> {
  const content = await git.run(["cat-file", "blob", blob], { maxBytes: MAX_PATCH_BYTES }).catch(() => undefined);
  return content !== undefined && Buffer.byteLength(content) <= MAX_PATCH_BYTES ? content : undefined;
}

/** `line` has lost its line feed. */
export function contentOf(line: string): Pick<DiffLine, "text" | "crlf"> {
  return line.endsWith("\r") ? { text: line.slice(0, -1), crlf: true } : { text: line };
}

export function parsePatch(patch: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of patch.split("\n").slice(0, -1)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/s.exec(line);
    const content = contentOf(line.slice(1));
    if (hunk) {
      at = { old: Number(hunk[1]), new: Number(hunk[2]) };
      lines.push({ kind: "hunk", old: null, new: null, text: hunk[3] ?? "" });
    } else if (!at) continue;
    else if (line.startsWith("+")) lines.push({ kind: "added", old: null, new: at.new++, ...content });
    else if (line.startsWith("-")) lines.push({ kind: "removed", old: at.old++, new: null, ...content });
    else if (line.startsWith("\\")) lines.push({ kind: "note", old: null, new: null, text: content.text.trim() });
    else lines.push({ kind: "context", old: at.old++, new: at.new++, ...content });
  }
  return lines;
}

/**
 * Where line `number` of the old file is in the new one, given the lines that differ with at least one line of context.
 * A line that was rewritten or deleted is `changed`, and its number is that of what took its place.
 */
export function followLine(diff: DiffLine[], number: number): { line: number; changed: boolean } {
  const index = diff.findLastIndex(({ old }) => old !== null && old <= number);
  const found = diff[index];
  if (!found) return { line: number, changed: false };
  if (found.new !== null) return { line: found.new + number - found.old!, changed: false };

  // Git has no word for a move: the line is removed in one place and added in another.
  const [removed, added] = ["removed", "added"].map((kind) =>
    diff.filter((line) => line.kind === kind && line.text === found.text)
  );
  if (removed?.length === 1 && added?.length === 1) return { line: added[0]!.new!, changed: false };

  const before = diff.findLastIndex(({ kind }, at) => at < index && kind !== "removed");
  const following = diff.slice(index).filter(({ kind }) => kind !== "removed" && kind !== "note");
  const replacing = following.slice(0, following.concat(found).findIndex(({ kind }) => kind !== "added"));
  const line = replacing[index - before - 1] ?? replacing.at(-1) ?? following[0] ?? diff[before];
  return { line: line?.new ?? 1, changed: true };
}

/** Like `followLine`, for the lines from `first` to `last`. A line that was put between them is a change too. */
export function followRange(
  diff: DiffLine[],
  first: number,
  last: number,
): { line: number; endLine: number; changed: boolean } {
  const [start, end] = [followLine(diff, first), followLine(diff, last)];
  const lostLine = diff.some(({ kind, old }) => kind === "removed" && old! > first && old! < last);
  const changed = start.changed || end.changed || lostLine || end.line - start.line !== last - first;
  return { line: start.line, endLine: end.line, changed };
}
