// Questions and plans, checked by what the model receives.

import assert from "node:assert/strict";
import { PATHS, Rig } from "../../support/claude_rig.ts";
import { PLAN, QUESTIONS } from "../../support/scripted_model.ts";

const { database, features, deploy } = QUESTIONS;

for (const path of PATHS) {
  Deno.test(`by ${path}: a question takes a choice, several choices or the user's own words`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude();
    const cases = [
      ["@ask", database, ["SQLite"]],
      ["@ask", database, ["Redis, with 2 replicas"]],
      ["@askmulti", features, ["Search", "Reviews"]],
      ["@askmulti", features, ["Coupons", "Gift cards"]],
    ] as const;
    for (const [index, [keyword, { question, multiSelect, options }, labels]] of cases.entries()) {
      await claude.prompt(`${keyword} number ${index}`);
      const dialog = await claude.dialog();
      assert.deepEqual([dialog.kind, dialog.questions], ["question", [{ question, multiSelect, options }]]);
      await assert.rejects(claude.answer(dialog, { answers: {} }), { status: 400, message: /has no answer/ });
      await claude.answer(dialog, { answers: { [question]: [...labels] } });

      const { results } = await rig.model.request(({ prompt, step }) => prompt.endsWith(`${index}`) && step === 1);
      assert.equal(results[0]!.text.split(`"${question}"="`)[1]?.split('"')[0]?.trim(), labels.join(", "));
    }
  });

  Deno.test(`by ${path}: several questions are answered at once, whatever was begun in the terminal`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude({ prompt: "Ask me @askmany" });
    const terminal = claude.terminal(45, 30);
    const dialog = await claude.dialog();
    assert.equal(dialog.questions?.length, 3);
    await terminal.answer(/❯ 1\. PostgreSQL/, "1");
    await terminal.answer(/❯ 1\. \[ \] Search/, "1");
    await terminal.shows(/\[✔\] Search/);

    const answers = { [database.question]: ["MongoDB"], [features.question]: ["Reviews"], [deploy.question]: ["A Pi"] };
    await claude.answer(dialog, { answers });
    const [result] = await rig.results();
    for (const [question, [label]] of Object.entries(answers)) {
      assert(result!.includes(`"${question}"="${label}"`), result);
    }
  });

  Deno.test(`by ${path}: a plan gets feedback, and then approval that grants nothing more`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude({ prompt: "Plan it @plan", permissionMode: "plan" });

    const draft = await claude.dialog();
    assert.deepEqual([draft.kind, draft.format, draft.detail], ["plan", "markdown", PLAN]);
    await claude.choose(draft, "deny", "Start with the tests");
    assert.match((await rig.results(2))[1]!, /Start with the tests/);

    await claude.prompt("Once more @plan");
    await claude.choose(await claude.dialog(), "allow");
    await rig.model.request(({ results }) => results.some(({ text }) => /approved/.test(text)));

    await claude.prompt("Go on @write");
    assert.equal((await claude.dialog()).kind, "permission");
  });

  Deno.test(`by ${path}: words that overflow a phone's screen arrive whole, or are refused before any key`, async () => {
    // Some releases would leave a command in plan mode to auto mode's classifier, and show no dialog.
    await using rig = await Rig.start({ path, settings: { useAutoModeDuringPlan: false } });
    const words = (start: string) => `${start} ${"1. think it over, ".repeat(80)}and that is all`;
    const arrival = (start: string) => rig.model.request(({ raw }) => raw.includes(words(start)));
    const claude = await rig.claude({ prompt: "Plan it @plan", permissionMode: "plan", cols: 45, rows: 24 });

    await claude.choose(await claude.dialog(), "deny", words("Feedback"));
    await arrival("Feedback");
    await claude.prompt("Ask me @ask");
    const question = await claude.dialog();
    // On a busy machine the screen is read before the hook arrives.
    if (path === "hook") await claude.until(({ dialog }) => dialog?.options.some(({ id }) => id === "deny"));
    const reply = (text: string) => claude.answer(question, { answers: { [database.question]: [text] } });
    if (path === "screen") await assert.rejects(reply(words("Answer")), { status: 400, message: /270 characters/ });
    const fitting = words("Answer").slice(0, path === "screen" ? 270 : undefined).trim();
    await reply(fitting);
    await rig.model.request(({ raw }) => raw.includes(fitting));

    await claude.prompt("Build it @bash");
    await claude.choose(await claude.dialog(), "deny", words("Reason"));
    await arrival("Reason");
  });
}
