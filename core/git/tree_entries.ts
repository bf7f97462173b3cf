// Single entries of trees and indexes: which differ, and setting them.

import { type Git, nulTerminated } from "./run.ts";
import { withIndex } from "./scratch.ts";
import { NO_MODE } from "./status.ts";

/** A mode and an object id, as `100644 3b18e5…`. Null where the path does not exist. */
export type TreeEntry = string | null;

export interface EntryChange {
  path: string;
  from: TreeEntry;
  to: TreeEntry;
}

export async function changedEntries(git: Git, from: string, to: string): Promise<EntryChange[]> {
  if (from === to) return [];
  const output = await git.run(["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--"]);
  const entry = (mode?: string, id?: string): TreeEntry => mode === NO_MODE ? null : `${mode} ${id}`;
  return output.matchAll(/:(\d+) (\d+) (\w+) (\w+) [^\0]*\0([^\0]*)\0/g)
    .map(([, oldMode, mode, oldId, id, path = ""]) => ({ path, from: entry(oldMode, oldId), to: entry(mode, id) }))
    .toArray();
}

/** Changes the index that `git` uses, and reads no file. */
export async function setEntries(git: Git, entries: Pick<EntryChange, "path" | "to">[]): Promise<void> {
  const removed = entries.filter(({ to }) => to === null).map(({ path }) => path);
  const added = entries.filter(({ to }) => to !== null).map(({ path, to }) => `${to}\t${path}`);
  if (removed.length > 0) {
    await git.run(["update-index", "--force-remove", "-z", "--stdin"], { input: nulTerminated(removed) });
  }
  if (added.length > 0) await git.run(["update-index", "-z", "--index-info"], { input: nulTerminated(added) });
}

/** `tree` with these entries set. A temporary index is kept in `directory` meanwhile. */
export function treeWith(
  git: Git,
  directory: string,
  tree: string,
  entries: Pick<EntryChange, "path" | "to">[],
): Promise<string> {
  return withIndex(git, directory, async (indexed) => {
    await indexed.run(["read-tree", tree]);
    await setEntries(indexed, entries);
  });
}

export function objectIdOf(entry: string): string {
  return entry.slice(entry.indexOf(" ") + 1);
}
