// Bringing a worktree and its base together: update, land, and taking a landing back.
//
// The result is always worked out in the object store first, and a branch then moves to it in one step. So neither a
// conflict nor a crash can leave a merge half done.

import { type Landed, type Landing, squashMessage, type Updated } from "../../protocol/changes.ts";
import { isAncestor, mergeBase, subjects, treeOf, userCommit } from "../git/commits.ts";
import { fastForward, mergeAll } from "../git/merge.ts";
import type { Git } from "../git/run.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { someOf } from "./names.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Tracker } from "../repos/tracker.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

/** Fetches the base, and merges it into the worktree. */
export function update({ worktrees, worktreeSessions }: Dependencies, id: string): Promise<Updated> {
  return worktrees.act(id, "being updated", async (before) => {
    const action = `update ${labelOf(before.worktree)}`;
    worktreeSessions.refuseIfBusy(action, before.worktree);
    const { ref } = before.reading.base;
    const remote = ref && (ref.remote ?? before.tracker.state.refs.counterpart(ref)?.remote);
    if (remote) await before.git.run(["fetch", "--quiet", "--", remote], { slow: true });

    const inspection = await worktrees.inspect(id);
    const { git, worktree, reading: { head, operation } } = inspection;
    if (operation) refuse(action, `a ${operation} is in progress in it`);
    const from = await newestOfBase(inspection) ?? refuse(action, "it has no base or upstream branch");
    if (await isAncestor(git, from.commit, head)) return { changed: false, from: from.name };
    const message = `Merge ${from.name} into ${worktree.branch ?? "HEAD"}`;
    const result = await isAncestor(git, head, from.commit)
      ? from.commit
      : await userCommit(git, await mergedTree(git, action, head, from), [head, from.commit], message);
    worktreeSessions.refuseIfBusy(action, worktree);
    await advance(git, action, result);
    return { changed: true, from: from.name };
  });
}

export function land(deps: Dependencies, id: string, request: Landing): Promise<Landed> {
  const { worktrees, worktreeSessions } = deps;
  return worktrees.act(id, "being landed", ({ tracker }) =>
    tracker.writes(async () => {
      // Another worktree may have landed while this one waited its turn.
      const inspection = await worktrees.inspect(id);
      const { git, worktree, reading: { head, base, operation, status, ahead, landed } } = inspection;
      const action = `land ${labelOf(worktree)}`;
      const target = base.target ??
        refuse(action, base.isOwn ? "it is the base branch" : `"${base.name}" is no branch`);
      if (operation) refuse(action, `a ${operation} is in progress in it`);
      if (status.changed.length > 0) {
        refuse(action, `it has uncommitted changes: ${someOf(status.changed)}`, "uncommitted");
      }
      if (landed || ahead === 0) {
        refuse(action, landed ? "it has landed already" : "it has no commits of its own");
      }
      const holder = holderOf(deps, tracker, target, action);

      const before = tracker.state.refs.local(target)?.commit;
      // What the branch took in from a remote that is ahead of the target is not its own work, and is not squashed.
      const fork = await mergeBase(git, head, base.tips) ?? refuse(action, `it shares no history with "${target}"`);
      const onto = before && await isAncestor(git, before, fork) ? fork : before ?? base.tips[0] ?? fork;
      const after = await landingCommit(inspection, { name: target, commit: onto }, request);

      await worktrees.amend(id, { landing: { target, before: before ?? onto, after } });
      if (holder) {
        worktreeSessions.refuseIfBusy(action, holder);
        if (await git.at(holder.path).ask(["symbolic-ref", "HEAD"]) !== `refs/heads/${target}`) {
          refuse(action, `"${holder.path}" has just left the branch "${target}". Try again`);
        }
        await advance(git.at(holder.path), action, after);
      } else await git.run(["update-ref", "-m", action, `refs/heads/${target}`, after, before ?? ""]);
      await tracker.refresh();
      return { target, commit: after };
    }));
}

/** Only while the landing is still the target's last commit, and has not been pushed. */
export function undoLanding(deps: Dependencies, id: string): Promise<void> {
  const { worktrees } = deps;
  return worktrees.act(id, "being taken back", ({ tracker, worktree }) =>
    tracker.writes(async () => {
      const action = `undo the landing of ${labelOf(worktree)}`;
      const { target, before, after } = worktrees.records.get(id)?.landing ?? refuse(action, "there is none to undo");
      await tracker.refresh();
      const { git, state: { refs } } = tracker;
      const local = refs.local(target);
      if (local?.commit !== after) return refuse(action, `"${target}" has moved on since`);
      const upstream = refs.counterpart(local);
      if (upstream && await isAncestor(git, after, upstream.commit)) refuse(action, `it is in "${upstream.name}" now`);
      const holder = holderOf(deps, tracker, target, action);
      if (!holder) await git.run(["update-ref", "-m", action, `refs/heads/${target}`, before, after]);
      else {
        // Unlike `reset --keep`, this leaves what the user has staged as it is.
        const there = git.at(holder.path);
        await there.attempt(["update-index", "-q", "--refresh"]);
        await there.run(["read-tree", "-m", "-u", after, before], { slow: true });
        await there.run(["update-ref", "-m", action, `refs/heads/${target}`, before, after]);
      }
      await worktrees.amend(id, { landing: undefined });
    }));
}

interface Tip {
  name: string;
  commit: string;
}

/** A local base gives way to its upstream when that is simply further along. */
async function newestOfBase({ git, tracker, reading: { base } }: Inspection): Promise<Tip | undefined> {
  if (!base.ref) return base.tips.map((commit) => ({ name: base.name, commit }))[0];
  const upstream = base.ref.remote ? undefined : tracker.state.refs.counterpart(base.ref);
  const isFurther = upstream && upstream.commit !== base.ref.commit &&
    await isAncestor(git, base.ref.commit, upstream.commit);
  return isFurther ? upstream : base.ref;
}

async function landingCommit({ git, worktree, reading }: Inspection, onto: Tip, request: Landing): Promise<string> {
  const action = `land ${labelOf(worktree)}`;
  const { head } = reading;
  const tree = await mergedTree(git, action, head, onto);
  const message = request.message?.trim();
  switch (request.method) {
    case "fast-forward":
      if (await isAncestor(git, onto.commit, head)) return head;
      return refuse(`${action} by fast-forward`, `"${onto.name}" has moved on. Update first, or merge or squash`);
    case "merge":
      return await userCommit(git, tree, [onto.commit, head], message || `Merge branch '${worktree.branch ?? head}'`);
    case "squash": {
      if (tree === await treeOf(git, onto.commit)) refuse(action, `it would change nothing in "${onto.name}"`);
      const summary = squashMessage(await subjects(git, head, [onto.commit]));
      return await userCommit(git, tree, [onto.commit], message || summary);
    }
  }
}

async function mergedTree(git: Git, action: string, head: string, other: Tip): Promise<string> {
  if (!await mergeBase(git, head, [other.commit])) refuse(action, `it shares no history with "${other.name}"`);
  const [merge] = await mergeAll(git, [[head, other.commit]]);
  if (merge?.clean) return merge.tree;
  const files = someOf(merge?.conflicts ?? [], 20);
  return refuse(action, `it conflicts with "${other.name}" in ${files}. Nothing was changed`, "merge_conflict");
}

/** The worktree whose files change when `branch` moves, once it is certain that they may. */
function holderOf(
  { worktreeSessions }: Dependencies,
  tracker: Tracker,
  branch: string,
  action: string,
): { id: string; path: string } | undefined {
  const holder = tracker.state.rows(tracker.record).find((row) => row.branch === branch);
  if (holder?.operation) refuse(action, `a ${holder.operation} is in progress in "${holder.path}"`);
  if (holder) worktreeSessions.refuseIfBusy(action, holder);
  return holder;
}

async function advance(git: Git, action: string, commit: string): Promise<void> {
  await fastForward(git, commit).catch((error: unknown) => {
    const inTheWay = [...messageOf(error).matchAll(/^\t(.+)$/gm)].map(([, path]) => path ?? "");
    if (!messageOf(error).includes("would be overwritten")) throw error;
    const reason = `it would overwrite uncommitted work in "${git.cwd}": ${someOf(inTheWay)}`;
    refuse(action, `${reason}. Nothing was changed. Commit or move that first`, "in_the_way");
  });
}

function refuse(action: string, reason: string, code?: string): never {
  throw new Refusal("conflict", `Cannot ${action}: ${reason}`, code);
}
