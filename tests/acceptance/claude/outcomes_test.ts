// How a turn ended, and whether anyone has looked.

import assert from "node:assert/strict";
import { Client } from "../../../protocol/client.ts";
import { TestTerminal } from "../../support/terminal.ts";
import { testSince } from "../../support/claude.ts";
import { PATHS, Rig } from "../../support/claude_rig.ts";
import { until } from "../../support/until.ts";

for (const path of PATHS) {
  Deno.test(`by ${path}: a turn is finished, failed, or finished with a shell still running`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude({ prompt: "Report @say:All tests pass." });
    const finished = await claude.finished("All tests pass.");
    assert.deepEqual([finished.activity, finished.outcome!.kind, finished.unread], ["idle", "finished", true]);

    await claude.prompt("Break @400");
    assert.equal((await claude.finished("Scripted error 400")).outcome!.kind, "error");

    await claude.prompt("Serve @background:sleep 5");
    const serving = await claude.finished();
    assert.deepEqual([serving.activity, serving.outcome!.kind], ["idle", "finished"]);
  });

  Deno.test(`by ${path}: a turn that ran into a limit says so, and the next prompt is sent`, async () => {
    await using rig = await Rig.start({ path, settings: { env: { CLAUDE_CODE_MAX_RETRIES: "0" } } });
    const claude = await rig.claude({ prompt: "Try @429" });
    assert.equal((await claude.finished("429")).outcome!.kind, "limit");

    // The input box now holds a hint to try again, which is no draft.
    await claude.prompt("Once more");
    await claude.finished("Once more");
  });
}

Deno.test("a finished turn stays unread across restarts, until it is looked at", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Hello" });
  const { outcome } = await claude.finished("Hello");
  await rig.daemon.restart("SIGTERM");
  assert.partialDeepStrictEqual(await claude.get(), { outcome, unread: true });

  rig.daemon.client.attend({ sessionIds: [claude.id], queue: false });
  await claude.until(({ unread }) => !unread);
  await rig.daemon.restart("SIGTERM");
  assert.partialDeepStrictEqual(await claude.get(), { outcome, unread: false });

  await claude.prompt("Again");
  assert.equal((await claude.finished("Again")).unread, true);
  await claude.post("read");
  assert.equal((await claude.get()).unread, false);
});

Deno.test("a turn that ends before a client that only attends, as attach does, is read with no ping", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude();
  const openSocket = (url: string) => {
    const socket = new WebSocket(url, { headers: { authorization: `Bearer ${rig.daemon.token}` } });
    const send = socket.send.bind(socket);
    socket.send = (data) => void (String(data).includes('"ping"') || send(data));
    return socket;
  };
  const client = new Client({ url: rig.daemon.url, openSocket });
  rig.sandbox.defer(() => client.close());
  client.attend({ sessionIds: [claude.id], queue: false });
  await new TestTerminal(client, claude.id).untilLine(/❯/);
  let connections = 0;
  client.linkChanged.on(() => connections++);

  await claude.prompt("Hello");
  await claude.until(({ outcome, unread }) => outcome && !unread);
  assert.equal(connections, 0);
});

Deno.test("a session that has been given a prompt is not idle until it has answered", async () => {
  await using rig = await Rig.start();
  const idleAfter: (string | undefined)[] = [];
  rig.daemon.client.message.on((message) => {
    const session = message.type === "session" ? message.session : undefined;
    if (session?.activity === "idle" && session.queue.length === 0) idleAfter.push(session.outcome?.message);
  });
  const claude = await rig.claude({ prompt: "First @hold" });
  await claude.prompt("Second");
  await claude.prompt("Third");
  await rig.model.request("First");
  rig.model.release();
  await until("the last turn to end", rig.daemon.changed, () => idleAfter.length > 0);
  assert.equal(idleAfter[0], "You said: Third");
});

testSince("2.1.159", "report of a /clear", "a session follows /clear to its new conversation", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Hello" });
  const before = await claude.until(({ outcome, title }) => outcome && title);

  await claude.prompt("/clear");
  const after = await claude.until(({ claudeSessionId }) => claudeSessionId !== before.claudeSessionId);
  assert.equal(after.outcome, null);
  await claude.prompt("Build @bash");
  await claude.choose(await claude.dialog(), "allow");
  await claude.finished();
});
