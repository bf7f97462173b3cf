// Tasks that wait for a slot or for another task, with the real Claude Code.

import assert from "node:assert/strict";
import type { AttentionItem } from "../../../protocol/attention.ts";
import type { BacklogSettings } from "../../../protocol/backlog.ts";
import type { NewTask, Task } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, refused, TestForest, type Tree } from "../../support/forest.ts";
import { TestQueue } from "../../support/landings.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

Deno.test("waiting tasks start once each, in their order, when they may", async (t) => {
  await using model = new ScriptedModel();
  await using forest = await TestForest.open(
    FILES,
    ({ sandbox, main }) => prepareClaude(sandbox, model, { trusted: [main.path] }),
  );
  const { api, daemon, repo, sandbox, main } = forest;
  const task = async (branch: string, more: Partial<NewTask>): Promise<Tree> =>
    forest.tree((await api.post<Task>("/tasks", { repoId: repo.id, branch, prompt: branch, ...more })).worktree);
  const prompts = () => model.requests.map(({ prompt }) => prompt);
  const finished = ({ id }: Tree) => daemon.untilSession(null, (it) => it.worktreeId === id && it.outcome);

  await t.step("when a slot is free, as they were edited and reordered, and through a restart", async () => {
    await api.patch("/backlog", { maxAgents: 1 });
    await task("busy", { prompt: "@hold" });
    await model.request("@hold");
    const [first, second] = [await task("first", { when: "slot" }), await task("second", { when: "slot" })];
    const { order } = await api.patch<BacklogSettings>("/backlog", { order: [second.id, "gone"] });
    assert.deepEqual(order, [second.id, first.id]);
    await api.patch(`${first.url}/task`, { prompt: "edited" });
    await daemon.restart("SIGKILL");
    await daemon.untilWorktree(first.id, ({ waiting }) => waiting?.prompt === "edited");
    assert.equal((await daemon.sessions()).length, 1);
    model.release();
    await finished(first);
    assert.deepEqual(prompts(), ["@hold", "second", "edited"]);
    await refused(api.patch(`${first.url}/task`, { prompt: "late" }), 409, /not waiting any more/);
  });

  await t.step("after another has landed and is gone, on a base with its work, and set up only then", async () => {
    const part1 = (await forest.create("part1")).write({ "part1.txt": "one\n" }) as Tree;
    await forest.configure({ setup: `cp part1.txt ${sandbox.home}/seen`, removeAfterLanding: true });
    const part2 = await task("part2", { after: part1.id });
    const part3 = await task("part3", { after: part2.id });
    await refused(api.patch(`${part2.url}/task`, { after: part2.id }), 400, /wait for itself/);
    await refused(api.patch(`${part2.url}/task`, { after: part3.id }), 400, /wait for itself/);
    main.git("branch", "release");
    await refused(task("elsewhere", { after: part1.id, base: "release" }), 400, /lands on "main"/);
    await new TestQueue(daemon, repo.id).join([part1]);
    await finished(part2);
    assert.deepEqual([part2.head, main.read("../seen")], [main.head, "one\n"]);
    await forest.untilTrashed("part1");

    await forest.remove(part2, true);
    await daemon.untilWorktree(part3.id, ({ waiting }) => waiting?.problem?.includes('"part2", which was removed'));
    const items = await forest.list<AttentionItem>("/attention");
    assert.deepEqual(items.filter(({ kind }) => kind === "backlog").map(({ worktreeId }) => worktreeId), [part3.id]);
    await Promise.allSettled([api.post(`${part3.url}/task/start`), api.post(`${part3.url}/task/start`)]);
    await finished(part3);
    assert.deepEqual(prompts().slice(3), ["part2", "part3"]);
  });
});
