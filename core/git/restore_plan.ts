// What it takes to bring a worktree's files from one checkpoint to another, touching nothing that neither can bring back.

import { join } from "node:path";
import type { SkippedPath } from "../../protocol/turns.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { foldersOf } from "./pathspec.ts";
import type { Git } from "./run.ts";
import { SUBMODULE_MODE } from "./status.ts";
import { changedEntries, type EntryChange } from "./tree_entries.ts";
import type { VerbatimCopy } from "./verbatim.ts";

export interface FilePlan {
  changes: EntryChange[];
  verbatim: VerbatimCopy[];
  skipped: SkippedPath[];
}

/** Whether a path takes part. */
export type Scope = (path: string) => boolean;

/** `now` is how the worktree is. */
export async function planFiles(git: Git, now: Checkpoint, target: Checkpoint, inScope: Scope): Promise<FilePlan> {
  const skipped = new Map<string, SkippedPath["reason"]>();
  for (const { leftOut, nested } of [now, target]) {
    for (const [path] of leftOut) skipped.set(path, "too_large");
    for (const path of nested) skipped.set(path, "repository");
  }
  const uncovered = new Set(skipped.keys());
  const [ignoredThen, ignoredNow] = [new Set(target.ignored), new Set(now.ignored)];

  const allowed: EntryChange[] = [];
  for (const change of await changedEntries(git, now.files, target.files)) {
    const { path, from, to } = change;
    if (!inScope(path) || liesIn(uncovered, path)) continue;
    if ([from, to].some((entry) => entry?.startsWith(SUBMODULE_MODE))) skipped.set(path, "repository");
    // Such a file is missing from the target only because `.gitignore` has changed since.
    else if (to === null && liesIn(ignoredThen, path)) skipped.set(path, "ignored");
    else allowed.push(change);
  }

  const deleted = new Set(allowed.filter(({ to }) => to === null).map(({ path }) => path));
  const changes: EntryChange[] = [];
  for (const change of allowed) {
    if (change.from !== null || await hasRoom(git.cwd, change.path, deleted)) changes.push(change);
    else skipped.set(change.path, liesIn(ignoredNow, change.path) ? "ignored" : "in_the_way");
  }
  const untouched = new Set(skipped.keys());
  return {
    changes,
    verbatim: target.verbatim.filter(([path]) => inScope(path) && !liesIn(untouched, path)),
    skipped: Array.from(skipped, ([path, reason]) => ({ path, reason })).filter(({ path }) => inScope(path)),
  };
}

function liesIn(places: Set<string>, path: string): boolean {
  return places.has(path) || !foldersOf([path]).isDisjointFrom(places);
}

/** Whether a new file can be written at `path` once the `deleted` ones are gone. */
async function hasRoom(worktree: string, path: string, deleted: Set<string>): Promise<boolean> {
  for (const place of [...foldersOf([path])].reverse().concat(path)) {
    const info = await Deno.lstat(join(worktree, place)).catch((error: Error) => error);
    if (info instanceof Error) return info instanceof Deno.errors.NotFound;
    if (!info.isDirectory) return deleted.has(place);
  }
  return await holdsOnly(worktree, path, deleted);
}

async function holdsOnly(worktree: string, folder: string, files: Set<string>): Promise<boolean> {
  for await (const { name, isDirectory } of Deno.readDir(join(worktree, folder))) {
    const path = `${folder}/${name}`;
    if (!(isDirectory ? await holdsOnly(worktree, path, files) : files.has(path))) return false;
  }
  return true;
}
