// What a worktree is measured against, and lands on.

import { isAncestor } from "../git/commits.ts";
import { wasAbsorbed } from "../git/landed.ts";
import { type Ref, type Refs, resolveCommit } from "../git/refs.ts";
import type { Git } from "../git/run.ts";
import type { WorktreeRecord } from "./records.ts";

export interface Base {
  name: string;
  /** Its branch, and then the same branch on the other side of the remote if that differs. None for a tag or commit. */
  refs: Ref[];
  /** The commits of `refs`, or the one that the base names. Work in any of them has landed. */
  tips: string[];
  /** The local branch that Land moves. Null for a tag or a commit, and for a worktree on that very branch. */
  target: string | null;
  /** The worktree is on the base branch itself, so it is measured against its upstream and has nothing to land. */
  isOwn: boolean;
}

/** A commit, and what messages call it. */
export interface Tip {
  name: string;
  commit: string;
}

/** The first of `names` that still exists. */
export async function resolveBase(git: Git, refs: Refs, names: string[], branch: string | null): Promise<Base> {
  const ofBranches = (all: Ref[]): Pick<Base, "refs" | "tips"> => ({ refs: all, tips: all.map((it) => it.commit) });
  for (const name of names) {
    const ref = refs.find(name);
    if (!ref) {
      const commit = await resolveCommit(git, name);
      if (commit) return { name, refs: [], tips: [commit], target: null, isOwn: false };
      continue;
    }
    const other = refs.counterpart(ref);
    if (ref.branch === branch) {
      const upstream = ref.remote ? ref : other;
      return { name, ...ofBranches(upstream ? [upstream] : []), target: null, isOwn: true };
    }
    const sides = other && other.commit !== ref.commit ? [ref, other] : [ref];
    return { name, ...ofBranches(sides), target: ref.branch, isOwn: false };
  }
  return { name: names[0] ?? "", refs: [], tips: [], target: null, isOwn: false };
}

export function namedTips({ name, refs, tips }: Base): Tip[] {
  return tips.map((commit, index) => ({ name: refs[index]?.name ?? name, commit }));
}

/** What Update takes in. Whoever chose `origin/main` as the base does not want the unpushed commits of `main`. */
export function followedTips(base: Base): Tip[] {
  return namedTips(base).slice(0, base.refs[0]?.remote ? 1 : undefined);
}

/**
 * Whether a worktree that was made from another task's branch has to move on to `nextBase`: that task's worktree is
 * gone, and its branch has landed there or was deleted. `checkedOut` are the branches that have a worktree.
 */
export async function hasBaseLanded(
  git: Git,
  refs: Refs,
  { base, nextBase }: Partial<WorktreeRecord>,
  checkedOut: (string | null | undefined)[],
): Promise<boolean> {
  if (!base || !nextBase) return false;
  const ref = refs.find(base);
  if (!ref) return true;
  if (checkedOut.includes(ref.branch)) return false;
  for (const tip of (await resolveBase(git, refs, [nextBase], null)).tips) {
    if (await isAncestor(git, ref.commit, tip) || await wasAbsorbed(git, ref.commit, tip)) return true;
  }
  return false;
}
