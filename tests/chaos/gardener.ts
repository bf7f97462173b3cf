// Makes a worktree, works in it, removes it, restores it and at last purges it, and misses no file on the way.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import type { TrashEntry } from "../../protocol/trash.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { TestRepo } from "../support/repo.ts";
import type { Actor, Stage } from "./stage.ts";

export async function gardener(stage: Stage): Promise<Actor> {
  const { daemon, sandbox } = stage.rig;
  const main = TestRepo.create(sandbox, "garden", { "README.md": "# Garden\n", ".gitignore": "ignored\n" });
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: main.path });
  let rounds = 0;

  const listed = async (branch: string) =>
    (await stage.list<Worktree>("/worktrees")).find((it) => it.branch === branch);
  const trashed = async (branch: string) => (await stage.list<TrashEntry>("/trash")).find((it) => it.branch === branch);

  /** A daemon that has just started may not have listed it yet. */
  const untilListed = (branch: string) => stage.until(() => `${branch} to be listed`, () => listed(branch));

  /** git outlives the daemon, so a creation that was cut off may yet succeed and have the branch. */
  async function create(branch: string): Promise<Worktree> {
    const attempt = () => stage.attempt("create", (api) => api.post("/worktrees", { repoId, branch }));
    let isDone = !!await attempt();
    while (!isDone) isDone = await attempt().then(Boolean, (error) => (assert.equal(error.code, "branch_taken"), true));
    return await untilListed(branch);
  }

  /** A removal that was cut off has either happened whole, or left the worktree as it was. */
  async function remove(worktree: Worktree, check: () => void): Promise<TrashEntry> {
    await untilListed(worktree.branch);
    const reply = await stage.attempt("remove", (api) => api.delete(`/worktrees/${worktree.id}?force=true`));
    const entry = await trashed(worktree.branch);
    assert.equal(existsSync(worktree.path), !entry, `${worktree.branch} is not either in place or in the trash`);
    if (entry) return entry;
    assert(!reply, `${worktree.branch} was said to be removed`);
    check();
    return await remove(worktree, check);
  }

  async function restore(entry: TrashEntry): Promise<void> {
    const reply = await stage.attempt("restore", (api) => api.post(`/trash/${entry.id}/restore`));
    if (!await trashed(entry.branch)) return;
    assert(!reply, `${entry.branch} was restored, and is still in the trash`);
    await restore(entry);
  }

  return {
    async round() {
      const branch = `bed-${++rounds}`;
      const worktree = await create(branch);
      const checkout = main.at(worktree.path);
      checkout.commit("Plant", { committed: branch });
      checkout.write({ staged: branch }).git("add", "staged");
      checkout.write({ staged: "and changed", untracked: branch, ignored: branch, "README.md": null });
      const before = work(checkout);
      const check = () => assert.deepEqual(work(checkout), before, `Work was lost from ${branch}`);

      await restore(await remove(worktree, check));
      assert.equal((await untilListed(branch)).path, worktree.path);
      check();
      stage.count("worktrees compared");

      const { id } = await remove(worktree, check);
      while (await trashed(branch)) await stage.attempt("purge", (api) => api.delete(`/trash/${id}`));
    },
  };
}

function work(checkout: TestRepo) {
  const names = readdirSync(checkout.path).filter((name) => name !== ".git").sort();
  return {
    files: names.map((name) => [name, checkout.read(name)]),
    status: checkout.git("status", "--porcelain=v2", "--branch"),
  };
}
