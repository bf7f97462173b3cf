// Everything that git can say about one worktree. Each part is worked out again only when what it rests on has changed.

import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../../protocol/changes.ts";
import type { Operation } from "../../protocol/worktrees.ts";
import { treeOf } from "../git/commits.ts";
import { diffFiles, diffFilesAgain } from "../git/diff.ts";
import { editedMarkedFiles } from "../git/marked.ts";
import { operationIn } from "../git/operation.ts";
import type { Ref } from "../git/refs.ts";
import type { Git } from "../git/run.ts";
import type { Scratch } from "../git/scratch.ts";
import type { Snapshot } from "../git/snapshot.ts";
import { readStatus, type Status } from "../git/status.ts";
import type { WorktreeRecord } from "./records.ts";
import { carryOver, countIncoming, measure, type Position, type Standing } from "./standing.ts";

export interface WorktreeLocation extends Position {
  gitDir: string;
  /** The remote branch that Push moves. */
  pushed?: Ref;
}

export interface Reading extends WorktreeLocation, Standing {
  status: Status;
  snapshot: Snapshot;
  /** The snapshot's. */
  tree: string;
  operation: Operation | null;
  /** The commits that others added to `pushed`. */
  incoming: number;
  /** From `fork` to the snapshot. */
  files: FileChange[];
  /** Edited files that git is told not to look at. Finding them reads the whole index, so it waits for a landing. */
  marked?: string[];
}

export interface ReadOptions {
  previous?: Reading;
  /** Its files or index may have changed since `previous`. */
  stale: boolean;
  work: WorktreeRecord["work"];
  /** The scratch git, remembering what the siblings have asked it. */
  objects: Git;
}

export async function readWorktree(
  scratch: Scratch,
  location: WorktreeLocation,
  options: ReadOptions,
): Promise<Reading> {
  const { path, head } = location;
  const { previous, objects } = options;
  const sameHead = previous?.head === head && previous.branch === location.branch &&
    isDeepStrictEqual(previous.merged, location.merged);
  const sameCommits = sameHead && isDeepStrictEqual(previous.base, location.base);
  const sameFiles = sameHead && !options.stale;

  const status = sameFiles ? previous.status : await readStatus(scratch.git.at(path));
  const snapshot = sameFiles ? previous.snapshot : await scratch.snapshot(path, head, status);
  const tree = snapshot.tree ??
    (sameHead && previous.snapshot.commit === head ? previous.tree : await treeOf(objects, head));
  const { ahead, behind, landed, fork, own } = sameCommits
    ? previous
    : sameHead && await carryOver(objects, previous, location.base) || await measure(objects, location, options.work);
  const files = previous?.fork === fork
    ? await diffFilesAgain(scratch.diffGit, fork, snapshot.commit, {
      to: previous.snapshot.commit,
      files: previous.files,
    })
    : await diffFiles(scratch.diffGit, fork, snapshot.commit);
  const operation = sameFiles ? previous.operation : await operationIn(objects.at(path), location.gitDir);
  const incoming = sameCommits && previous.pushed?.commit === location.pushed?.commit
    ? previous.incoming
    : await countIncoming(objects, location, location.pushed);
  const marked = landed
    ? sameFiles && previous.marked || await editedMarkedFiles(scratch.git.at(path), scratch)
    : undefined;
  return { ...location, status, snapshot, tree, operation, incoming, ahead, behind, landed, fork, own, files, marked };
}

/** Differs whenever the work does. Committing it, or a base that moves on, changes nothing. */
export function workDigestOf({ files, snapshot, status }: Reading): string {
  const work = [files.map(({ path, version }) => [path, version]), [...snapshot.leftOut], status.nested];
  return createHash("sha256").update(JSON.stringify([...work, status.dirtySubmodules])).digest("base64url");
}

/** Differs whenever the Changes view would. */
export function fingerprintOf({ fork, snapshot, base, status }: Reading): string {
  const { nested, dirtySubmodules } = status;
  return JSON.stringify([fork, snapshot.commit, [...snapshot.leftOut], base.target, nested, dirtySubmodules]);
}

export function fileCountOf({ files, snapshot: { leftOut } }: Reading): number {
  return leftOut.size + (leftOut.size > 0 ? files.filter(({ path }) => !leftOut.has(path)) : files).length;
}
