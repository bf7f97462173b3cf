// Where a worktree's commits stand against its base: ahead, behind, landed.

import { commitsOnlyIn, countCommits, isAncestor, mergeBase } from "../git/commits.ts";
import { diffFiles, pathsOf } from "../git/diff.ts";
import { hasOwnCommit, touches, wasAbsorbed } from "../git/landed.ts";
import type { Git } from "../git/run.ts";
import type { Base } from "./base.ts";
import type { WorktreeRecord } from "./records.ts";

/** Past this many new commits in a base, listing their files costs more than it saves. */
const MAX_ADVANCE = 200;

export interface Position {
  head: string;
  branch: string | null;
  base: Base;
}

export interface Standing {
  ahead: number;
  behind: number;
  landed: boolean;
  /** The commit that the worktree's changes are shown against. */
  fork: string;
  /** The commits that the base lacks, those of the base that they rest on, and the paths that they change. */
  own: { commits: string[]; restOn: string[]; paths: string[] };
}

export async function measure(
  git: Git,
  { head, branch, base }: Position,
  work: WorktreeRecord["work"],
): Promise<Standing> {
  const [tip] = base.tips;
  const { commits, restOn } = tip ? await commitsOnlyIn(git, head, base.tips) : { commits: [], restOn: [head] };
  const counts = { ahead: commits.length, behind: tip ? await countCommits(git, tip, restOn) : 0 };
  const unmoved = { ...counts, fork: head, own: { commits, restOn, paths: [] } };
  if (!tip || base.isOwn) return { ...unmoved, landed: false };

  if (commits.length === 0) {
    const worked = work?.branch === branch &&
      (await isAncestor(git, work.commit, head) || await wasAbsorbed(git, work.commit, head));
    return { ...unmoved, landed: worked || await hasOwnCommit(git, branch, head) };
  }
  let landed = false;
  for (const candidate of base.tips) landed ||= await wasAbsorbed(git, head, candidate);
  const fork = await mergeBase(git, head, base.tips) ?? tip;
  return { ...counts, landed, fork, own: { commits, restOn, paths: pathsOf(await diffFiles(git, fork, head)) } };
}

/**
 * The standing after the base alone has moved, if its new commits have nothing to do with this worktree. The questions
 * to git are the same for every worktree on that base, so one landing does not cost a process for each of a hundred.
 */
export async function carryOver(git: Git, before: Position & Standing, base: Base): Promise<Standing | undefined> {
  const [tip] = base.tips;
  const { own, landed } = before;
  const oldTips = before.base.tips;
  if (!tip || oldTips.length === 0 || own.restOn.length === 0 || base.isOwn !== before.base.isOwn) return;
  for (const old of oldTips) if (await countCommits(git, old, base.tips) > 0) return;

  for (const moved of base.tips.filter((it) => !oldTips.includes(it))) {
    const { commits } = await commitsOnlyIn(git, moved, oldTips);
    if (commits.length > MAX_ADVANCE || commits.some((commit) => own.commits.includes(commit))) return;
    const touched = new Set((await touches(git, moved, oldTips)).flatMap(({ paths }) => paths));
    if (!landed && own.paths.some((path) => touched.has(path))) return;
  }
  return { ...before, behind: await countCommits(git, tip, own.restOn) };
}
