// Turns, what is unread, and answers, whatever the agent.

import assert from "node:assert/strict";
import { asPredecessor } from "../../../core/sessions/predecessors.ts";
import { FakeAgent } from "../../support/fake_agent.ts";
import { permission, sessionWith } from "../../support/push_rig.ts";

Deno.test("a reply is news once: not from a second source, and not again after a slash command", async () => {
  using agent = new FakeAgent();
  await agent.startTurn();
  assert.equal(agent.session.state.outcome, null);
  await agent.endTurn();
  const { outcome, unread } = agent.session.state;
  assert.deepEqual([outcome?.message, unread], ["It finished", true]);

  agent.session.markRead();
  await agent.say({ type: "TurnEnded", outcome: { ...outcome!, at: outcome!.at + 50 } });
  await agent.startTurn();
  await agent.endTurn(null, { outcome });
  assert.partialDeepStrictEqual(agent.session.state, { outcome, unread: false });

  await agent.startTurn();
  await agent.endTurn();
  assert.equal(agent.session.state.unread, true);
});

Deno.test("a turn that went unseen is news, though it ended in the same words", async () => {
  using agent = new FakeAgent();
  await agent.endTurn();
  agent.session.markRead();
  agent.restartDaemon();
  await agent.endTurn();
  assert.equal(agent.session.state.unread, true);
});

Deno.test("every turn that starts ends, if only because its process does", async () => {
  using agent = new FakeAgent();
  await agent.startTurn();
  await agent.endTurn(null);
  await agent.startTurn();
  agent.session.detach();
  assert.deepEqual(agent.turnEvents, ["TurnStarted", "TurnEnded", "TurnStarted", "TurnEnded"]);
});

Deno.test("of two answers the first counts, and a late one is told what happened", async () => {
  using agent = new FakeAgent();
  const [first, second] = [permission(), permission()];
  const answer = (dialogId: string, optionId: string, name: string) =>
    agent.session.submitAnswer({ dialogId, optionId }, { id: name, name });
  await agent.ask(first);
  await assert.rejects(answer(first.id, "maybe", "the desk"), { kind: "invalid" });
  const denying = answer(first.id, "no", "the desk");
  await assert.rejects(answer(first.id, "yes", "the phone"), { code: "stale_dialog", message: /denied from the desk/ });
  await denying;

  await agent.ask(second);
  await assert.rejects(answer(first.id, "yes", "the phone"), { code: "stale_dialog" });
  await agent.ask(null);
  await assert.rejects(answer(second.id, "yes", "the phone"), { message: /in the terminal/ });
  assert.deepEqual(agent.answers.map(({ option }) => option?.intent), ["deny"]);
});

Deno.test("a first prompt whose turn has ended is not left to be sent again", async () => {
  using agent = new FakeAgent();
  const { rows } = agent.session;
  const leftOver = () => asPredecessor(sessionWith("session", { claudeSessionId: "c" }), rows).launch?.prompt;
  await rows.launch.set({ claudeSessionId: "c", prompt: "Deploy it" });
  assert.equal(leftOver(), "Deploy it");
  await agent.endTurn();
  assert.equal(leftOver(), undefined);
});

Deno.test("a listener holds a prompt and the news of a turn's end, but neither for 2 s", async () => {
  using agent = new FakeAgent();
  await agent.endTurn(null);
  for (const holds of [agent.holds.prompts, agent.holds.endings]) {
    holds.on(({ waitFor }) => waitFor(new Promise(() => {})));
  }

  await agent.session.queue.add({ id: "held", text: "Go", imagePaths: [] });
  await agent.wait(1000);
  assert.deepEqual(agent.received, []);
  await agent.wait(900);
  assert.deepEqual(agent.received, ["Go"]);

  await agent.say({ type: "TurnEnded", outcome: null });
  await agent.say({ type: "ActivityChanged", activity: "idle", waitingFor: null });
  await agent.wait(1000);
  assert.equal(agent.session.state.activity, "busy");
  await agent.wait(900);
  assert.equal(agent.session.state.activity, "idle");
});
