// A `claude` that the user starts by hand: found, answered, and never forked by accident.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { titleAfter } from "../../support/claude.ts";
import { Rig } from "../../support/claude_rig.ts";
import { runCli } from "../../support/daemon.ts";
import { until } from "../../support/until.ts";
import { UserTerminal } from "../../support/user_terminal.ts";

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

Deno.test("its dialog keeps its id across restarts, and one that opened with no daemon is answered too", async () => {
  await using rig = await withInstalledHooks();
  const terminal = rig.use(new UserTerminal(rig.sandbox, { cwd: rig.project }));
  terminal.run("exec claude 'Make them @two'");
  const byHand = await rig.external();
  const isAnswerable = ({ dialog }: SessionSummary) => dialog?.options.length;
  const first = (await byHand.until(isAnswerable)).dialog!;
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    await rig.daemon.restart(signal);
    const { dialog } = await byHand.until(isAnswerable);
    assert.deepEqual([dialog!.id, dialog!.detail], [first.id, "touch first.txt"]);
  }

  // The first is answered in the terminal while no daemon runs. Its hook stays open, and must not come back.
  await rig.daemon.stop("SIGKILL");
  const asks = (about: RegExp) => until(`${about}`, terminal.changed, () => about.test(terminal.lines.join("\n")));
  await asks(/Bash command[^]*touch first[^]*Do you want/);
  terminal.type("1");
  await asks(/Bash command[^]*touch second[^]*Do you want/);
  await rig.daemon.start();
  const second = (await byHand.until(isAnswerable)).dialog!;
  assert.equal(second.detail, "touch second.txt");
  await assert.rejects(byHand.choose(first, "allow"), { code: "stale_dialog" });
  await byHand.choose(second, "allow");
  await byHand.finished();
  assert(rig.has("first.txt") && rig.has("second.txt"));
});

Deno.test("without the hook, it shows as waiting in another terminal, and can be taken over", async () => {
  await using rig = await Rig.start();
  await rig.byHand("claude 'Build it @bash'");
  const byHand = await rig.external();

  const dialog = await byHand.dialog();
  assert.deepEqual([dialog.options, dialog.questions], [[], undefined]);
  await assert.rejects(byHand.answer(dialog, { optionId: "allow" }), { status: 409, message: /another terminal/ });
  const { claudeSessionId } = await byHand.until(({ title }) => title === titleAfter("Build it @bash"));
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
