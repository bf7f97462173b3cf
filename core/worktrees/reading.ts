// Everything that git can say about one worktree. Each part is worked out again only when what it rests on has changed.

import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../../protocol/changes.ts";
import type { Operation } from "../../protocol/worktrees.ts";
import { countCommits, isAncestor, mergeBase } from "../git/commits.ts";
import { diffFiles } from "../git/diff.ts";
import { hasOwnCommit, wasAbsorbed } from "../git/landed.ts";
import type { Git } from "../git/run.ts";
import type { Scratch, Snapshot } from "../git/scratch.ts";
import { operationIn, readStatus, type Status } from "../git/status.ts";
import type { Base } from "./base.ts";
import type { WorktreeRecord } from "./records.ts";

export interface Subject {
  path: string;
  gitDir: string;
  branch: string | null;
  head: string;
  base: Base;
}

interface Standing {
  ahead: number;
  behind: number;
  landed: boolean;
  /** The commit that the worktree's changes are shown against. */
  fork: string;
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
}

export async function readWorktree(git: Git, scratch: Scratch, subject: Subject, hints: Hints): Promise<Reading> {
  const { path, head } = subject;
  const { previous } = hints;
  const sameHead = previous?.head === head && previous.branch === subject.branch;
  const sameFiles = sameHead && !hints.stale;

  const status = sameFiles ? previous.status : await readStatus(git.at(path));
  const snapshot = sameFiles ? previous.snapshot : await scratch.snapshot(path, head, status);
  const { ahead, behind, landed, fork } = sameHead && isDeepStrictEqual(previous.base, subject.base)
    ? previous
    : await standing(scratch.git.at(path), subject, hints.work);
  const files = previous?.fork === fork && previous.snapshot.commit === snapshot.commit
    ? previous.files
    : await diffFiles(scratch.git.at(path), fork, snapshot.commit);
  return { ...subject, status, snapshot, operation: operationIn(subject.gitDir), ahead, behind, landed, fork, files };
}

async function standing(git: Git, { head, branch, base }: Subject, work: Hints["work"]): Promise<Standing> {
  const [tip] = base.tips;
  if (!tip) return { ahead: 0, behind: 0, landed: false, fork: head };
  const ahead = await countCommits(git, head, base.tips);
  const behind = await countCommits(git, tip, [head]);
  if (base.isOwn) return { ahead, behind, landed: false, fork: head };

  if (ahead === 0) {
    const worked = work?.branch === branch &&
      (await isAncestor(git, work.commit, head) || await wasAbsorbed(git, work.commit, head));
    const landed = worked || await hasOwnCommit(git, branch === null ? "HEAD" : `refs/heads/${branch}`, head);
    return { ahead, behind, landed, fork: head };
  }
  let landed = false;
  for (const candidate of base.tips) landed ||= await wasAbsorbed(git, head, candidate);
  return { ahead, behind, landed, fork: await mergeBase(git, head, base.tips) ?? tip };
}
