// State as a table of observations, and outcomes as a story of events.

import assert from "node:assert/strict";
import { outcomeOf, Outcomes } from "../../../core/sessions/outcomes.ts";
import { SessionRow } from "../../../core/sessions/session_row.ts";
import { activityOf, type ActivitySigns } from "../../../core/agents/claude/state.ts";
import { Sandbox } from "../../support/sandbox.ts";

const TABLE: [string, ActivitySigns, string][] = [
  ["a turn", { status: "busy", look: "working" }, "busy"],
  ["a turn, read in the transcript view", { status: "busy", look: "other" }, "busy"],
  ["a form that the registry misses", { status: "busy", look: "form" }, "waiting"],
  ["a dialog not yet drawn", { status: "waiting", look: "ready" }, "waiting"],
  ["a registry left behind by a hook's answer", { status: "waiting", look: "working", overdue: true }, "busy"],
  [
    "a dialog held back by typing",
    { status: "waiting", look: "working", overdue: true, report: "state=blocked" },
    "waiting",
  ],
  ["a wait that nothing recognises", { status: "waiting", look: "other", overdue: true }, "waiting"],
  ["a wait in another terminal", { status: "waiting" }, "waiting"],
  ["a finished turn", { status: "idle", look: "ready" }, "idle"],
  ["a finished turn with a background shell", { status: "shell", look: "ready", report: "state=working" }, "idle"],
  ["a status from a later version", { status: "compacting", look: "ready" }, "busy"],
  ["start-up", { look: "blank" }, "busy"],
  ["a start-up dialog", { look: "form" }, "waiting"],
  ["a sign-in screen", { look: "other" }, "waiting"],
  ["start-up or the resume picker, in another terminal", {}, "idle"],
  ["no registry, at the prompt", { look: "ready", report: "state=done:app=claude-code" }, "idle"],
  ["no registry, working by its footer", { look: "working" }, "busy"],
  ["no registry, working by its report", { look: "ready", report: "state=working" }, "busy"],
  ["no registry, a dialog behind a draft", { look: "ready", report: "state=blocked:kind=permission" }, "waiting"],
];

Deno.test("activity follows from the observations", () => {
  for (const [what, observations, activity] of TABLE) assert.equal(activityOf(observations), activity, what);
});

Deno.test("only a failure can be a limit", () => {
  assert.equal(outcomeOf("I added a rate limit.", false, 0).kind, "finished");
  assert.equal(outcomeOf("API Error: 529 Overloaded", true, 0).kind, "error");
  assert.equal(outcomeOf("You've hit your limit · resets 5pm", true, 0).kind, "limit");
  assert.equal(outcomeOf("Try later", true, 0, "rate_limit").kind, "limit");
});

Deno.test("a reply is news once: not from before a resume, not from both sources, not again after a slash command", async () => {
  await using sandbox = new Sandbox();
  const outcomes = new Outcomes(new SessionRow(await sandbox.context(), "outcomes", "one"));
  const reply = (at: number) => ({ text: "Done.", isError: false, at, uuid: "" });
  const turn = (stops: boolean) => {
    outcomes.follow(false);
    if (stops) outcomes.hear({ hook_event_name: "Stop", session_id: "", last_assistant_message: "Done." });
    assert.equal(outcomes.state.outcome, null);
    outcomes.follow(true);
  };

  outcomes.read(reply(1), 2);
  assert.equal(outcomes.state.outcome, null);
  turn(true);
  const { outcome, unread } = outcomes.state;
  assert.deepEqual([outcome?.message, unread], ["Done.", true]);

  outcomes.markRead();
  outcomes.read(reply(3), 2);
  turn(false);
  outcomes.read(reply(3), 2);
  assert.deepEqual(outcomes.state, { outcome, unread: false });

  turn(false);
  outcomes.read(reply(Date.now() + 1), 2);
  assert.equal(outcomes.state.unread, true);
});
