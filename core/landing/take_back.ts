// Taking a landing back: undoing the last one, or reverting any other.

import { hasEnded, type ListedLanding, type QueuedLanding } from "../../protocol/landings.ts";
import { isAncestor, treeOf, userCommit } from "../git/commits.ts";
import { withHooks } from "../git/hooks.ts";
import type { Refs } from "../git/refs.ts";
import { moveBaseBack, undoLanding } from "../worktrees/landing.ts";
import { firstFree } from "../worktrees/names.ts";
import { refuse } from "../worktrees/refuse.ts";
import type { LandingServices } from "./dependencies.ts";
import { joinQueue } from "./join.ts";
import { type LandingRecord, publicPart } from "./records.ts";

export async function listLandings(services: LandingServices, repoId: string): Promise<ListedLanding[]> {
  const tracker = services.repos.tracker(repoId);
  await services.worktrees.catchUp();
  return services.landings.list(repoId)
    .map((record) => ({ ...publicPart(record), takeBack: takeBackOf(services, tracker.state.refs, record) }));
}

/** Moves the base back. The work stays in its worktree, which may be in the trash by now. */
export async function undoQueued(services: LandingServices, repoId: string, id: string): Promise<void> {
  const { landings, repos } = services;
  const { name, state, move } = landings.get(id, repoId);
  const action = `undo the landing of "${name}"`;
  if (state !== "landed" || !move) return refuse(action, "the queue has not landed it");
  const tracker = repos.tracker(repoId);
  await tracker.writes(() => moveBaseBack(services, tracker, move, action));
  await tracker.refresh();
  await noteUndone(services, move.after);
}

/** For the last landing of a worktree, whether or not the queue made it. */
export async function undoLastOf(services: LandingServices, worktreeId: string): Promise<void> {
  await noteUndone(services, await undoLanding(services, worktreeId));
}

/** A revert is a task like any other, so it too lands only once it has passed the check. */
export async function revertQueued(services: LandingServices, repoId: string, id: string): Promise<QueuedLanding> {
  const { landings, repos, tasks } = services;
  const tracker = await repos.current(repoId);
  const record = landings.get(id, repoId);
  const { name, target, move } = record;
  const action = `revert the landing of "${name}"`;
  if (!move || !takeBackOf(services, tracker.state.refs, record)) {
    return refuse(action, record.revertId ? "it has a revert already" : "the queue has not landed it");
  }
  const { git } = await withHooks(tracker.git, tracker.record.path);
  if (!await isAncestor(git, move.after, `refs/heads/${target}`)) refuse(action, `it is no longer on "${target}"`);

  const branch = firstFree(`revert-${name.replace(/[^\p{L}\p{N}_]+/gu, "-")}`, (it) => !!tracker.state.refs.find(it));
  const message = `Revert "${name}"\n\nThis takes back what landed as ${move.after}.`;
  const commit = await userCommit(git, await treeOf(git, move.parent), [move.after], message);
  const origin = { commit, fill: (): Promise<void> => Promise.resolve() };
  const worktree = await tasks.createWorktree({ repoId, branch, base: target, origin });
  const request = { worktreeIds: [worktree.id], messages: { [worktree.id]: message }, removesWorktree: true };
  const [revert] = await joinQueue(services, repoId, request);
  await landings.amend(id, { revertId: revert!.id });
  return revert!;
}

function takeBackOf({ landings }: LandingServices, refs: Refs, record: LandingRecord): ListedLanding["takeBack"] {
  const { state, target, move, revertId } = record;
  const revert = landings.find(revertId);
  if (state !== "landed" || !move || (revert && (!hasEnded(revert) || revert.state === "landed"))) return null;
  const local = refs.local(target);
  const isPushed = local && [refs.counterpart(local), refs.pushed(target)].some((it) => it?.commit === move.after);
  return local?.commit === move.after && !isPushed ? "undo" : "revert";
}

async function noteUndone({ landings, worktrees }: LandingServices, commit: string): Promise<void> {
  const record = landings.list().findLast((it) => it.state === "landed" && it.commit === commit);
  if (!record) return;
  const where = worktrees.find(record.worktreeId) ? "" : " Restore its worktree from the trash to get the work back.";
  await landings.mark(record.id, { state: "cancelled", reason: `It landed, and was undone.${where}` });
}
