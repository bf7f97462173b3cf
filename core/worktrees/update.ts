// Update: merging into a worktree what others have pushed to its branch, and then its base.

import type { Updated } from "../../protocol/changes.ts";
import { conflictsWithBase } from "../../protocol/to_review.ts";
import { fastForward } from "../git/checkout.ts";
import { isAncestor, userCommit } from "../git/commits.ts";
import { withHooks } from "../git/hooks.ts";
import { withSquashAsMerge } from "../git/squash.ts";
import { followedTips, namedTips, type Tip } from "../repos/base.ts";
import type { Dependencies } from "./dependencies.ts";
import { changedLockFiles } from "./lock_files.ts";
import { mergedTree, moveCheckout, refuseIfUnsigned } from "./merging.ts";
import { refuse } from "./refuse.ts";
import { fetchFor, PATIENT_FETCH_MS } from "./remotes.ts";
import type { Setup } from "./setup.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

export function update(deps: Dependencies & { setup: Pick<Setup, "offerAgain"> }, id: string): Promise<Updated> {
  const { worktrees, worktreeSessions } = deps;
  return worktrees.act(id, "being updated", async (before) => {
    const action = `update ${labelOf(before.worktree)}`;
    worktreeSessions.refuseIfBusy(action, before.worktree);
    const unfetched = await fetchFor(before, PATIENT_FETCH_MS);

    const inspection = await worktrees.inspect(id);
    const { tracker, worktree, reading: { head, operation, base } } = inspection;
    if (operation) refuse(action, `a ${operation} is in progress in it`);
    const sources = await missingTips(inspection);
    if (sources.length === 0) {
      if (unfetched) refuse(action, `there is nothing new on this machine, and ${unfetched}`, "git_failed");
      const [tip] = namedTips(base);
      return { changed: false, from: tip?.name ?? refuse(action, "it has no base or upstream branch") };
    }

    const { git } = await withHooks(inspection.git, tracker.record.path);
    let result = head;
    for (const source of sources) result = await merge({ ...inspection, git }, action, result, source);
    const lockFiles = await changedLockFiles(git, head, result);
    await moveCheckout(deps, git, { action, worktree, from: head, move: (there) => fastForward(there, result) });
    await deps.setup.offerAgain(id, lockFiles);
    const from = new Intl.ListFormat("en").format(sources.map(({ name }) => name));
    return { changed: true, from, ...unfetched && { warning: `Newer commits may be missing, because ${unfetched}` } };
  });
}

/** What the worktree lacks, in the order to merge it. A tip that another one contains is left out. */
export async function missingTips({ git, worktree, reading }: Inspection): Promise<Tip[]> {
  const { head, base, pushed, incoming } = reading;
  // A conflict that the page reports must never stand beside "already up to date".
  const baseTips = conflictsWithBase(worktree) ? namedTips(base) : followedTips(base);
  const tips = [...pushed && incoming > 0 ? [pushed] : [], ...baseTips];
  const missing: Tip[] = [];
  for (const tip of tips) {
    const others = [head, ...tips.filter(({ commit }) => commit !== tip.commit).map(({ commit }) => commit)];
    const contained = await Promise.all(others.map((other) => isAncestor(git, tip.commit, other)));
    if (!contained.includes(true)) missing.push(tip);
  }
  return missing;
}

async function merge(inspection: Inspection, action: string, ours: string, { name, commit }: Tip): Promise<string> {
  const { git, worktree: { branch }, reading: { own } } = inspection;
  await refuseIfUnsigned(git, action, commit);
  if (await isAncestor(git, ours, commit)) return commit;
  const theirs = await withSquashAsMerge(git, commit, own.unmergedSquash);
  const tree = await mergedTree(git, { action, ours, theirs, name });
  return await userCommit(git, tree, [ours, commit], `Merge ${name} into ${branch ?? "HEAD"}`);
}
