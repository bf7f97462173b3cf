// Starting sessions, finding them again, and what a damaged shim does to the rest.

import assert from "node:assert/strict";
import { join } from "node:path";
import { SessionFiles } from "../../../core/terminal/files.ts";
import { MAX_EXITED_SESSIONS } from "../../../core/terminal/terminal_service.ts";
import { MAX_LIVE_SESSIONS } from "../../../protocol/limits.ts";
import { shimOf, ShimSandbox, untilGone, untilLine } from "../../support/shims.ts";
import { until } from "../../support/until.ts";

const files = (sandbox: ShimSandbox) =>
  [...Deno.readDirSync(join(sandbox.dataDir, "sessions"))].map(({ name }) => name);

Deno.test("a launch that cannot work names the cause, and leaves nothing behind", async () => {
  await using sandbox = await ShimSandbox.open();
  const { home } = sandbox;
  await Deno.writeTextFile(join(home, "broken"), "#!/no/such/interpreter\n", { mode: 0o755 });
  await Deno.writeTextFile(join(home, "claude"), "#!/bin/sh\n", { mode: 0o755 });
  const cases = [
    [{ cwd: join(home, "gone") }, /the directory ".*gone" does not exist/],
    [{ cwd: join(home, ".bashrc") }, /is not a directory/],
    [
      { command: "claude", argv: ["claude"], env: { PATH: ".:/nowhere" } },
      /"claude" was not found on PATH\. Install it/,
    ],
    [{ argv: [join(home, ".bashrc")] }, /is not an executable file/],
    [{ argv: [join(home, "broken")] }, /its interpreter "\/no\/such\/interpreter" does not exist/],
    [{ argv: ["bash", "a\0b"] }, /NUL/],
  ];
  for (const [change, message] of cases) {
    const spec = { command: "bash", argv: ["bash"], cwd: home, ...change };
    await assert.rejects(sandbox.sessions.spawn(spec), { kind: "invalid", message });
  }
  await sandbox.reopen();
  assert.deepEqual([sandbox.sessions.list(), files(sandbox)], [[], []]);
});

Deno.test("a shim keeps an exit for the next daemon, and goes once it is collected", async () => {
  await using sandbox = await ShimSandbox.open();
  const { state } = await sandbox.run("trap 'echo last words; exit 9' USR1; echo ready; while :; do read -t 1; done");
  await untilLine(sandbox.sessions.get(state.id), "ready");
  const shim = shimOf(state);
  await sandbox.reopen(() => (Deno.kill(state.pid, "SIGUSR1"), untilGone(state.pid)));
  await sandbox.untilExited(sandbox.sessions.get(state.id));
  await untilGone(shim);

  await sandbox.reopen();
  const session = sandbox.sessions.get(state.id);
  assert.partialDeepStrictEqual(session.state, { pid: state.pid, exitCode: 9, cutShort: false });
  assert.equal((await session.screen()).lines[1], "last words");
  await sandbox.sessions.forget(state.id);
  assert.deepEqual(files(sandbox), []);
});

Deno.test("an exit that cannot be saved stays with the shim", async () => {
  await using sandbox = await ShimSandbox.open();
  const session = await sandbox.run("read; echo last words; exit 9");
  const blocker = join(sandbox.dataDir, "sessions", `${session.state.id}.screen.json`);
  await Deno.mkdir(blocker);
  await session.write("\r");
  assert.equal((await sandbox.untilExited(session)).exitCode, 9);

  await sandbox.reopen(() => Deno.remove(blocker));
  const collected = sandbox.sessions.get(session.state.id);
  assert.equal((await sandbox.untilExited(collected)).exitCode, 9);
  assert.equal((await collected.screen()).lines[1], "last words");
});

Deno.test("a shim that the store has forgotten is adopted", async () => {
  await using sandbox = await ShimSandbox.open();
  const { state } = await sandbox.run("read");
  await assert.rejects(sandbox.sessions.forget(state.id), /it is running/);
  await sandbox.reopen(() => sandbox.parts.store.table("sessions").delete(state.id));
  const { sessions } = sandbox;
  await until("the adoption", sessions.changed, () => sessions.find(state.id)?.state.status === "running");
  assert.deepEqual(sessions.get(state.id).state, state);
});

Deno.test("a killed shim cuts its own session short, with or without a daemon", async () => {
  await using sandbox = await ShimSandbox.open();
  const [watched, unwatched, bystander] = await Promise.all([1, 2, 3].map(() => sandbox.run("cat")));
  Deno.kill(shimOf(watched.state), "SIGKILL");
  assert.partialDeepStrictEqual(await sandbox.untilExited(watched), { cutShort: true, exitCode: null, signal: null });
  await untilGone(watched.state.pid);

  const shim = shimOf(unwatched.state);
  await sandbox.reopen(() => (Deno.kill(shim, "SIGKILL"), untilGone(shim)));
  assert.equal((await sandbox.untilExited(sandbox.sessions.get(unwatched.state.id))).cutShort, true);
  assert.equal(sandbox.sessions.get(watched.state.id).state.cutShort, true);
  assert.deepEqual(files(sandbox), [`${bystander.state.id}.sock`]);
  await sandbox.sessions.get(bystander.state.id).write("alive");
  await untilLine(sandbox.sessions.get(bystander.state.id), "alive");
});

Deno.test("a write that a frozen shim was given up on for is not applied when it thaws", async () => {
  await using sandbox = await ShimSandbox.open();
  const session = await sandbox.run("cat");
  const shim = shimOf(session.state);
  Deno.kill(shim, "SIGSTOP");
  try {
    await assert.rejects(session.write("late"), { code: "unresponsive" });
    await assert.rejects(session.end(), { code: "unresponsive" });
  } finally {
    Deno.kill(shim, "SIGCONT");
  }
  await until("the thaw", sandbox.sessions.changed, () => !session.state.unresponsive);
  await session.write("on time");
  await untilLine(session, "on time");
  assert.equal(session.state.stopped, false);
});

/** Fills the store with copies of a real session's record. */
async function copyRecord(sandbox: ShimSandbox, id: string, count: number): Promise<string[]> {
  const table = sandbox.parts.store.table("sessions");
  const { state, size } = table.get(id);
  const ids = Array.from({ length: count }, (_, index) => `copy${index}`);
  await Promise.all(ids.map((id, index) => table.set(id, { state: { ...state, id, endedAt: index }, size })));
  return ids;
}

Deno.test("the last live session that the limit allows starts, and one more is refused", async () => {
  await using sandbox = await ShimSandbox.open();
  const { state } = await sandbox.run("read");
  using listeners = new DisposableStack();
  await sandbox.reopen(async () => {
    for (const id of await copyRecord(sandbox, state.id, MAX_LIVE_SESSIONS - 2)) {
      const path = join(sandbox.dataDir, new SessionFiles(sandbox.dataDir, id).socketName);
      listeners.use(Deno.listen({ transport: "unix", path }));
    }
  });
  const results = await Promise.allSettled([sandbox.run("read"), sandbox.run("read")]);
  assert.deepEqual(results.map(({ reason }) => reason?.code).sort(), ["too_many_sessions", undefined]);

  const spec = { command: state.command, argv: ["bash"], cwd: state.cwd };
  await assert.rejects(sandbox.sessions.assertStartable(spec, ["not-ours"]), { code: "too_many_sessions" });
  await sandbox.sessions.assertStartable(spec, [state.id]);
});

Deno.test("only so many exited sessions are kept, and the oldest goes first", async () => {
  await using sandbox = await ShimSandbox.open();
  const { id } = await sandbox.untilExited(await sandbox.run("true"));
  await sandbox.reopen(() => copyRecord(sandbox, id, MAX_EXITED_SESSIONS - 1));
  const removed: string[] = [];
  sandbox.sessions.removed.on((id) => removed.push(id));
  await sandbox.output("true");
  assert.deepEqual([removed, sandbox.sessions.list().length], [["copy0"], MAX_EXITED_SESSIONS]);
  assert.equal(sandbox.parts.store.table("sessions").get("copy0"), undefined);
});
