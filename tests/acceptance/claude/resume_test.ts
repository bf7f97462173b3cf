// Resuming and forking conversations of our own sessions.

import assert from "node:assert/strict";
import { join } from "node:path";
import { inspectProcesses } from "../../../core/claude/liveness.ts";
import { Rig } from "../../support/claude_rig.ts";
import { TITLE } from "../../support/scripted_model.ts";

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
  const { pid, claudeSessionId } = await claude.until(({ title, dialog }) => title === TITLE && dialog);
  await claude.prompt("Still to do");

  await rig.daemon.stop("SIGKILL");
  const shim = inspectProcesses([pid!]).get(pid!)!.parent;
  Deno.kill(shim, "SIGSTOP");
  for (const victim of [pid!, shim]) Deno.kill(victim, "SIGKILL");
  await rig.daemon.start();

  const cutShort = await claude.until(({ cutShort }) => cutShort);
  assert.partialDeepStrictEqual(cutShort, { claudeSessionId, title: TITLE, dialog: null, activity: null });
  assert.equal((await rig.daemon.sessions()).length, 1, "nothing resumes unasked");

  const resumed = await rig.claude({ resume: claudeSessionId! });
  assert.deepEqual((await rig.daemon.sessions()).map(({ id }) => id), [resumed.id]);
  await resumed.finished("Still to do");
});
