// A script's whole day, with the real Claude Code.

import assert from "node:assert/strict";
import type { Repo, Task, Worktree } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { TestQueue } from "../../support/landings.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

Deno.test("wait, answer, diff, check, land and rm take a task to main, and say how each went", async () => {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel();
  const main = TestRepo.create(sandbox);
  await prepareClaude(sandbox, model, { trusted: [main.path] });
  await using daemon = await TestDaemon.start(sandbox);
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: main.path });
  await daemon.api.patch(`/repos/${repoId}`, { check: "cat total; grep -q right total" });
  const task = await daemon.api.post<Task>("/tasks", { repoId, branch: "fix", prompt: "@bash:echo wrong > total" });
  const tree = main.at(task.worktree.path);
  async function run(status: number, ...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await runCli(sandbox, args, { cwd: tree.path });
    assert.equal(code, status, stdout + stderr);
    return stdout + (code === 1 ? stderr : "");
  }

  const { dialog } = JSON.parse(await run(2, "wait", "fix", "--json"));
  assert.equal(dialog.detail, "echo wrong > total");
  tree.write({ total: "early\n" });
  await run(0, "land", "--no-wait");
  const queue = new TestQueue(daemon, repoId);
  await queue.expect(task.worktree, "waiting", /the agent that is working/);
  await run(0, "answer", dialog.id, "allow");
  assert.equal(await run(0, "wait", "shop/fix"), "Done.\n");
  await queue.expect(task.worktree, "needs_review");
  assert.match(await run(1, "answer", dialog.id, "allow"), /No open dialog/);
  assert.equal(await run(0, "diff"), "total (added, +1 -0)\n@@ line 1 \n+wrong\n");
  assert.equal(await run(3, "check"), "wrong\nThe check failed with exit status 1.\n");
  assert.match(await run(3, "land", "--no-fix"), /^fix: failed. The check failed/);
  assert.match(await run(0, "ls"), /landing: failed +shop\/fix/);
  assert.match(await run(1, "rm", "fix"), /1 unlanded commit/);

  const { version } = JSON.parse(await run(0, "diff", "fix", "--json"));
  tree.write({ total: "right\n" });
  assert.match(await run(1, "land", "--seen", version), /has changed since you saw it/);
  const [landing] = JSON.parse(await run(0, "land", "fix", "-m", "Fix the total", "--json"));
  assert.deepEqual([landing.commit, main.git("log", "-1", "--format=%s")], [main.head, "Fix the total"]);
  await run(124, "wait", "--timeout", "0.2");
  assert.equal(await run(0, "rm", "fix"), "Moved shop/fix to the trash.\n");

  await daemon.api.patch(`/repos/${repoId}`, { setup: "sleep 600" });
  const { id } = await daemon.api.post<Worktree>("/worktrees", { repoId, branch: "slow" });
  await daemon.untilWorktree(id, ({ setup }) => setup === "running");
  assert.match((await runCli(sandbox, ["ls"])).stdout, /setting up +shop\/slow/);
});
