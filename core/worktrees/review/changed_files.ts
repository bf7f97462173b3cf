// The files that a worktree's work changes, and the version that stands for all of them.

import { createHash } from "node:crypto";
import type { FileChange } from "../../../protocol/changes.ts";
import type { Snapshot } from "../../git/snapshot.ts";
import type { Reading } from "../../repos/reading.ts";
import { refuse } from "../refuse.ts";

/** Reading a larger diff whole, for each page of it, would take too much memory. */
const MAX_FILE_LINES = 500_000;

const listed = new WeakMap<Reading, FileChange[]>();

/** All of the work. */
export function filesOf(reading: Reading): FileChange[] {
  const files = listed.get(reading) ?? withUnread(reading.files, reading.snapshot.leftOut, reading);
  listed.set(reading, files);
  return files;
}

/** A diff's files as the review lists them, with those that were `leftOut` of its newer side. */
export function withUnread(files: FileChange[], leftOut: Snapshot["leftOut"], { status }: Reading): FileChange[] {
  const read = files.filter(({ path }) => !leftOut.has(path))
    .map((file): FileChange => file.added + file.removed > MAX_FILE_LINES ? { ...file, content: "unread" } : file);
  if (leftOut.size === 0) return read;
  // What is staged or committed under such a name tells whether the file is new, and what it was renamed from.
  const [known, untracked] = [new Map(files.map((file) => [file.path, file])), new Set(status.untracked)];
  const unread = Array.from(leftOut, ([path, stamp]): FileChange => {
    const { oldPath = null, status = untracked.has(path) ? "added" : "modified" } = known.get(path) ?? {};
    return {
      ...{ path, oldPath, status: status === "deleted" ? "modified" : status, version: `unread-${stamp}` },
      ...{ oldKind: status === "added" ? null : "file", kind: "file", added: 0, removed: 0, content: "unread" },
    };
  });
  return [...read, ...unread];
}

/** Made from the files alone, so neither a commit nor a merge that leaves them as they are changes it. */
export function versionOf(reading: Reading): string {
  const files = filesOf(reading).map(({ path, oldPath, version }) => `${path}\0${oldPath ?? ""}\0${version}`);
  return createHash("sha256").update(files.sort().join("\0")).digest("hex").slice(0, 32);
}

export function refuseIfChanged(action: string, reading: Reading, seenVersion: string): void {
  if (versionOf(reading) === seenVersion) return;
  refuse(action, "its work has changed since you saw it. Review the new changes first", "changed_since_review");
}
