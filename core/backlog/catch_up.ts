// Bringing a worktree that has waited to its base as it is now.

import { fastForward } from "../git/checkout.ts";
import { isAncestor } from "../git/commits.ts";
import { chooseParent } from "../worktrees/landing_commit.ts";
import { moveCheckout } from "../worktrees/merging.ts";
import type { WorktreeServices } from "../worktrees/mod.ts";
import { BRIEF_FETCH_MS, fetchFor } from "../worktrees/remotes.ts";
import { update } from "../worktrees/update.ts";
import { labelOf } from "../worktrees/worktrees.ts";

/** Unlike Update, this takes what has landed on the local branch even where the base is the remote one. */
export async function catchUpWithBase(services: WorktreeServices, id: string): Promise<void> {
  const { worktrees } = services;
  const needsMerge = await worktrees.act(id, "being started", async (before) => {
    await fetchFor(before, BRIEF_FETCH_MS);
    const inspection = await worktrees.inspect(id, { thorough: false });
    const { git, worktree, reading: { head, base } } = inspection;
    if (base.refs.length === 0) return false;
    const { onto, diverged } = await chooseParent(inspection);
    if (!await isAncestor(git, head, onto.commit)) return worktree.behind > 0;
    const action = `start ${labelOf(worktree)}`;
    const move = (there: typeof git): Promise<void> => fastForward(there, onto.commit);
    if (head !== onto.commit) await moveCheckout(services, git, { action, worktree, from: head, move });
    return diverged !== undefined;
  });
  if (needsMerge) await update(services, id);
}
