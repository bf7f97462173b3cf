// The queue of prompts, whatever the agent.

import assert from "node:assert/strict";
import { retryPromptAfter } from "../../../core/sessions/retry_prompt.ts";
import { FakeAgent } from "../../support/fake_agent.ts";

Deno.test("prompts go one a turn, in order, and can be edited or cancelled until then", async () => {
  using agent = new FakeAgent();
  for (const text of ["one", "two", "three"]) assert.deepEqual(await agent.prompt(text, text), { queued: true });
  await agent.session.queue.edit("three", "the third");
  await agent.session.queue.cancel("two");
  await assert.rejects(agent.session.queue.edit("three", ""), { kind: "invalid" });
  await agent.endTurn();
  assert.deepEqual([agent.received, agent.queue], [["one"], ["the third"]]);
  await assert.rejects(agent.session.queue.edit("one", "too late"), { kind: "not_found" });
  await agent.endTurn();
  await agent.endTurn();
  assert.deepEqual(await agent.prompt("four"), { queued: false });
  assert.deepEqual(agent.received, ["one", "the third", "four"]);
});

for (const kind of ["error", "limit"] as const) {
  Deno.test(`a turn that ends in ${kind} pauses what is queued, across a restart, and no later prompt`, async () => {
    using agent = new FakeAgent();
    await agent.startTurn();
    await agent.prompt("tidy up");
    await agent.endTurn(kind);
    agent.restartDaemon();
    await agent.endTurn(null);
    assert.deepEqual([agent.received, agent.queue], [[], [`tidy up (${kind})`]]);

    assert.deepEqual(await agent.prompt("later"), { queued: false });
    await agent.endTurn();
    assert.deepEqual(agent.received, ["later"]);
    await agent.session.queue.release();
    await agent.wait();
    assert.deepEqual(agent.received, ["later", "tidy up"]);
  });
}

Deno.test("an error that is reported again pauses nothing that came after it", async () => {
  using agent = new FakeAgent();
  await agent.endTurn("error");
  const { outcome } = agent.session.state;
  agent.restartDaemon();
  await agent.prompt("go on");
  await agent.endTurn(null, { outcome });
  assert.deepEqual(agent.received, ["go on"]);
});

Deno.test("Stop pauses only when asked to, and stops the turn even on a full disk", async () => {
  using agent = new FakeAgent();
  await agent.prompt("one");
  await agent.prompt("two");
  await agent.session.stopTurn();
  await agent.endTurn(null);
  await agent.session.stopTurn({ pause: true });
  await agent.endTurn(null);
  assert.deepEqual([agent.received, agent.queue], [["one"], ["two (stop)"]]);

  agent.isDiskFull = true;
  await assert.rejects(agent.session.stopTurn({ pause: true }), /full/);
  assert.equal(agent.interrupts, 3);
});

Deno.test("Retry goes first and once, however many press it, and the queue follows only a success", async () => {
  using agent = new FakeAgent();
  await agent.prompt("tidy up");
  await agent.endTurn("error");
  await Promise.all([agent.session.retry("do it"), agent.session.retry("do it")]);
  await agent.wait();
  await assert.rejects(agent.session.retry("do it"), { code: "nothing_to_retry" });
  await agent.endTurn("error");
  assert.deepEqual([agent.received, agent.queue], [["do it"], ["tidy up (error)"]]);

  await agent.session.retry("do it");
  await agent.wait();
  await agent.endTurn();
  assert.deepEqual(agent.received, ["do it", "do it", "tidy up"]);
});

Deno.test("Retry repeats a prompt only if nothing came of it", () => {
  const [prompt, error] = [{ kind: "prompt", text: "Deploy" }, { kind: "error", text: "400" }];
  assert.equal(retryPromptAfter([prompt, error] as never), "Deploy");
  assert.match(retryPromptAfter([prompt, { kind: "result" }, error] as never), /Continue from where/);
});

Deno.test("a prompt that cannot be sent stays and says why, and one that is refused comes back", async () => {
  using agent = new FakeAgent();
  await agent.endTurn();
  agent.obstacle = "Close the menu.";
  assert.deepEqual(await agent.prompt("a secret"), { queued: true });
  assert.equal(agent.session.state.queue[0]!.obstacle, "Close the menu.");
  agent.obstacle = undefined;
  await agent.wait();
  assert.deepEqual(agent.queue, []);

  await agent.endTurn("error", { refusedPrompt: true });
  assert.partialDeepStrictEqual(agent.session.state.queue, [{
    text: "a secret",
    obstacle: "It error",
    pausedBy: "error",
  }]);
  await agent.session.retry("not this");
  await agent.wait();
  assert.deepEqual([agent.received, agent.queue], [["a secret", "a secret"], []]);
});

Deno.test("a prompt is sent once, if the daemon dies as it is sent or its request comes again", async () => {
  using agent = new FakeAgent();
  await agent.endTurn();
  agent.beforeArrival = () => new Promise(() => agent.received.push("lost answer"));
  await agent.prompt("lost answer", "first");
  agent.beforeArrival = () => {};
  agent.restartDaemon();
  await agent.endTurn();
  assert.deepEqual(await agent.prompt("lost answer", "first"), { queued: false });
  assert.deepEqual([agent.received, agent.queue], [["lost answer"], []]);
});

Deno.test("a prompt is known again if the daemon died as soon as it was in the queue", async () => {
  using agent = new FakeAgent();
  await agent.session.rows.prompts.set([{ id: "first", text: "just saved", imagePaths: [] }]);
  agent.restartDaemon();
  await agent.endTurn();
  await agent.endTurn();
  await agent.prompt("just saved", "first");
  assert.deepEqual([agent.received, agent.queue], [["just saved"], []]);
});
