// Where a worktree's commits stand against its base: ahead, behind, landed.

import { commitsOnlyIn, countCommits, isAncestor, mergeBase, treeOf } from "../git/commits.ts";
import { diffFiles, pathsOf } from "../git/diff.ts";
import { hasOwnCommit, touches, wasAbsorbed } from "../git/landed.ts";
import { forkPoint, mergeAll } from "../git/merge.ts";
import type { Ref } from "../git/refs.ts";
import type { Git } from "../git/run.ts";
import { findSquash, type Squash, withSquashAsMerge } from "../git/squash.ts";
import { type Base, followedTips } from "./base.ts";
import type { MergedWork, WorktreeRecord } from "./records.ts";

/** Past this many commits, listing the files of each costs more than it gains. */
const MAX_LISTED_COMMITS = 200;
/** Git's id for no commit, which is nobody's ancestor. */
const NO_COMMIT = "0".repeat(40);

export interface Position {
  path: string;
  head: string;
  branch: string | null;
  base: Base;
  merged?: MergedWork;
}

export interface Standing {
  /** Commits that were squashed into the base count only while there is no newer work. */
  ahead: number;
  behind: number;
  landed: boolean;
  /** The commit that the worktree's changes are shown against. It may be only in the scratch store. */
  fork: string;
  own: OwnCommits;
}

interface OwnCommits {
  /** Those that the base lacks, those of the base that they rest on, and the paths that they change. */
  commits: string[];
  restOn: string[];
  paths: string[];
  /** The last of them that was squashed into the base. */
  squashedUpTo?: string;
  /** That squash, until the branch has merged it back in. Every merge with the base has to allow for it. */
  unmergedSquash?: Squash;
}

/** `git` runs in the main checkout, so that a squash is recognised by the merge attributes that it was made with. */
export async function measure(git: Git, position: Position, work: WorktreeRecord["work"]): Promise<Standing> {
  const { path, head, branch, base } = position;
  const [tip] = base.tips;
  const { commits, restOn } = tip ? await commitsOnlyIn(git, head, base.tips) : { commits: [], restOn: [head] };
  const behind = await countBehind(git, base, restOn);
  const unmoved = { ahead: commits.length, behind, fork: head, own: { commits, restOn, paths: [] } };
  if (!tip || base.isOwn) return { ...unmoved, landed: false };
  if (commits.length === 0) {
    const worked = work?.branch === branch &&
      (await isAncestor(git, work.commit, head) || await wasAbsorbed(git, work.commit, head));
    return { ...unmoved, landed: worked || await hasOwnCommit(git.at(path), branch, head) };
  }

  const history = commits.length > MAX_LISTED_COMMITS ? [] : await touches(git, [head], base.tips);
  const [found, reported] = [await findSquash(git, history, base.tips), await reportedSquash(git, position, commits)];
  const squash = found && reported && !await isAncestor(git, found.source, reported.source) ? found : reported ?? found;
  const unmergedSquash = squash && !await isAncestor(git, squash.result, head) ? squash : undefined;
  const landed = await hasLanded(git, position, unmergedSquash) ||
    (!!reported && !unmergedSquash && await isOnlyUpdated(git, position));
  const ahead = squash && !landed ? await countCommits(git, [head], [...base.tips, squash.source]) : commits.length;
  const fork = await forkPoint(git, head, [...base.tips, unmergedSquash?.source ?? tip]) ?? tip;
  const changed = history.flatMap(({ parents, paths }) => parents.length > 1 ? [] : paths);
  const paths = [...new Set([...pathsOf(await diffFiles(git, fork, head)), ...changed])];
  const own = { commits, restOn, paths, squashedUpTo: squash?.source, unmergedSquash };
  return { ahead, behind, landed, fork, own };
}

/** The commits whose history holds everything of this worktree that has landed. */
export function landedTips({ base, own }: Position & Standing): string[] {
  return own.squashedUpTo ? [...base.tips, own.squashedUpTo] : base.tips;
}

/**
 * The standing after the base alone has moved, if its new commits have nothing to do with this worktree. The questions
 * to git are the same for every worktree on that base, so one landing does not cost a process for each of a hundred.
 */
export async function carryOver(git: Git, before: Position & Standing, base: Base): Promise<Standing | undefined> {
  const { own, landed } = before;
  const oldTips = before.base.tips;
  if (base.tips.length === 0 || oldTips.length === 0 || own.restOn.length === 0) return;
  if (base.isOwn !== before.base.isOwn || await countCommits(git, oldTips, base.tips) > 0) return;

  for (const moved of base.tips.filter((it) => !oldTips.includes(it))) {
    const { commits } = await commitsOnlyIn(git, moved, oldTips);
    if (commits.length > MAX_LISTED_COMMITS || commits.some((commit) => own.commits.includes(commit))) return;
    const touched = new Set((await touches(git, [moved], oldTips)).flatMap(({ paths }) => paths));
    if (!landed && own.paths.some((path) => touched.has(path))) return;
  }
  return { ...before, behind: await countBehind(git, base, own.restOn) };
}

/** The commits that others pushed to the branch. What it once had, and lost to an amend or a rebase, is not theirs. */
export async function countIncoming(git: Git, { head, branch, base }: Position, pushed?: Ref): Promise<number> {
  if (!pushed || base.isOwn || await countCommits(git, [pushed.commit], [head, ...base.tips]) === 0) return 0;
  const earlier = await git.ask(["rev-list", "--walk-reflogs", "--max-count=500", `refs/heads/${branch}`, "--"]);
  return await countCommits(git, [pushed.commit], [head, ...base.tips, ...earlier?.match(/\w+/g) ?? []]);
}

/** A merged pull request counts as a squash of the commits that it had, whatever was edited on the way. */
async function reportedSquash(git: Git, { head, merged }: Position, own: string[]): Promise<Squash | undefined> {
  for (const pullHead of merged?.heads ?? []) {
    const source = await mergeBase(git, head, [pullHead]);
    if (source && own.includes(source)) return { source, result: merged?.result ?? NO_COMMIT };
  }
}

/** The branch has the very files of the base, as of when it last took that in. */
async function isOnlyUpdated(git: Git, { head, base }: Position): Promise<boolean> {
  const fork = await mergeBase(git, head, base.tips);
  return fork !== undefined && await treeOf(git, fork) === await treeOf(git, head);
}

function countBehind(git: Git, base: Base, restOn: string[]): Promise<number> {
  return countCommits(git, followedTips(base).map(({ commit }) => commit), restOn);
}

async function hasLanded(git: Git, { head, base }: Position, squash?: Squash): Promise<boolean> {
  if (squash?.source === head) return true;
  for (const tip of base.tips) {
    if (squash ? await addsNothing(git, head, tip, squash) : await wasAbsorbed(git, head, tip)) return true;
  }
  return false;
}

/** Measured from the squash, since taking back a part of what was squashed is new work too. */
async function addsNothing(git: Git, head: string, tip: string, squash: Squash): Promise<boolean> {
  if (!await isAncestor(git, squash.result, tip)) return false;
  const [merge] = await mergeAll(git, [[await withSquashAsMerge(git, tip, squash), head]]);
  return merge?.clean === true && merge.tree === await treeOf(git, tip);
}
