// What Claude is doing, and how its turn ended.

import assert from "node:assert/strict";
import { activityOf, type ActivitySigns, hasSpinner, lookOf } from "../../../core/agents/claude/state.ts";
import { outcomeOf, outcomeOfTurn } from "../../../core/agents/claude/turn_ending.ts";
import { captured, gridOf } from "../../support/screens.ts";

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

Deno.test("a reply from before a resume is no outcome", () => {
  const turn = [{ kind: "reply", text: "Done.", at: 1 }] as never;
  assert.deepEqual([outcomeOfTurn(turn, 2), outcomeOfTurn(turn, 1)?.message], [null, "Done."]);
});

Deno.test("a turn is known by its spinner where a status line has displaced the hint", () => {
  const { lines, cols } = captured("busy-spinner.v175-80x24.txt");
  const withoutHint = lines.filter((line) => !line.includes("esc to interrupt"));
  assert(hasSpinner(gridOf(withoutHint, cols)));
  assert(!hasSpinner(gridOf(withoutHint.map((line) => line.replace("Pouncing…", "Cooked for 2s")), cols)));
  // Before the registry has a status, a spinner is not yet a turn.
  assert.equal(lookOf(gridOf(withoutHint, cols)), "ready");
});
