// Going on with a branch after part of it was squashed into its base.
//
// A squash does not record where it came from, so git would merge the same work a second time, and find a conflict
// wherever the branch has changed those lines since. Arboretum finds the squash, and merges as if it had been a merge.

import { isAncestor, scaffoldCommit } from "./commits.ts";
import { type Touch, touches } from "./landed.ts";
import { mergeAll } from "./merge.ts";
import type { Git } from "./run.ts";

/** With more, git walks every commit of the base, which is cheaper than matching them all. */
const MAX_PATHS = 200;
/** Trial merges in one search, for the newest candidates. */
const MAX_TRIALS = 150;

export interface Squash {
  /** The branch's commit whose work the base has. */
  source: string;
  /** The base's commit that brought it in. */
  result: string;
}

/** The last commit of `tips` that is exactly a squash of some of `own`, a branch's commits, oldest first. */
export async function findSquash(git: Git, own: Touch[], tips: string[]): Promise<Squash | undefined> {
  const firstChangedAt = new Map<string, number>();
  for (const [index, { parents, paths }] of own.entries()) {
    if (parents.length > 1) continue;
    for (const path of paths) if (!firstChangedAt.has(path)) firstChangedAt.set(path, index);
  }
  if (firstChangedAt.size === 0) return;
  const paths = firstChangedAt.size > MAX_PATHS ? [] : [...firstChangedAt.keys()];
  const candidates = await touches(git, tips, [own[0]!.commit], paths);

  // A squash changes nothing that its source has not changed.
  let trials = candidates.filter(({ parents, paths }) => parents.length > 0 && paths.length > 0).flatMap((result) => {
    const earliest = result.paths.reduce((latest, path) => Math.max(latest, firstChangedAt.get(path) ?? Infinity), 0);
    return own.slice(earliest).map((source) => ({ source, result }));
  }).slice(-MAX_TRIALS);

  // A second squash may show only once the first is known.
  let found: Squash | undefined;
  while (trials.length > 0) {
    const before = new Map<Touch, string>();
    for (const result of new Set(trials.map(({ result }) => result))) {
      before.set(result, await withSquashAsMerge(git, result.parents[0]!, found));
    }
    const merges = await mergeAll(git, trials.map(({ source, result }) => [before.get(result)!, source.commit]));
    const match = trials.findLast(({ result }, index) => merges[index]?.clean && merges[index].tree === result.tree);
    if (!match) break;
    found = { source: match.source.commit, result: match.result.commit };
    trials = trials.slice(trials.indexOf(match) + 1)
      .filter(({ source, result }) => result !== match.result && own.indexOf(source) > own.indexOf(match.source));
  }
  return found;
}

/** A stand-in for `commit` in a merge with the squashed branch: the same files, with the squash's source as a parent. */
export async function withSquashAsMerge(git: Git, commit: string, squash?: Squash): Promise<string> {
  if (!squash || !await isAncestor(git, squash.result, commit)) return commit;
  return await scaffoldCommit(git, `${commit}^{tree}`, [commit, squash.source], "A squash, as a merge");
}
