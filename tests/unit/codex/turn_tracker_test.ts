import assert from "node:assert/strict";
import { install } from "@sinonjs/fake-timers";
import type { Turn } from "../../../core/agents/codex/rollouts/follower.ts";
import { type TurnEvidence, TurnTracker } from "../../../core/agents/codex/turn_tracker.ts";

const NOW = 1_000_000;

/** What a tracker reports for these states of the terminal, ten seconds after the last of which it looks once more. */
function reported(turn: Turn, ...states: TurnEvidence["state"][]): string[] {
  const clock = install({ now: NOW, toFake: ["Date"] });
  try {
    const tracker = new TurnTracker(NOW - 60_000, false);
    const look = (state: TurnEvidence["state"]) => tracker.update({ turns: [turn], state, hasBox: true });
    const events = states.flatMap(look);
    clock.tick(10_000);
    events.push(...look(states.at(-1)!));
    assert(!tracker.isBusy);
    return events.map((it) => it.type === "TurnEnded" ? it.outcome?.kind ?? "stopped" : "started");
  } finally {
    clock.uninstall();
  }
}

const finishedAt = (at: number): Turn => ({ at, prompt: "Go", outcome: { kind: "finished", message: "Done.", at } });

Deno.test("a quick turn that the terminal reports late is one turn", () => {
  assert.deepEqual(reported(finishedAt(NOW), "idle", "working", "done"), ["started", "finished"]);
});

Deno.test("a turn that ended while no daemon ran has only its ending, and one from before a resume has nothing", () => {
  assert.deepEqual(reported(finishedAt(NOW - 30_000), "done"), ["finished"]);
  assert.deepEqual(reported({ at: NOW - 90_000, prompt: "Cut short" }, "idle"), []);
});

Deno.test("a turn whose end the rollout lacks ends when the terminal says so", () => {
  assert.deepEqual(reported({ at: NOW, prompt: "Go" }, "working", "done"), ["started", "error"]);
  assert.deepEqual(reported({ at: NOW, prompt: "Go" }, "working", "idle"), ["started", "stopped"]);
});
