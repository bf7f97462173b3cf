// Renaming a task, and with it a branch that only this clone knows. The folder stays where it is.

import type { NewName, Renamed, RenamePlan } from "../../protocol/worktrees.ts";
import { branchName } from "../../protocol/standing.ts";
import { checkBranchName, clashingBranch, Refs } from "../git/refs.ts";
import { USUAL_DEFAULTS } from "../git/repository.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Dependencies } from "./dependencies.ts";
import { refuse } from "./refuse.ts";
import { type Inspection, labelOf } from "./worktrees.ts";

const MAX_NAME_CHARS = 200;

export async function planRename(deps: Dependencies, id: string): Promise<RenamePlan> {
  return { branchKept: await whyBranchIsKept(deps, await deps.worktrees.inspect(id)) };
}

/** The same request again changes nothing. */
export async function rename(deps: Dependencies, id: string, { name: typed, from }: NewName): Promise<Renamed> {
  const { worktrees } = deps;
  const name = typed.trim();
  const branchKept = await worktrees.claim(id, "being renamed", async () => {
    const inspection = await worktrees.inspect(id);
    const { worktree } = inspection;
    const action = `rename ${labelOf(worktree)}`;
    if (worktree.main) refuse(action, "it is the repository's main checkout", "main_checkout");
    if (!name || name.length > MAX_NAME_CHARS || /[\p{Cc}\p{Zl}\p{Zp}]/u.test(name) || !name.isWellFormed()) {
      throw new Refusal("invalid", `Cannot ${action}: a name is one line of 1 to ${MAX_NAME_CHARS} characters`);
    }
    if (from !== undefined && ![from, name].includes(branchName(worktree))) {
      refuse(`rename "${from}"`, `it has been renamed to "${branchName(worktree)}" meanwhile`, "renamed_meanwhile");
    }
    const reason = await whyBranchIsKept(deps, inspection);
    const branch = reason ? worktree.branch : name.replace(/\s+/g, "-");
    if (name !== branch) refuseIfUsed(deps, inspection, name);
    if (branch && branch !== worktree.branch) {
      await inspection.tracker.writes(() => renameBranch(deps, inspection, branch));
    }
    await worktrees.amend(id, { name: name === branch ? undefined : name });
    return reason;
  });
  return { worktree: worktrees.get(id), branchKept };
}

async function renameBranch(deps: Dependencies, inspection: Inspection, to: string): Promise<void> {
  const { git, tracker, worktree } = inspection;
  const from = worktree.branch!;
  const action = `rename "${from}" to "${to}"`;
  await checkBranchName(git, to);
  if (worktree.operation) {
    refuse(action, `a ${worktree.operation} is in progress. Finish or abort that first`, "operation_in_progress");
  }
  const others = new Refs(tracker.state.refs.all.filter((ref) => ref.remote !== null || ref.name !== from));
  // Under the name of a remote's branch, Push would add this work to that branch.
  const clash = clashingBranch(others, to) ?? others.all.find((ref) => ref.branch === to || ref.name === to);
  if (clash) refuse(action, `there is a branch "${clash.name}" already`, "branch_taken");
  refuseIfUsed(deps, inspection, to);
  // The next refresh updates what is stored under the old name, also after a crash.
  await tracker.betweenRefreshes(async () => {
    await deps.worktrees.amend(worktree.id, { renaming: { from, to, at: Date.now() } });
    await git.run(["branch", "--move", "--", from, to]);
  }).finally(() => tracker.refresh());
}

function refuseIfUsed({ worktrees }: Dependencies, { worktree }: Inspection, name: string): void {
  const others = worktrees.list().filter(({ id, repoId }) => repoId === worktree.repoId && id !== worktree.id);
  if (!others.some((it) => it.name === name || it.branch === name)) return;
  refuse(`rename ${labelOf(worktree)}`, `another task is called "${name}"`, "branch_taken");
}

/** Null if the branch can be renamed. */
async function whyBranchIsKept({ worktrees }: Dependencies, inspection: Inspection): Promise<string | null> {
  const { git, tracker: { state: { refs }, record }, worktree: { id, branch, base, setup } } = inspection;
  if (!branch) return "This worktree is on no branch, so only the task is renamed.";
  const because = (reason: string): string => `The branch "${branch}" keeps its name, because ${reason}.`;
  const shared = [...USUAL_DEFAULTS, record.settings.defaultBranch];
  if (shared.includes(branch)) return because("it is a default branch");
  if (worktrees.records.get(id)?.pullRequest?.branch === branch || setup === "untrusted") {
    return because("it has a pull request");
  }
  const remote = refs.all.find((ref) => ref.remote && ref.branch === branch)?.remote;
  if (remote) return because(`it has been pushed to ${remote}`);
  // This clone may not fetch the remote branch, or it may have another name there. Tracking the base is no push.
  const tracked = (await git.ask(["config", `branch.${branch}.merge`]))?.replace(/^refs\/heads\//, "");
  if (!tracked || [...shared, refs.find(base)?.branch].includes(tracked)) return null;
  const source = await git.ask(["config", `branch.${branch}.remote`]);
  return source === "." ? null : because(`it has been pushed as "${tracked}"`);
}
