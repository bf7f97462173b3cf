// The steps that Update and Land share.
//
// The result is always worked out in the object store first, and a branch then moves to it in one step. So neither a
// conflict nor a crash can leave a merge half done.

import { filesInTheWay } from "../git/checkout.ts";
import { mergeBase } from "../git/commits.ts";
import { mergeAll } from "../git/merge.ts";
import type { Git } from "../git/run.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Dependencies } from "./dependencies.ts";
import { someOf } from "./names.ts";
import { refuse } from "./refuse.ts";

interface MergeRequest {
  action: string;
  ours: string;
  theirs: string;
  /** What a refusal calls the side that is not the worktree's. */
  name: string;
}

export async function mergedTree(git: Git, { action, ours, theirs, name }: MergeRequest): Promise<string> {
  if (!await mergeBase(git, ours, [theirs])) refuse(action, `it shares no history with "${name}"`);
  const [merge] = await mergeAll(git, [[ours, theirs]]);
  if (merge?.clean) return merge.tree;
  const files = someOf(merge?.conflicts ?? [], 20);
  return refuse(action, `it conflicts with "${name}" in ${files}. Nothing was changed`, "merge_conflict");
}

/** As `git merge` does, where the user has set `merge.verifySignatures`. */
export async function refuseIfUnsigned(git: Git, action: string, commit: string): Promise<void> {
  if (!await git.isEnabled("merge.verifySignatures") || await git.ask(["verify-commit", commit]) !== undefined) return;
  refuse(action, `commit ${commit.slice(0, 12)} has no valid signature, and merge.verifySignatures is on`);
}

interface Move {
  action: string;
  worktree: { id: string; path: string; branch: string | null };
  /** The commit that the result was worked out from. */
  from: string;
  move(git: Git): Promise<void>;
}

/** Changes the files of a worktree, unless something has happened there while hooks or the network were waited for. */
export async function moveCheckout({ worktreeSessions }: Dependencies, anywhere: Git, request: Move): Promise<void> {
  const { action, worktree, from, move } = request;
  const git = anywhere.at(worktree.path);
  const now = await git.line(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]);
  if (now !== `${from}\n${worktree.branch === null ? "HEAD" : `refs/heads/${worktree.branch}`}`) {
    refuse(action, `"${worktree.path}" has just moved to another commit or branch. Try again`);
  }
  worktreeSessions.refuseIfBusy(action, worktree);
  await move(git).catch((error: unknown) => {
    const files = filesInTheWay(messageOf(error));
    if (files.length === 0) throw error;
    const reason = `it would overwrite uncommitted work in "${worktree.path}": ${someOf(files)}`;
    refuse(action, `${reason}. Nothing was changed. Commit or move those files first`, "in_the_way");
  });
}
