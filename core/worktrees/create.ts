// Making a worktree, on a new branch or an existing one.

import { dirname, join } from "node:path";
import { checkBranchName, clashingBranch, resolveCommit } from "../git/refs.ts";
import type { Git } from "../git/run.ts";
import { adminDirOf, listCheckouts } from "../git/worktree.ts";
import { isWithin, resolveUserPath } from "../platform/paths.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { findBase, findBranch, nextBaseOf } from "./bases.ts";
import { assertFolder } from "./folder.ts";
import { branchFromPrompt, directoryFromBranch, firstFree, firstFreePath } from "./names.ts";
import { type TaskStart, worktreeId, type WorktreeRecord } from "../repos/records.ts";
import { defaultWorktreeDirectory } from "../repos/settings.ts";
import type { Tracker } from "../repos/tracker.ts";
import { refuseIfUntrusted, withoutHooks } from "./untrusted.ts";

export interface Creation extends Pick<WorktreeRecord, "waiting" | "attempt"> {
  branch?: string;
  base?: string;
  folder?: string;
  task?: TaskStart;
  requestId?: string;
  /** For a new branch that starts elsewhere than at its base. */
  origin?: {
    commit: string;
    /** Adds uncommitted work to the checkout. */
    fill?(git: Git): Promise<void>;
    /** A stranger wrote the commit, so nothing runs until the user confirms. */
    isUntrusted?: boolean;
  };
}

export interface Created {
  id: string;
  /** Takes back the worktree, and its branch if that is new. Only for one that nobody has worked in. */
  discard(): Promise<void>;
}

/** Call it within `tracker.writes`, with a current state. */
export async function createWorktree(
  tracker: Tracker,
  records: Table<WorktreeRecord>,
  home: string,
  request: Creation,
): Promise<Created> {
  const { git, record: repo, state: { refs } } = tracker;
  const typed = request.branch?.trim() ||
    firstFree(
      branchFromPrompt(request.task?.prompt ?? ""),
      (name) => !!(clashingBranch(refs, name) ?? findBranch(refs, name)),
    );
  await checkBranchName(git, typed);
  const existing = findBranch(refs, typed);
  const branch = existing?.branch ?? typed;
  await checkBranchName(git, branch);
  if (existing && request.origin) {
    throw new Refusal("conflict", `Cannot create the branch "${branch}": it exists already`, "branch_taken");
  }

  const named = request.base?.trim() || repo.settings.defaultBranch;
  const base = await findBase(tracker, named);
  if (!base) throw new Refusal("invalid", `Cannot start from "${named}": there is no such branch or commit`);
  const holder = tracker.state.rows(repo).find((row) => row.branch === refs.find(base.name)?.branch);
  refuseIfUntrusted("start from", holder);
  const bases = { base: base.name, nextBase: nextBaseOf(tracker, base.name) };
  // An origin brings its task's folder, which may be uncommitted or gone.
  if (request.folder && !request.origin) await assertFolder(git, existing ?? base, request.folder);

  const isNew = !refs.local(branch);
  await makeRoomFor(tracker, branch, isNew);
  const path = await freePath(tracker, home, branch);
  const id = worktreeId(repo.id, path);
  // The last refresh misses a branch made since, and one whose name differs only in a case that the disk ignores.
  const tip = (): Promise<string | undefined> => resolveCommit(git, `refs/heads/${branch}`);
  const makesBranch = isNew && !await tip();
  const start = existing?.commit ?? request.origin?.commit ?? base.commit;
  const discard = async (): Promise<void> => {
    await git.attempt(["worktree", "remove", "--force", "--force", path], { slow: true });
    if (makesBranch && await tip() === start) await git.attempt(["branch", "-D", "--", branch]);
    await records.delete(id);
    await Deno.remove(dirname(path)).catch(() => {/* Other worktrees are in it. */});
    await tracker.refresh();
  };

  const from = existing ? ["--track", path, `refs/remotes/${existing.name}`] : ["--no-track", path, start];
  const args = ["worktree", "add", "--quiet", ...isNew ? ["-b", branch, ...from] : [path, branch]];
  await tracker.keepingRecord(id, async () => {
    // Saved first: if the daemon dies while git works, the next one finds the base, the prompt and an unfinished setup.
    const { folder, task, requestId, origin, waiting, attempt } = request;
    const setup = waiting ? undefined : { state: origin?.isUntrusted ? "untrusted" : "running" } as const;
    await records.set(id, {
      repoId: repo.id,
      ...bases,
      folder,
      task,
      agent: task?.agent,
      requestId,
      setup,
      waiting,
      attempt,
    });
    const checkingOut = (origin?.isUntrusted ? withoutHooks(git) : git).run(args, { slow: true });
    await checkingOut.then(() => origin?.fill?.(git.at(path))).catch(async (error: unknown) => {
      await discard();
      throw error;
    });
  });
  await tracker.refresh();
  return { id, discard };
}

async function makeRoomFor({ git, state, record }: Tracker, branch: string, isNew: boolean): Promise<void> {
  const clash = isNew && clashingBranch(state.refs, branch);
  if (clash) {
    const reason = `git does not allow that name beside the branch "${clash.name}"`;
    throw new Refusal("conflict", `Cannot create the branch "${branch}": ${reason}`, "branch_taken");
  }
  const holder = state.worktrees.values().find((it) => (it.checkout.branch ?? it.reading?.branch) === branch);
  if (holder) {
    const reason = `it is already checked out in the worktree "${holder.checkout.path}"`;
    throw new Refusal("conflict", `Cannot use the branch "${branch}": ${reason}`, "branch_taken");
  }
  // Git counts a missing worktree as its branch's holder. It may yet come back, so it is detached and loses nothing else.
  const missing = !isNew && (await listCheckouts(git)).find((it) => it.branch === branch && it.prunable);
  if (!missing || !missing.head) return;
  const own = git.with({ GIT_DIR: await adminDirOf(record.gitDir, missing.path) });
  await own.run(["update-ref", "--no-deref", "-m", `Arboretum: detached from ${branch}`, "HEAD", missing.head]);
}

async function freePath({ git, record }: Tracker, home: string, branch: string): Promise<string> {
  const chosen = record.settings.worktreeDirectory || defaultWorktreeDirectory(record);
  const wanted = resolveUserPath(chosen, home, record.path);
  const made = await Deno.mkdir(wanted, { recursive: true }).then(() => Deno.realPath(wanted)).catch(
    (error: unknown) => {
      const advice = "Choose another folder in the repository's settings";
      throw new Refusal("conflict", `Cannot put worktrees in "${wanted}": ${messageOf(error)}. ${advice}`);
    },
  );
  if (isWithin(made, record.gitDir) && !record.bare) {
    throw new Refusal("conflict", `Cannot put worktrees in "${wanted}": that is inside git's own directory`);
  }
  const registered = (await listCheckouts(git)).map(({ path }) => path);
  return await firstFreePath(join(made, directoryFromBranch(branch)), registered);
}
