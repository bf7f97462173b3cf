// Everything that git can say about one worktree. Each part is worked out again only when what it rests on has changed.

import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../../protocol/changes.ts";
import type { Operation } from "../../protocol/worktrees.ts";
import { diffFiles } from "../git/diff.ts";
import type { Git } from "../git/run.ts";
import type { Scratch, Snapshot } from "../git/scratch.ts";
import { operationIn, readStatus, type Status } from "../git/status.ts";
import type { WorktreeRecord } from "./records.ts";
import { carryOver, measure, type Position, type Standing } from "./standing.ts";

export interface Subject extends Position {
  path: string;
  gitDir: string;
}

export interface Reading extends Subject, Standing {
  status: Status;
  snapshot: Snapshot;
  operation: Operation | null;
  /** From `fork` to the snapshot. */
  files: FileChange[];
}

export interface Hints {
  previous?: Reading;
  /** Its files or index may have changed since `previous`. */
  stale: boolean;
  work: WorktreeRecord["work"];
  /** The scratch git, remembering what the siblings have asked it. */
  objects: Git;
}

export async function readWorktree(git: Git, scratch: Scratch, subject: Subject, hints: Hints): Promise<Reading> {
  const { path, head } = subject;
  const { previous } = hints;
  const objects = hints.objects.at(path);
  const sameHead = previous?.head === head && previous.branch === subject.branch;
  const sameFiles = sameHead && !hints.stale;

  const status = sameFiles ? previous.status : await readStatus(git.at(path));
  const snapshot = sameFiles ? previous.snapshot : await scratch.snapshot(path, head, status);
  const { ahead, behind, landed, fork, own } = sameHead && isDeepStrictEqual(previous.base, subject.base)
    ? previous
    : sameHead && await carryOver(objects, previous, subject.base) || await measure(objects, subject, hints.work);
  const files = previous?.fork === fork && previous.snapshot.commit === snapshot.commit
    ? previous.files
    : await diffFiles(objects, fork, snapshot.commit);
  const operation = operationIn(subject.gitDir);
  return { ...subject, status, snapshot, operation, ahead, behind, landed, fork, own, files };
}
