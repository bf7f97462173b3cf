// Merging the base into a task that is about to land, so that the check sees what the base will hold.

import { fastForward } from "../git/checkout.ts";
import { mergeBase, userCommit } from "../git/commits.ts";
import { withHooks } from "../git/hooks.ts";
import { type Merge, mergeAll, withAttributesOf } from "../git/merge.ts";
import type { Git } from "../git/run.ts";
import { withSquashAsMerge } from "../git/squash.ts";
import type { Tip } from "../repos/base.ts";
import { changedLockFiles } from "../worktrees/lock_files.ts";
import { moveCheckout, refuseIfUnsigned } from "../worktrees/merging.ts";
import { refuse } from "../worktrees/refuse.ts";
import { type Inspection, labelOf } from "../worktrees/worktrees.ts";
import type { LandingServices } from "./dependencies.ts";
import type { LandingRecord } from "./records.ts";

/** Returns the files in conflict. If there are any, nothing was changed. `beforeMove` may call it off by throwing. */
export async function takeInBase(
  services: LandingServices,
  inspection: Inspection,
  base: Tip,
  beforeMove: (merge: NonNullable<LandingRecord["merge"]>) => Promise<void>,
): Promise<string[]> {
  const { tracker, worktree, reading: { head, own, base: { target } } } = inspection;
  const action = `update ${labelOf(worktree)}`;
  const { git } = await withHooks(inspection.git, tracker.record.path);
  if (!await mergeBase(git, head, [base.commit])) refuse(action, `it shares no history with "${base.name}"`);
  await refuseIfUnsigned(git, action, base.commit);

  // The base is "ours", and its attributes apply, since a merge driver must decide as it would in a landing.
  const ours = await withSquashAsMerge(git, base.commit, own.unmergedSquash);
  const merge = async (among: Git): Promise<Merge> => (await mergeAll(among, [[ours, head]]))[0]!;
  const checkout = services.worktrees.list().find((it) => it.repoId === worktree.repoId && it.branch === target);
  const { clean, tree, conflicts } =
    await (checkout ? merge(git.at(checkout.path)) : withAttributesOf(git, ours, merge));
  if (!clean) return conflicts.length > 0 ? conflicts : refuse(action, `it conflicts with "${base.name}"`);

  const commit = await userCommit(
    git,
    tree,
    [head, base.commit],
    `Merge ${base.name} into ${worktree.branch ?? "HEAD"}`,
  );
  await beforeMove({ commit, lockFiles: await changedLockFiles(git, head, commit) });
  await moveCheckout(services, git, { action, worktree, from: head, move: (there) => fastForward(there, commit) });
  return [];
}
