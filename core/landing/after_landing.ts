// What follows when the base has moved: pushing it, and removing the worktree, where the repository has chosen those.

import { isAncestor } from "../git/commits.ts";
import { withHooks } from "../git/hooks.ts";
import { resolveCommit } from "../git/refs.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Tracker } from "../repos/tracker.ts";
import { remove } from "../worktrees/removal.ts";
import { type LandingServices, markTurnsRead } from "./dependencies.ts";
import type { LandingRecord } from "./records.ts";

/** For a landing that was about to move the base. Git says whether it did, since the daemon may have died meanwhile. */
export async function concludeMove(services: LandingServices, record: LandingRecord): Promise<void> {
  const { repos, landings } = services;
  const { id, repoId, worktreeId, target, move } = record;
  const tracker = repos.tracker(repoId);
  const tip = await resolveCommit(tracker.git, `refs/heads/${target}`);
  if (!move || !tip || !await isAncestor(tracker.git, move.after, tip)) {
    return await landings.amend(id, { move: undefined });
  }

  const { pushAfterLanding } = tracker.record.settings;
  const failure = pushAfterLanding && await pushBase(tracker, target, move.after).catch(messageOf);
  const remarks = [...move.remarks, ...failure ? [`${target} could not be pushed. ${failure}`] : []];
  markTurnsRead(services, worktreeId);
  await landings.mark(id, {
    ...{ state: "landed", commit: move.after, reason: remarks.join(" ") || null },
    // The worktree carries the item in Needs you, so it stays.
    ...failure && { cause: "not_pushed", needsUser: true, removesWorktree: false },
  });
  if (!pushAfterLanding || failure) return;
  for (const earlier of landings.list(repoId).filter((it) => it.cause === "not_pushed" && it.target === target)) {
    await landings.amend(earlier.id, {
      cause: null,
      needsUser: false,
      reason: earlier.move?.remarks.join(" ") || null,
    });
  }
}

/** Anything that removal would need force for, such as new work or a busy session, keeps the worktree. */
export async function removeLanded(
  services: LandingServices,
  { id, worktreeId, reason }: LandingRecord,
): Promise<void> {
  const remark = services.worktrees.find(worktreeId) &&
    await remove(services, worktreeId, { endIdle: true }).then(({ warning }) => warning, messageOf);
  await services.landings.amend(id, {
    removesWorktree: false,
    reason: [reason, remark].filter(Boolean).join(" ") || null,
  });
}

/** Only that commit, and never by force. */
async function pushBase(tracker: Tracker, target: string, commit: string): Promise<undefined> {
  const { refs } = tracker.state;
  const local = refs.local(target);
  const upstream = local && refs.counterpart(local);
  const remote = upstream?.remote ?? refs.pushRemoteOf(target);
  if (!remote) throw new Error("The repository has no remote.");
  const { git } = await withHooks(tracker.git, tracker.record.path);
  const refspec = `${commit}:refs/heads/${upstream?.branch ?? target}`;
  await git.run(["push", "--quiet", "--", remote, refspec], { slow: true }).finally(() => tracker.refresh());
}
