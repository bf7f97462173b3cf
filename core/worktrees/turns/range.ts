// What changed between two checkpoints.

import type { FileChange } from "../../../protocol/changes.ts";
import type { Turn } from "../../../protocol/turns.ts";
import { readCheckpoint } from "../../git/checkpoint.ts";
import { diffFiles } from "../../git/diff.ts";
import type { Tracker } from "../../repos/tracker.ts";

/** As many as the conversation shows under a turn. */
const FIRST_FILES = 8;

export interface TurnRange {
  /** Commits in the repository, whose trees hold the uncommitted and untracked files too. */
  before: string;
  after: string;
  files: FileChange[];
  /** Those of `files` that are too large for a checkpoint, each with a text that changes when it does. */
  leftOut: Map<string, string>;
}

export type TurnTotals = Pick<Turn, "files" | "added" | "removed" | "firstFiles">;

export async function rangeBetween(tracker: Tracker, before: string, after: string): Promise<TurnRange> {
  if (before === after) return { before, after, files: [], leftOut: new Map() };
  // The scratch store that this git reads through is made at the repository's first reading.
  if (!tracker.state.scratch.isReady) await tracker.refresh();
  const { diffGit } = tracker.state.scratch;
  const largeIn = async (commit: string): Promise<Map<string, string>> =>
    new Map((await readCheckpoint(tracker.git, commit)).leftOut);
  const [read, then, now] = await Promise.all([diffFiles(diffGit, before, after), largeIn(before), largeIn(after)]);

  const changed = [...new Set([...then.keys(), ...now.keys()])].filter((path) => then.get(path) !== now.get(path));
  const leftOut = new Map(changed.map((path) => [path, now.get(path) ?? "gone"]));
  const isIn = async (commit: string, large: Map<string, string>, path: string): Promise<boolean> =>
    large.has(path) || await tracker.git.ask(["cat-file", "-e", `${commit}:${path}`]) !== undefined;
  const files = read.filter(({ path }) => !leftOut.has(path));
  for (const [path, stamp] of leftOut) {
    const [was, is] = await Promise.all([isIn(before, then, path), isIn(after, now, path)]);
    files.push({
      ...{ path, oldPath: null, status: !was ? "added" : is ? "modified" : "deleted", version: `unread-${stamp}` },
      ...{ oldKind: was ? "file" : null, kind: is ? "file" : null, added: 0, removed: 0, content: "unread" },
    });
  }
  return { before, after, files, leftOut };
}

export function totalsOf(files: FileChange[]): TurnTotals {
  return {
    files: files.length,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
    firstFiles: files.slice(0, FIRST_FILES).map(({ path, status, added, removed, content }) => (
      { path, status, added, removed, content }
    )),
  };
}
