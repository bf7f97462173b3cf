// Waiting out a usage limit, whatever the agent.

import assert from "node:assert/strict";
import { CONTINUE_PROMPT } from "../../../core/sessions/limit_waiter.ts";
import type { Command } from "../../../protocol/sessions.ts";
import { isAtWork } from "../../../protocol/to_review.ts";
import { FakeAgent } from "../../support/fake_agent.ts";
import { sessionWith } from "../../support/push_rig.ts";

const HOUR = 3_600_000;

/** Its turn is stopped by a limit, with one prompt queued. */
async function atLimit(resetsInMs: number | null = HOUR, setUp?: (agent: FakeAgent) => unknown): Promise<FakeAgent> {
  const agent = new FakeAgent();
  await setUp?.(agent);
  await agent.startTurn();
  await agent.prompt("Next");
  await hitLimit(agent, resetsInMs);
  return agent;
}

function hitLimit(agent: FakeAgent, resetsInMs: number | null): Promise<void> {
  const resetsAt = resetsInMs && Date.now() + resetsInMs;
  return agent.endTurn(null, { outcome: { kind: "limit", message: "Used up", at: Date.now(), resetsAt } });
}

Deno.test("a limit holds later prompts too, across a restart, and then the turn goes on before its queue", async () => {
  using agent = await atLimit();
  assert.deepEqual(await agent.prompt("Later"), { queued: true });
  await agent.session.queue.release();
  agent.restartDaemon();
  await agent.endTurn(null);
  await agent.wait(HOUR - 60_000);
  assert.deepEqual([agent.received, agent.queue], [[], ["Next (limit)", "Later (limit)"]]);
  assert(isAtWork(sessionWith("waits", agent.session.state)));

  await agent.wait(60_000);
  agent.restartDaemon();
  for (let turns = 0; turns < 4; turns++) await agent.endTurn();
  assert.deepEqual(agent.received, [CONTINUE_PROMPT, "Next", "Later"]);
});

Deno.test("a limit that another session hit holds this one, unless it is another agent's", async () => {
  using agent = new FakeAgent();
  await agent.endTurn();
  agent.usage.recordLimit("other" as Command, Date.now() + HOUR);
  await agent.prompt("One");
  await agent.endTurn();
  agent.usage.recordLimit("claude", Date.now() + HOUR);
  await agent.prompt("Two");
  assert.deepEqual(agent.received, ["One"]);
  await agent.wait(HOUR);
  assert.deepEqual(agent.received, ["One", "Two"]);
});

Deno.test("an agent that goes on by itself is left to, and one that only says so is not waited for forever", async () => {
  for (const keepsItsWord of [true, false]) {
    using agent = await atLimit(HOUR, (it) => it.continuer = "agent");
    await agent.wait(HOUR + 80_000);
    assert.deepEqual(agent.received, []);
    await (keepsItsWord ? agent.startTurn() : agent.wait(120_000));
    await agent.endTurn();
    await agent.endTurn();
    assert.deepEqual(agent.received, keepsItsWord ? ["Next"] : [CONTINUE_PROMPT, "Next"]);
  }
});

Deno.test("an agent that has just stopped waiting gets a moment to start its turn", async () => {
  using agent = await atLimit(HOUR, (it) => it.continuer = "agent");
  await agent.wait(HOUR);
  agent.continuer = "arboretum";
  await agent.wait(2000);
  assert.deepEqual([agent.received, agent.queue], [[], ["Next (limit)"]]);
});

Deno.test("a continuation that has yet to be typed gives way to any other turn", async () => {
  using agent = await atLimit(HOUR, (it) => it.obstacle = "A draft is in the way.");
  await agent.wait(HOUR);
  assert.deepEqual(agent.queue, [CONTINUE_PROMPT, "Next"]);
  await agent.startTurn();
  assert.deepEqual(agent.queue, ["Next"]);
});

Deno.test("a turn that hits the next limit as it goes on waits again", async () => {
  using agent = await atLimit();
  await agent.wait(HOUR);
  await hitLimit(agent, HOUR);
  assert.deepEqual(agent.queue, ["Next (limit)"]);
  await agent.wait(HOUR);
  await agent.endTurn();
  assert.deepEqual(agent.received, [CONTINUE_PROMPT, CONTINUE_PROMPT, "Next"]);
});

const CANCELLATIONS: Record<string, (agent: FakeAgent) => unknown> = {
  "Stop": (agent) => agent.session.stopTurn({ pause: true }),
  "the setting": (agent) => agent.usage.configure({ autoContinue: false }),
  "a key in the terminal": (agent) => agent.continuer = "nobody",
};
for (const [name, cancel] of Object.entries(CANCELLATIONS)) {
  Deno.test(`after ${name}, nothing goes on until the user does`, async () => {
    using agent = await atLimit(HOUR, (it) => it.continuer = "agent");
    await cancel(agent);
    await agent.wait();
    assert.equal(agent.continuer, "nobody");
    await agent.wait(2 * HOUR);
    assert.deepEqual([agent.received, agent.session.state.limitWait], [[], undefined]);
    await agent.session.queue.release();
    await agent.wait();
    assert.deepEqual(agent.received, ["Next"]);
  });
}

Deno.test("with the setting turned off and on again, the turn goes on", async () => {
  using agent = await atLimit(HOUR, (it) => (it.continuer = "agent", it.usage.configure({ autoContinue: false })));
  await agent.usage.configure({ autoContinue: true });
  await agent.wait(HOUR);
  assert.deepEqual(agent.received, [CONTINUE_PROMPT]);
});

Deno.test("a reset that is missing, past or absurd pauses only what is queued", async () => {
  for (const resetsInMs of [null, -HOUR, 1000 * 1000 * HOUR]) {
    using agent = await atLimit(resetsInMs);
    assert.equal(agent.session.state.outcome?.resetsAt, null);
    await agent.wait(HOUR);
    await agent.prompt("Later");
    assert.deepEqual([agent.received, agent.queue, agent.usage.state.limits], [["Later"], ["Next (limit)"], []]);
  }
});

Deno.test("a machine that sleeps through the reset goes on soon after it wakes", async () => {
  using agent = await atLimit();
  agent.clock.setSystemTime(Date.now() + 9 * HOUR);
  await agent.wait(20_000);
  assert.deepEqual(agent.received, [CONTINUE_PROMPT]);
});

Deno.test("a clock that is set back neither repeats a continuation nor hides the next limit", async () => {
  using agent = await atLimit(HOUR, (it) => it.clock.setSystemTime(100 * HOUR));
  await agent.wait(HOUR);
  agent.clock.setSystemTime(Date.now() - 5 * HOUR);
  await hitLimit(agent, HOUR);
  assert.deepEqual([agent.received, agent.queue], [[CONTINUE_PROMPT], ["Next (limit)"]]);
});

Deno.test("a reading is as old as its reply, and goes when its window resets", async () => {
  using agent = new FakeAgent();
  const [seenAt, resetsAt] = [Date.now(), Date.now() + HOUR];
  const windows = [{ window: "five_hour", usedPercent: 42, resetsAt }];
  const report = (costUsd: number) =>
    agent.say({ type: "StatusReported", at: Date.now(), windows, costUsd, isBilled: false });
  await report(1);
  await agent.wait();
  await report(1);
  assert.deepEqual(agent.usage.state.items, [{ agent: "claude", ...windows[0], seenAt }]);
  await report(2);
  assert.equal(agent.usage.state.items[0]?.seenAt, Date.now());
  await agent.wait(HOUR);
  assert.deepEqual(agent.usage.state.items, []);
});

Deno.test("a session that pays by API key is billed for what it adds, and shares no limit", async () => {
  using agent = new FakeAgent();
  const billed: number[] = [];
  agent.session.billed.on((usd) => billed.push(usd));
  // It is resumed at 5, asks for a title, replies, is cleared, and replies.
  for (const [costUsd, isBilled] of [[5, true], [6, false], [8, true], [8, true], [0, false], [1, true]] as const) {
    await agent.say({ type: "StatusReported", at: Date.now(), windows: [], costUsd, isBilled });
  }
  assert.deepEqual(billed, [3, 1]);
  await agent.endTurn();
  agent.usage.recordLimit("claude", Date.now() + HOUR);
  assert.deepEqual(await agent.prompt("One"), { queued: false });
});
