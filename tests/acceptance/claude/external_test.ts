// A `claude` that the user starts by hand: found, answered, and never forked by accident.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Rig } from "../../support/claude_rig.ts";
import { runCli } from "../../support/daemon.ts";
import { TITLE } from "../../support/scripted_model.ts";
import { until } from "../../support/until.ts";

async function withInstalledHooks(): Promise<Rig> {
  const rig = await Rig.start();
  assert.equal((await runCli(rig.sandbox, ["hooks", "install"])).code, 0);
  return rig;
}

Deno.test("it is found, answered through the installed hook, and resumed where it began once it is dead", async () => {
  await using rig = await withInstalledHooks();
  const terminal = await rig.byHand("claude 'Build it @bash'");
  const byHand = await rig.external();

  const dialog = await byHand.dialog();
  assert.equal(dialog.detail, "touch built.txt");
  await byHand.choose(dialog, "allow");
  await byHand.finished();
  assert(rig.has("built.txt"));

  terminal.type("Go down @cd please");
  await terminal.shows(/@cd please/);
  terminal.type("\r");
  assert.equal((await rig.results(2))[1], join(rig.project, "src"));
  const { claudeSessionId, pid, cwd } = await byHand.until(({ activity, title }) => activity === "idle" && title);
  assert.equal(cwd, rig.project);
  const resume = { resume: claudeSessionId!, cwd: rig.sandbox.home };
  await assert.rejects(rig.claude(resume), { status: 409, code: "conversation_live" });
  await assert.rejects(byHand.prompt("Hello"), { status: 409 });

  await terminal.shows(/Go down[^]*Done\./);
  await rig.daemon.untilRecorded(claudeSessionId, "pwd");
  Deno.kill(pid!, "SIGKILL");
  const isGone = async () => (await rig.daemon.sessions()).every(({ managed }) => managed);
  await until("the killed session to leave the list", rig.daemon.changed, isGone);

  const resumed = await rig.claude({ ...resume, prompt: "Where are we? @bash:pwd" });
  const { results, raw } = await rig.model.request(({ prompt, step }) => prompt.includes("Where are we") && step === 1);
  assert.equal(results[0]!.text, rig.project);
  assert.match(raw, /Build it @bash/);
  assert.partialDeepStrictEqual(await resumed.finished(), { claudeSessionId, cwd: rig.project, managed: true });
});

Deno.test("without the hook, it shows as waiting in another terminal, and can be taken over", async () => {
  await using rig = await Rig.start();
  await rig.byHand("claude 'Build it @bash'");
  const byHand = await rig.external();

  const dialog = await byHand.dialog();
  assert.deepEqual([dialog.options, dialog.questions], [[], undefined]);
  await assert.rejects(byHand.answer(dialog, { optionId: "allow" }), { status: 409, message: /another terminal/ });
  const { claudeSessionId } = await byHand.until(({ title }) => title === TITLE);
  await rig.daemon.restart();
  assert.equal((await byHand.get()).managed, false);

  const ours = await rig.claude({ resume: claudeSessionId!, takeOver: true });
  assert.equal((await ours.idle()).claudeSessionId, claudeSessionId);
  await assert.rejects(byHand.get(), { status: 404 });
  assert(!rig.has("built.txt"));
});

Deno.test("the installed hook holds up neither a script nor a subagent", async () => {
  await using rig = await withInstalledHooks();
  const terminal = await rig.byHand("claude -p 'Script @bash' && claude 'Delegate @agentbash'");
  await rig.model.request(({ prompt, step }) => prompt.includes("Script") && step === 1);
  assert(!rig.has("built.txt"));

  await terminal.answer(/❯ 1\. Yes/, "1");
  await rig.model.request(({ prompt, step }) => prompt.includes("Build it") && step === 1);
  assert(rig.has("built.txt"));
});

Deno.test("with the hook installed, a session of ours still gets each dialog once", async () => {
  await using rig = await withInstalledHooks();
  const claude = await rig.claude({ prompt: "Make them @two" });
  for (const command of ["touch first.txt", "touch second.txt"]) {
    const dialog = await claude.dialog();
    assert.equal(dialog.detail, command);
    await claude.choose(dialog, "allow");
  }
  await claude.finished();
  assert.equal((await rig.daemon.sessions()).length, 1);
});
