import assert from "node:assert/strict";
import { bash, say } from "../../../cli/demo/scripts.ts";
import type { Task } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, TestForest } from "../../support/forest.ts";
import { application, PreviewClient } from "../../support/previews.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";
import { untilGone } from "../../support/shims.ts";

Deno.test("servers that the real Claude Code starts, in either way, are previewed and end with the worktree", async () => {
  const server = application("127.0.0.1", 0);
  const serve =
    () => [[bash(`${server} >/dev/null 2>&1 &`)], [bash(server, { run_in_background: true })], [say("Up.")]];
  await using forest = await TestForest.open(
    FILES,
    (forest) =>
      prepareClaude(forest.sandbox, forest.use(new ScriptedModel({ serve })), { trusted: [forest.main.path] }),
  );
  const { api, daemon } = forest;
  const task = await api.post<Task>("/tasks", { repoId: forest.repo.id, branch: "fix-cart", prompt: "@serve" });
  for (let answered = "", count = 0; count < 2; count++) {
    const { id, dialog } = await daemon.untilSession(task.sessionId, ({ dialog }) => dialog && dialog.id !== answered);
    const optionId = dialog!.options.find(({ intent }) => intent === "allow")!.id;
    await api.post(`/sessions/${id}/answer`, { dialogId: answered = dialog!.id, optionId });
  }

  const { id, ports, servers } = await daemon.untilWorktree(task.worktree.id, ({ ports }) => ports.length === 2);
  assert.deepEqual(servers!.map(({ startedBy }) => startedBy), ["session", "session"]);
  const pids = await Promise.all(ports.map(async (port): Promise<number> => {
    return JSON.parse((await (await PreviewClient.open(api, id, port)).get("/echo")).body).pid;
  }));
  await forest.remove(forest.tree(task.worktree), true);
  await Promise.all(pids.map(untilGone));
});
