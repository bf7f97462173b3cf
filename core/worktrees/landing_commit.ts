// The commit that a landing moves the base branch to.

import { type Landing, squashMessage } from "../../protocol/changes.ts";
import { isAncestor, mergeBase, subjects, treeOf, userCommit } from "../git/commits.ts";
import { mergeAll } from "../git/merge.ts";
import type { Git } from "../git/run.ts";
import { withSquashAsMerge } from "../git/squash.ts";
import type { Tip } from "../repos/base.ts";
import { landedTips } from "../repos/standing.ts";
import { mergedTree, refuseIfUnsigned } from "./merging.ts";
import { refuse } from "./refuse.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

/** `merging` runs where `git merge` would: among the base branch's files, whose `.gitattributes` apply. */
export async function landingCommit(inspection: Inspection, merging: Git, request: Landing): Promise<string> {
  const { git, worktree, reading } = inspection;
  const { head, own } = reading;
  const action = `land ${labelOf(worktree)}`;
  const mergeInto = async ({ name, commit }: Tip): Promise<string> => {
    const ours = await withSquashAsMerge(git, commit, own.unmergedSquash);
    return await mergedTree(merging, { action, ours, theirs: head, name });
  };
  const { onto, diverged } = await chooseParent(inspection);
  await refuseIfUnsigned(git, action, head);
  const tree = await mergeInto(onto);
  // Otherwise the conflict would only move to the next `git pull`, where no agent knows the work.
  if (diverged) await mergeInto(diverged);

  const message = request.message?.trim();
  switch (request.method) {
    case "fast-forward":
      if (await isAncestor(git, onto.commit, head)) return head;
      return refuse(`${action} by fast-forward`, `"${onto.name}" has moved on. Update first, or merge or squash`);
    case "merge":
      return await userCommit(git, tree, [onto.commit, head], message || `Merge branch '${worktree.branch ?? head}'`);
    case "squash": {
      const parent = diverged ? await mergeWhatWasTaken(inspection, merging, onto, diverged) : onto.commit;
      if (tree === await treeOf(git, parent)) refuse(action, `it would change nothing in "${onto.name}"`);
      const summary = squashMessage(await subjects(git, head, landedTips(reading)));
      return await userCommit(git, tree, [parent], message || summary);
    }
  }
}

/** The local branch, or its remote one where that is simply ahead, so that landing never makes the two diverge. */
export async function chooseParent({ git, reading: { base } }: Inspection): Promise<{ onto: Tip; diverged?: Tip }> {
  const local = base.refs.find(({ remote }) => remote === null);
  const remote = base.refs.find(({ remote }) => remote !== null);
  if (!local || !remote) return { onto: base.refs[0]! };
  if (await isAncestor(git, remote.commit, local.commit)) return { onto: local };
  return await isAncestor(git, local.commit, remote.commit) ? { onto: remote } : { onto: local, diverged: remote };
}

/** Commits that the branch took in from the remote are other people's, so they are merged first and not squashed. */
async function mergeWhatWasTaken(inspection: Inspection, merging: Git, local: Tip, remote: Tip): Promise<string> {
  const { git, worktree, reading: { head } } = inspection;
  const taken = await mergeBase(git, head, [remote.commit]);
  if (!taken || await isAncestor(git, taken, local.commit)) return local.commit;
  const [merge] = await mergeAll(merging, [[local.commit, taken]]);
  if (!merge?.clean) {
    const reason = `it resolves a conflict between "${local.name}" and "${remote.name}", which a squash would forget`;
    refuse(`land ${labelOf(worktree)} by squash`, `${reason}. Land it with a merge commit`);
  }
  return await userCommit(git, merge.tree, [local.commit, taken], `Merge ${remote.name} into ${local.name}`);
}
