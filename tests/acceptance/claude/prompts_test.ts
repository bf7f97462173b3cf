// Prompts from the composer: sent once, in order, and never into a dialog or a draft.

import assert from "node:assert/strict";
import { KEYS } from "../../../core/agents/screen/keys.ts";
import { MAX_PROMPT_BYTES } from "../../../protocol/limits.ts";
import { isAtLeast } from "../../support/claude.ts";
import { Rig } from "../../support/claude_rig.ts";

Deno.test("a prompt reaches the model as it was written", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "agents", cols: 60, rows: 20 });
  await claude.finished("You said: agents");

  const lines = Array.from({ length: 40 }, (_, n) => `${n + 1}. Überprüfe 日本語 🌳 and "quote" it`).join("\n");
  const texts = ["one\n\ntwo\n  three\nfour\nfive", lines, "word ".repeat(600) + "end", "ends in \\", "see @sr", "1"];
  for (const [index, text] of texts.entries()) {
    await claude.idle();
    assert.deepEqual(await claude.prompt(text), { queued: false });
    await rig.model.request(() => rig.model.requests.length === index + 2);
    assert.equal(rig.model.requests.at(-1)!.prompt, text);
  }
  await claude.prompt("safe\x1b[201~\r!touch escaped.txt\x03");
  assert.equal((await rig.model.request("safe")).prompt, "safe[201~\n!touch escaped.txt");
});

Deno.test("prompts wait behind a dialog, can be cancelled, and go in order once Claude is idle", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Build @bash" });
  const dialog = await claude.dialog();
  for (const text of ["1", "never mind", "last"]) assert.deepEqual(await claude.prompt(text), { queued: true });

  const { queue } = await claude.get();
  assert.deepEqual(queue.map(({ text }) => text), ["1", "never mind", "last"]);
  await rig.daemon.api.delete(`/sessions/${claude.id}/prompts/${queue[1]!.id}`);
  await claude.choose(dialog, "deny");

  await claude.finished("last");
  assert.deepEqual(rig.model.requests.map(({ prompt }) => prompt), ["Build @bash", "1", "last"]);
  assert(!rig.has("built.txt"));
});

Deno.test("images go with their own prompt, and not with the next", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude();
  const pixel = Uint8Array.fromBase64(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  );
  const upload = async () => (await rig.daemon.api.post<{ id: string }>("/images", new Blob([pixel]))).id;
  await claude.post("prompt", { text: "Compare these", images: [await upload(), await upload()] });
  await claude.prompt("And in words");

  assert.equal((await rig.model.request("Compare these")).images, 2);
  assert.equal((await rig.model.request("And in words")).images, 0);
});

Deno.test("a draft in the terminal is neither sent nor lost, and a prompt says when two hold it up", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude();
  await claude.idle();
  const terminal = claude.terminal();
  terminal.type("half a thought");
  await terminal.shows(/❯.half a thought/);

  await claude.prompt("From the phone");
  await claude.finished("From the phone");
  await terminal.shows(/You said[^]*❯.half a thought\s*\n─/);
  assert.deepEqual(rig.model.requests.map(({ prompt }) => prompt), ["From the phone"]);

  terminal.type(KEYS.ctrlS);
  await terminal.shows(/stashed/i);
  terminal.type("another");
  await terminal.shows(/❯.another/);
  const sending = claude.prompt("Held up");
  assert.match((await claude.until(({ queue }) => queue[0]?.obstacle)).queue[0]!.obstacle!, /draft.*stashed/);
  terminal.type(KEYS.clearLine);
  await Promise.all([sending, claude.finished("Held up")]);
});

Deno.test("Stop interrupts a turn, and the next prompt goes alone", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Think hard @hold" });
  await rig.model.request("Think hard");
  await claude.until(({ activity }) => activity === "busy");
  await Promise.all([claude.post("interrupt"), claude.post("interrupt")]);
  assert.equal((await claude.idle()).outcome, null);
  await claude.post("interrupt");

  await claude.prompt("Something else");
  assert.equal((await claude.finished("Something else")).outcome!.message, "You said: Something else");
});

Deno.test("a prompt at the limit arrives, at launch or later, and one over it is refused", async () => {
  await using rig = await Rig.start();
  const sized = (start: string, bytes: number) => `${start} `.padEnd(bytes - 4, "lorem ipsum\n") + " end";
  const claude = await rig.claude({ prompt: sized("Launch", MAX_PROMPT_BYTES) });
  assert((await rig.model.request("Launch")).prompt.includes(sized("Launch", MAX_PROMPT_BYTES)));
  await claude.prompt(sized("Later", MAX_PROMPT_BYTES));
  assert((await rig.model.request("Later")).prompt.includes(sized("Later", MAX_PROMPT_BYTES)));

  const over = sized("Over", MAX_PROMPT_BYTES + 1);
  await assert.rejects(claude.prompt(over), { status: 413 });
  await assert.rejects(rig.claude({ prompt: over }), { status: 413 });
  await assert.rejects(claude.prompt(" \x07\n"), { status: 400 });
});

Deno.test("a shell and an exited session take no prompt, and an unknown mode starts nothing", async () => {
  await using rig = await Rig.start();
  const shell = await rig.daemon.startSession({ command: "bash", cwd: rig.project });
  assert.deepEqual([shell.activity, shell.waitingFor, shell.dialog], [null, null, null]);
  await assert.rejects(rig.session(shell.id).prompt("ls"), { status: 409, message: /shell/ });

  const claude = await rig.claude({ permissionMode: "default" });
  await claude.idle();
  await rig.daemon.api.delete(`/sessions/${claude.id}`);
  await assert.rejects(claude.prompt("Hello"), { status: 409, message: /exited/ });

  await assert.rejects(rig.claude({ permissionMode: "reckless" }), { status: 400, message: /acceptEdits/ });
  await assert.rejects(rig.claude({ permissionMode: "--print" }), { status: 400 });
  const manual = rig.claude({ permissionMode: "manual" });
  if (!isAtLeast("2.1.220")) await assert.rejects(manual, { status: 400, message: /takes.*default/ });
  else await (await manual).idle();
});
