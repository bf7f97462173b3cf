// Resuming and forking conversations of our own sessions.

import assert from "node:assert/strict";
import { join } from "node:path";
import { inspectProcesses } from "../../../core/agents/claude/liveness.ts";
import { testSince, titleAfter } from "../../support/claude.ts";
import { Rig } from "../../support/claude_rig.ts";
import { TestRepo } from "../../support/repo.ts";

Deno.test("a live conversation can be forked, and of two resumes at once only one starts", async () => {
  await using rig = await Rig.start({ path: "screen" });
  const original = await rig.claude({ prompt: "Remember the teapot" });
  const resume = (await original.finished("teapot")).claudeSessionId!;
  await assert.rejects(rig.claude({ resume }), { status: 409, code: "conversation_live" });

  const fork = await rig.claude({ resume, fork: true, prompt: "In the copy" });
  assert.notEqual((await fork.finished("In the copy")).claudeSessionId, resume);
  assert.match((await rig.model.request("In the copy")).raw, /Remember the teapot/);

  await rig.daemon.api.delete(`/sessions/${original.id}`);
  const race = await Promise.allSettled([rig.claude({ resume }), rig.claude({ resume })]);
  assert.deepEqual(race.map((result) => result.status === "rejected" && result.reason.code).sort(), [
    "conversation_live",
    false,
  ]);
});

Deno.test("a conversation that is unknown, or whose directory is gone, is refused with what to do", async () => {
  await using rig = await Rig.start({ path: "screen" });
  const cwd = join(rig.project, "src");
  const claude = await rig.claude({ cwd, prompt: "Hello" });
  const resume = (await claude.finished("Hello")).claudeSessionId!;
  await rig.daemon.api.delete(`/sessions/${claude.id}`);
  await Deno.remove(cwd, { recursive: true });

  await assert.rejects(rig.claude({ resume }), {
    status: 409,
    code: "directory_gone",
    message: /src".*create the directory/,
  });
  await assert.rejects(rig.claude({ resume: crypto.randomUUID() }), { status: 404 });
  await assert.rejects(rig.claude({ resume: "--print" }), { status: 404 });
  await assert.rejects(rig.claude({ fork: true }), { status: 400 });
});

Deno.test("a session cut short keeps its conversation and its queue, and gives way to the one that resumes it", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Build @bash" });
  const { pid, claudeSessionId } = await claude.until(({ title, dialog }) =>
    title === titleAfter("Build @bash") && dialog
  );
  await claude.prompt("Still to do");
  await rig.daemon.untilRecorded(claudeSessionId, "touch built.txt");

  await rig.daemon.stop("SIGKILL");
  const shim = inspectProcesses([pid!]).get(pid!)!.parent;
  Deno.kill(shim, "SIGSTOP");
  for (const victim of [pid!, shim]) Deno.kill(victim, "SIGKILL");
  await rig.daemon.start();

  const cutShort = await claude.until(({ cutShort }) => cutShort);
  assert.partialDeepStrictEqual(cutShort, {
    claudeSessionId,
    title: titleAfter("Build @bash"),
    dialog: null,
    activity: null,
  });
  assert.equal((await rig.daemon.sessions()).length, 1, "nothing resumes unasked");

  const resumed = await rig.claude({ resume: claudeSessionId! });
  assert.deepEqual((await rig.daemon.sessions()).map(({ id }) => id), [resumed.id]);
  await resumed.finished("Still to do");
});

Deno.test("a queue outlives a crash and a take-over, and a take-over that cannot start ends nothing", async () => {
  await using rig = await Rig.start();
  const listed = async () => (await rig.daemon.sessions()).map(({ id, status }) => [id, status]);
  const crashing = await rig.claude({ prompt: "Build @bash" });
  const { pid, claudeSessionId } = await crashing.until(({ title, dialog }) =>
    title === titleAfter("Build @bash") && dialog
  );
  const resume = claudeSessionId!;
  await crashing.prompt("Once more @bash:touch again.txt");
  await crashing.prompt("Still to do");
  await rig.daemon.untilRecorded(claudeSessionId, "touch built.txt");
  Deno.kill(pid!, "SIGKILL");
  await crashing.until(({ status }) => status === "exited");

  const resumed = await rig.claude({ resume });
  await resumed.until(({ dialog, queue }) => dialog?.detail === "touch again.txt" && queue.length === 1);
  await Deno.rename(rig.claudeBin, `${rig.claudeBin}.away`);
  await assert.rejects(rig.claude({ resume, takeOver: true }), { status: 400, message: /not found on PATH/ });
  assert.deepEqual(await listed(), [[resumed.id, "running"]]);

  await Deno.rename(`${rig.claudeBin}.away`, rig.claudeBin);
  const taker = await rig.claude({ resume, takeOver: true });
  assert.deepEqual(await listed(), [[taker.id, "running"]]);
  await taker.finished("Still to do");
});

Deno.test("a session that never had a prompt is resumed as a new one, but not one whose transcript is gone", async () => {
  await using rig = await Rig.start();
  const unused = await rig.claude();
  const resume = (await unused.idle()).claudeSessionId!;
  await rig.daemon.api.delete(`/sessions/${unused.id}`);

  const claude = await rig.claude({ resume, prompt: "A first prompt at last" });
  const { cwd, claudeSessionId } = await claude.until(({ title, outcome }) =>
    title === titleAfter("A first prompt at last") && outcome
  );
  assert.deepEqual([cwd, rig.model.requests.map(({ prompt }) => prompt)], [rig.project, ["A first prompt at last"]]);
  await rig.daemon.api.delete(`/sessions/${claude.id}`);
  await Deno.remove(join(rig.sandbox.claudeDir, "projects"), { recursive: true });
  await assert.rejects(rig.claude({ resume: claudeSessionId! }), { status: 404 });
});

testSince(
  "2.1.220",
  "resume in a moved directory",
  "a conversation resumes in its own worktree, not in the one that has taken its name",
  async () => {
    await using rig = await Rig.start();
    const { api } = rig.daemon;
    TestRepo.create(rig.sandbox, "shop");
    const { id: repoId } = await api.post("/repos", { path: rig.project });
    const { worktree, sessionId } = await api.post("/tasks", { repoId, branch: "next", prompt: "Hello" });
    const resume = (await rig.session(sessionId).finished("Hello")).claudeSessionId!;
    await rig.daemon.untilRecorded(resume, "You said");
    const { trashId } = await api.delete(`/worktrees/${worktree.id}?force=true`);
    await api.post("/worktrees", { repoId, branch: "next" });
    await assert.rejects(rig.claude({ resume }), { code: "directory_gone" });
    assert.equal((await rig.session(sessionId).get()).worktreeId, null);

    const restored = await api.post(`/trash/${trashId}/restore`);
    assert.match(restored.path, /next-restored$/);
    assert.equal((await rig.session(sessionId).get()).worktreeId, restored.id);
    await rig.claude({ resume, prompt: "Where? @bash:pwd" });
    assert.deepEqual(await rig.results(), [restored.path]);
  },
);
