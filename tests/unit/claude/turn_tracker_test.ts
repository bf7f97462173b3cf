// Which turn a prompt's hook belongs to.

import assert from "node:assert/strict";
import { TurnTracker } from "../../../core/agents/claude/turn_tracker.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import { gridOf } from "../../support/screens.ts";
import { until } from "../../support/until.ts";

const RULE = "─".repeat(60);
const BLOCKED = [
  "● UserPromptSubmit operation blocked by hook:",
  "  No",
  "  Original prompt: Tell",
  RULE,
  "❯ Tell",
  RULE,
];

for (const moment of ["busy", "idle again", "refused"]) {
  Deno.test(`a blocked prompt is one refused turn, if our hook comes when Claude is ${moment}`, async () => {
    const changed = new Emitter();
    using turns = new TurnTracker({
      since: () => 0,
      read: () => Promise.resolve({ turn: [], screen: gridOf(BLOCKED, 60) }),
      readReset: () => Promise.resolve(null),
      onChange: () => changed.emit(),
      onPromptReturned() {},
    });
    const reach = (now: string) => now === moment && turns.receive("Tell");

    turns.setSubmitting(true);
    turns.follow("working", "busy@1", 1);
    reach("busy");
    turns.follow("idle", "idle@2", 2);
    reach("idle again");
    await until("the refusal", changed, () => turns.isSettled);
    reach("refused");

    const events = turns.takeEvents().map(({ type, refusedPrompt }) => refusedPrompt ? "refused" : type);
    assert.deepEqual(events, ["TurnStarted", "refused"]);
    assert(turns.receive("The next prompt") && turns.isAboutToStart);
  });
}
