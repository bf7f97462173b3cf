// What a worktree is measured against, and lands on.

import { type Ref, type Refs, resolveCommit } from "../git/refs.ts";
import type { Git } from "../git/run.ts";

export interface Base {
  name: string;
  /** Undefined where the base is a tag or a commit. */
  ref: Ref | undefined;
  /** Its commit, and that of the same branch on the other side of the remote. Work in either has landed. */
  tips: string[];
  /** The local branch that Land moves. Null for a tag or a commit, and for a worktree on that very branch. */
  target: string | null;
  /** The worktree is on the base branch itself, so it is measured against its upstream and has nothing to land. */
  isOwn: boolean;
}

/** The first of `names` that still exists. */
export async function resolveBase(git: Git, refs: Refs, names: string[], branch: string | null): Promise<Base> {
  for (const name of names) {
    const ref = refs.find(name);
    if (ref?.branch === branch) {
      const upstream = ref.remote ? ref : refs.counterpart(ref);
      return { name, ref: upstream, tips: upstream ? [upstream.commit] : [], target: null, isOwn: true };
    }
    if (ref) {
      const tips = new Set([ref.commit, refs.counterpart(ref)?.commit ?? ref.commit]);
      return { name, ref, tips: [...tips], target: ref.branch, isOwn: false };
    }
    const commit = await resolveCommit(git, name);
    if (commit) return { name, ref: undefined, tips: [commit], target: null, isOwn: false };
  }
  return { name: names[0] ?? "", ref: undefined, tips: [], target: null, isOwn: false };
}
