// Choosing a worktree's base, and changing it.

import type { Worktree } from "../../protocol/worktrees.ts";
import { isAncestor, mergeBase } from "../git/commits.ts";
import { type Ref, type Refs, resolveCommit } from "../git/refs.ts";
import { USUAL_DEFAULTS } from "../git/repository.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Tip } from "../repos/base.ts";
import type { Tracker } from "../repos/tracker.ts";
import type { Dependencies } from "./dependencies.ts";
import { labelOf } from "./worktrees.ts";

/** The branch that a name stands for: a local one, `origin/name`, or `name` on a remote. */
export function findBranch(refs: Refs, name: string): Ref | undefined {
  return refs.find(name) ?? refs.remote(`${refs.defaultRemote}/${name}`) ?? refs.all.find((ref) => ref.branch === name);
}

/** The name to remember for what the user typed, and the commit to start from: the remote's, if that is simply ahead. */
export async function findBase({ git, state: { refs } }: Tracker, typed: string): Promise<Tip | undefined> {
  const ref = findBranch(refs, typed);
  if (ref) {
    const upstream = ref.remote ? undefined : refs.counterpart(ref);
    const isAhead = upstream && await isAncestor(git, ref.commit, upstream.commit);
    return { name: ref.name, commit: isAhead ? upstream.commit : ref.commit };
  }
  const commit = await resolveCommit(git, typed);
  if (!commit) return;
  // A revision such as HEAD~2 would come to mean another commit.
  return { name: await resolveCommit(git, `refs/tags/${typed}`) ? typed : commit.slice(0, 12), commit };
}

/** Moves no commit and no file: it only changes what the worktree is compared with, and lands on. */
export async function changeBase({ worktrees }: Dependencies, id: string, typed: string): Promise<Worktree> {
  await worktrees.act(id, "getting another base", async ({ git, tracker, worktree, reading: { head } }) => {
    const invalid = (reason: string): Refusal =>
      new Refusal("invalid", `Cannot make "${typed}" the base of ${labelOf(worktree)}: ${reason}`);
    const base = await findBase(tracker, typed.trim());
    if (!base) throw invalid("there is no such branch or commit");
    const isDefault = base.name === tracker.record.settings.defaultBranch;
    if (tracker.state.refs.find(base.name)?.branch === worktree.branch && !isDefault) {
      throw invalid("that is its own branch");
    }
    if (!await mergeBase(git, head, [base.commit])) throw invalid("they share no history");
    await worktrees.amend(id, { base: base.name, nextBase: nextBaseOf(tracker, base.name) });
  });
  return worktrees.get(id);
}

/** If `base` is the branch of a task, the base of that task. */
export function nextBaseOf({ state, record }: Tracker, base: string): string | undefined {
  const branch = state.refs.find(base)?.branch;
  if (!branch || [...USUAL_DEFAULTS, record.settings.defaultBranch].includes(branch)) return;
  return state.rows(record).find((row) => row.branch === branch && !row.main && (row.ahead > 0 || row.landed))?.base;
}

/** Before a worktree is removed: notes where the worktrees that were made from its branch go next. */
export async function handOnBase({ worktrees }: Dependencies, tracker: Tracker, leaving: Worktree): Promise<void> {
  for (const { id, base } of tracker.state.rows(tracker.record)) {
    const nextBase = tracker.state.refs.find(base)?.branch === leaving.branch && nextBaseOf(tracker, base);
    if (nextBase && id !== leaving.id) await worktrees.amend(id, { base, nextBase });
  }
}
