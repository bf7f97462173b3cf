// Takes pairs of tasks through the landing queue. The green one lands exactly once, and the red one never.

import assert from "node:assert/strict";
import type { QueuedLanding } from "../../protocol/landings.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { TestRepo } from "../support/repo.ts";
import type { Actor, Stage } from "./stage.ts";

export async function lander(stage: Stage): Promise<Actor> {
  const { daemon, sandbox } = stage.rig;
  const main = TestRepo.create(sandbox, "harbour", { "README.md": "# Harbour\n" });
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: main.path });
  await daemon.api.patch(`/repos/${repoId}`, { check: "! test -e red", removeAfterLanding: true });
  const landings = () => stage.list<QueuedLanding>(`/repos/${repoId}/landings`);
  const listed = async (name: string) => (await stage.list<Worktree>("/worktrees")).find((it) => it.branch === name);
  const red = main.worktree("red").write({ red: "" });
  let rounds = 0;

  /** A request that was cut off has joined the queue, or has not. */
  async function land(name: string, state: QueuedLanding["state"]): Promise<QueuedLanding> {
    const { id } = await stage.until(() => `${name} to be listed`, () => listed(name));
    const since = Date.now();
    const latest = async () => (await landings()).findLast((it) => it.worktreeId === id && it.joinedAt >= since);
    while (!await latest()) {
      await stage.attempt("land", (api) => api.post(`/repos/${repoId}/landings`, { worktreeIds: [id], fix: false }));
    }
    let seen: QueuedLanding | undefined;
    const ended = await stage.until(() => `the end of ${JSON.stringify(seen)}`, async () => {
      seen = await latest();
      return !["waiting", "updating", "checking"].includes(seen!.state) && seen;
    });
    assert.equal(ended.state, state, JSON.stringify(ended));
    return ended;
  }

  return {
    async round() {
      const name = `boat-${++rounds}`;
      main.worktree(name).write({ [name]: name });
      const before = main.commit("By hand", { tide: name });
      const [green, failed] = await Promise.all([land(name, "landed"), land("red", "failed")]);
      assert.match(failed.reason!, /check failed/);
      assert.deepEqual(
        [main.git("rev-parse", "HEAD~"), main.head],
        [before, green.commit],
        `${name} did not land once`,
      );
      assert.deepEqual([main.has(name), main.has("red"), red.has("red"), main.git("status", "-s")], [
        true,
        false,
        true,
        "",
      ]);
      await stage.until(() => `${name} to be removed`, async () => !await listed(name));
      stage.count("landings compared");
    },
  };
}
