// Moving a worktree into the trash and out of it. Each function can be cut short anywhere and run again.

import { readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { resolveCommit } from "../../git/refs.ts";
import { writeFileAtomic } from "../../platform/atomic_write.ts";
import type { Git } from "../../git/run.ts";
import { SUSPENDED_BRANCH_FILES } from "../../git/operation.ts";
import { checkedOutSubmodules } from "../../git/submodules.ts";
import { gitDirOf } from "../../git/worktree.ts";
import { firstReachable, isReachable, isWithin } from "../../platform/paths.ts";
import { type Place, shelvedAdminDir, shelves, type TrashRecord } from "./record.ts";

/** If the files cannot be moved, the worktree is left as it was. */
export async function shelve(entry: TrashRecord, dataDir: string): Promise<void> {
  // This goes first: left behind without its files, it would be `git worktree prune`'s to delete.
  if (!await isReachable(shelvedAdminDir(entry))) await move(entry.adminDir, shelvedAdminDir(entry));
  const [usual, beside] = shelves(entry, dataDir);
  try {
    if (!await firstReachable([usual, beside])) {
      await move(entry.path, usual).catch(async (error: NodeJS.ErrnoException) => {
        if (error.code !== "EXDEV") throw error;
        await Deno.mkdir(dirname(beside), { recursive: true });
        await writeFile(join(dirname(beside), ".gitignore"), "*\n");
        await move(entry.path, beside);
      });
    }
  } catch (error) {
    await move(shelvedAdminDir(entry), entry.adminDir);
    throw error;
  }
}

/** `git` runs in the repository. */
export async function dropLandedBranch(git: Git, entry: TrashRecord): Promise<void> {
  if (entry.dropBranch && entry.branch && await resolveCommit(git, `refs/heads/${entry.branch}`) === entry.tip) {
    await git.attempt(["branch", "-D", "--", entry.branch]);
  }
}

export async function unshelve(git: Git, entry: TrashRecord, to: Place, dataDir: string): Promise<void> {
  if (to.branch && entry.tip && !await resolveCommit(git, `refs/heads/${to.branch}`)) {
    await git.run(["branch", "--no-track", "--", to.branch, entry.tip]);
    const tracks = to.branch === entry.branch && entry.upstream;
    if (tracks) await git.attempt(["branch", `--set-upstream-to=refs/remotes/${tracks}`, "--", to.branch]);
  }
  const admin = shelvedAdminDir(entry);
  if (await isReachable(admin)) {
    await writeFileAtomic(join(admin, "gitdir"), join(to.path, ".git") + "\n");
    if (to.branch) await nameBranchIn(git, admin, to.branch);
  }
  const files = await firstReachable(shelves(entry, dataDir));
  if (files) {
    await writeFileAtomic(join(files, ".git"), `gitdir: ${to.adminDir}\n`);
    await move(files, to.path);
  }
  if (await isReachable(admin)) await move(admin, to.adminDir);
  if (to.path !== entry.path || to.adminDir !== entry.adminDir) await reconnectSubmodules(git.at(to.path), entry, to);
}

async function move(from: string, to: string): Promise<void> {
  await Deno.mkdir(dirname(to), { recursive: true });
  await rename(from, to);
}

/** In HEAD, or during a rebase or bisect in the note of where HEAD returns to. */
async function nameBranchIn(git: Git, adminDir: string, branch: string): Promise<void> {
  const own = git.with({ GIT_DIR: adminDir });
  const current = await own.ask(["symbolic-ref", "--quiet", "HEAD"]);
  if (current && current !== `refs/heads/${branch}`) await own.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  for (const file of SUSPENDED_BRANCH_FILES.map((name) => join(adminDir, name))) {
    if (!await isReachable(file)) continue;
    const prefix = file.endsWith("BISECT_START") ? "" : /^refs\/heads\//.exec(await readFile(file, "utf8"))?.[0];
    if (prefix !== undefined) await writeFileAtomic(file, `${prefix}${branch}\n`);
  }
}

/** A submodule and its git directory point at each other by paths that go through the worktree's old names. */
async function reconnectSubmodules(git: Git, from: Place, to: Place): Promise<void> {
  for (const path of (await checkedOutSubmodules(git)).map((name) => join(git.cwd, name))) {
    const stale = await gitDirOf(path);
    const gitDir = isWithin(stale, from.adminDir) ? join(to.adminDir, relative(from.adminDir, stale)) : stale;
    if (!isWithin(gitDir, to.adminDir)) continue;
    await git.run(["config", "--file", join(gitDir, "config"), "core.worktree", relative(gitDir, path)]);
    await writeFileAtomic(join(path, ".git"), `gitdir: ${relative(path, gitDir)}\n`);
    await reconnectSubmodules(git.at(path), from, to);
  }
}
