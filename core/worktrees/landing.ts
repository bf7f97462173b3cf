// Land: moving the base branch to include a worktree's commits, and taking that back.

import type { Landed, Landing } from "../../protocol/changes.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { fastForward, moveBack } from "../git/checkout.ts";
import { isAncestor } from "../git/commits.ts";
import { withHooks } from "../git/hooks.ts";
import { withAttributesOf } from "../git/merge.ts";
import type { Git } from "../git/run.ts";
import type { WorktreeRecord } from "../repos/records.ts";
import type { Tracker } from "../repos/tracker.ts";
import type { Dependencies } from "./dependencies.ts";
import { landingCommit } from "./landing_commit.ts";
import { moveCheckout } from "./merging.ts";
import { countOf, someOf } from "./names.ts";
import { refuse } from "./refuse.ts";
import { BRIEF_FETCH_MS, fetchFor } from "./remotes.ts";
import { refuseIfChanged } from "./review/changed_files.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

export type BaseMove = NonNullable<WorktreeRecord["landing"]>;

export function land(deps: Dependencies, id: string, request: Landing): Promise<Landed> {
  const { worktrees } = deps;
  return worktrees.act(id, "being landed", async (first) => {
    // Landing needs no network, so a fetch that fails does not stop it.
    await fetchFor(first, BRIEF_FETCH_MS);
    // Another worktree may land while this one waits its turn, so it is read again.
    return await first.tracker.writes(async () => {
      const landed = await landNow(deps, await worktrees.inspect(id), request);
      await first.tracker.refresh();
      return landed;
    });
  });
}

/** Returns the commit that it took off the base. */
export function undoLanding(deps: Dependencies, id: string): Promise<string> {
  const { worktrees } = deps;
  return worktrees.act(id, "having its landing undone", ({ tracker, worktree }) =>
    tracker.writes(async () => {
      const action = `undo the landing of ${labelOf(worktree)}`;
      const move = worktrees.records.get(id)?.landing ?? refuse(action, "there is none to undo");
      await moveBaseBack(deps, tracker, move, action);
      await worktrees.amend(id, { landing: undefined });
      return move.after;
    }));
}

/** Only while the landing is still the target's last commit, and has not been pushed. Call it within `writes`. */
export async function moveBaseBack(
  deps: Dependencies,
  tracker: Tracker,
  landing: BaseMove,
  action: string,
): Promise<void> {
  const { target, before, after } = landing;
  await tracker.refresh();
  const { git, state: { refs } } = tracker;
  const local = refs.local(target);
  if (local?.commit !== after) return refuse(action, `"${target}" has moved on since`);
  for (const remote of [refs.counterpart(local), refs.pushed(target)]) {
    if (remote && await isAncestor(git, after, remote.commit)) refuse(action, `it is in "${remote.name}" now`);
  }
  const checkout = checkoutOf(deps, tracker, target, action);
  const move = (there: Git): Promise<void> => moveBack(there, target, before);
  if (checkout) await moveCheckout(deps, git, { action, worktree: checkout, from: after, move });
  else await git.run(["update-ref", "-m", action, `refs/heads/${target}`, before, after]);
}

/** Call it within `writes`. `beforeMove` may call the landing off by throwing. */
export async function landNow(
  deps: Dependencies,
  inspection: Inspection,
  request: Landing,
  beforeMove?: (move: BaseMove, warning?: string) => Promise<void>,
): Promise<Landed> {
  const { worktrees } = deps;
  const { tracker, worktree } = inspection;
  const action = `land ${labelOf(worktree)}`;
  const target = targetIfReady(inspection, action, request);
  const checkout = checkoutOf(deps, tracker, target, action);
  const before = tracker.state.refs.local(target)?.commit;
  const start = before ?? inspection.reading.base.tips[0]!;

  const { git, warning } = await withHooks(inspection.git, tracker.record.path);
  const build = (merging: Git): Promise<string> => landingCommit({ ...inspection, git }, merging, request);
  const after = checkout ? await build(git.at(checkout.path)) : await withAttributesOf(git, start, build);

  const landing = { target, before: start, after };
  await beforeMove?.(landing, warning);
  // Saved first, so that a landing which a crash interrupts can still be undone.
  const earlier = worktrees.records.get(worktree.id)?.landing;
  await worktrees.amend(worktree.id, { landing });
  try {
    const move = (there: Git): Promise<void> => fastForward(there, after);
    if (checkout) await moveCheckout(deps, git, { action, worktree: checkout, from: start, move });
    else await git.run(["update-ref", "-m", action, `refs/heads/${target}`, after, before ?? ""]);
  } catch (error) {
    await worktrees.amend(worktree.id, { landing: earlier });
    throw error;
  }
  return { target, commit: after, ...warning && { warning } };
}

export function targetOf({ reading: { base } }: Inspection, action: string): string {
  const reason = base.isOwn ? "it is the base branch" : `its base "${base.name}" is no branch. Change the base first`;
  return base.target ?? refuse(action, reason);
}

export function refuseIfIncoming({ reading: { pushed, incoming } }: Inspection, action: string): void {
  if (incoming === 0) return;
  const reason = `"${pushed?.name}" has ${countOf(incoming, "commit")} that this worktree lacks. Update first`;
  refuse(action, reason, "remote_ahead");
}

function targetIfReady(inspection: Inspection, action: string, { withoutIncoming, version }: Landing): string {
  const { reading } = inspection;
  const { operation, status, ahead, landed } = reading;
  const target = targetOf(inspection, action);
  if (version !== undefined && !landed) refuseIfChanged(action, reading, version);
  if (operation) refuse(action, `a ${operation} is in progress in it`);
  if (status.changed.length > 0) refuse(action, `it has uncommitted changes: ${someOf(status.changed)}`, "uncommitted");
  if (!withoutIncoming) refuseIfIncoming(inspection, action);
  if (landed) refuse(action, "it has landed already");
  if (ahead === 0) refuse(action, "it has no commits of its own");
  return target;
}

/** The worktree whose files change when `branch` moves, once it is certain that they may. */
function checkoutOf(deps: Dependencies, tracker: Tracker, branch: string, action: string): Worktree | undefined {
  const checkout = deps.worktrees.list().find((row) => row.repoId === tracker.record.id && row.branch === branch);
  if (checkout?.operation) refuse(action, `a ${checkout.operation} is in progress in "${checkout.path}"`);
  if (checkout) deps.worktreeSessions.refuseIfBusy(action, checkout);
  return checkout;
}
