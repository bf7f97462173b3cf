// What is Codex's own: its dialogs, its files and its settings.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../../cli/checks/finding.ts";
import type { AgentInfo } from "../../../protocol/agents.ts";
import type { AgentOptions } from "../../../protocol/controls.ts";
import type { List } from "../../../protocol/rest.ts";
import type { Usage } from "../../../protocol/usage.ts";
import { AgentsRig } from "../../support/agents_rig.ts";
import { CODEX_VERSION } from "../../support/codex.ts";
import { runCli } from "../../support/daemon.ts";
import { refused } from "../../support/forest.ts";
import { TestRepo } from "../../support/repo.ts";
import { RESETS_AT } from "../../support/scripted_responses.ts";

Deno.test("Codex", async (t) => {
  await using rig = await AgentsRig.start();
  const { daemon, sandbox, models: { codex: model } } = rig;
  const config = join(sandbox.env.CODEX_HOME!, "config.toml");
  const settings = await Deno.readTextFile(config);
  const described = async () =>
    (await daemon.api.get<List<AgentInfo>>("/agents")).items.find(({ id }) => id === "codex")!;
  const doctor = async () => {
    const findings: Finding[] = JSON.parse((await runCli(sandbox, ["doctor", "--json"])).stdout);
    const { status, detail } = findings.find(({ name }) => name === "Codex")!;
    return `${status}: ${detail}`;
  };
  const { models } = await daemon.api.get<AgentOptions>("/agents/codex/options");
  const chosen = { model: models[1]!.id, effort: "high" };
  const { tree, session } = await rig.task({ agent: "codex", prompt: "@twice:echo x >> count.txt", ...chosen });

  await t.step(
    "the same command twice is two dialogs, and an answer to the first does not reach the second",
    async () => {
      const first = await session.dialog();
      using terminal = session.terminal(120, 36);
      await terminal.answer(/Yes, proceed/, "y");
      const second = await session.dialog();
      await refused(session.choose(first, "allow"), 409, /answered in the terminal/);
      await session.choose(second, "deny");
      await session.idle();
      assert.equal(await Deno.readTextFile(join(tree.path, "count.txt")), "x\n");
    },
  );

  await t.step("it runs the chosen model, and reports that and its usage", async () => {
    const { model: running, effort } = await session.get();
    assert.deepEqual([model.requests[0]!.model, running, effort], [chosen.model, chosen.model, "high"]);
    await refused(session.post("controls", { effort: "low" }), 409, /only at its start/);
    const { items } = await daemon.api.get<Usage>("/usage");
    assert.deepEqual(items.map(({ agent, window, usedPercent }) => [agent, window, usedPercent]), [[
      "codex",
      "five_hour",
      12,
    ]]);
  });

  await t.step("a script's command and edit are each a dialog", async () => {
    await session.prompt("@script:scripted.js");
    const command = await session.dialog();
    assert.equal(command.detail, "touch scripted.txt");
    await session.choose(command, "allow");
    const edit = await session.dialog();
    assert(edit.detail.includes("+export const answer = 42;") && !edit.truncated, edit.detail);
    await session.choose(edit, "allow_always");
    await session.finished();
    assert(tree.has("scripted.txt") && tree.has("scripted.js"));
  });

  await t.step("on a phone's screen a long command is still whole, and can be denied", async () => {
    using terminal = session.terminal(45, 20);
    await session.prompt("@bashmulti");
    const dialog = await session.dialog();
    await terminal.shows(/view all/);
    assert.deepEqual([dialog.detail.split("\n").length, dialog.truncated], [60, undefined]);
    await session.choose(dialog, "deny");
    await session.idle();
  });

  await t.step("a draft holds a prompt back, and a view that is not understood shows as a wait", async () => {
    using terminal = session.terminal();
    terminal.type("my draft");
    await terminal.shows(/my draft/);
    const long = `${"A long prompt. ".repeat(200)}\nIts end.`;
    await session.prompt(long);
    await session.until(({ queue }) => queue[0]?.obstacle?.includes("draft"));
    terminal.type("\x15");
    assert.equal((await model.request("A long prompt")).prompt.trim(), long);
    await session.finished("You said: A long prompt");

    await session.prompt("/status");
    const dialog = await session.dialog();
    assert(dialog.kind === "unknown" && dialog.detail.includes("Session status"), JSON.stringify(dialog));
    await session.answer(dialog, { optionId: "escape" });
    await session.idle();
  });

  await t.step("an image goes with its prompt", async () => {
    const body = await Deno.readFile(new URL("../../../docs/images/phone.png", import.meta.url));
    const { id } = await (await daemon.fetch("/api/v1/images", { method: "POST", body })).json();
    await session.post("prompt", { text: "What is this?", images: [id] });
    assert((await model.request("What is this?")).raw.includes("data:image/"));
    await session.finished("What is this?");

    // The daemon dies between the image and the text.
    using terminal = session.terminal();
    const earlier = (await terminal.shows(/What is this/)).match(/\[Image #/g)?.length ?? 0;
    const request = session.post("prompt", { text: "And now?", images: [id] }).catch(() => {});
    await terminal.shows(new RegExp(`(\\[Image #[^]*){${earlier + 1}}`));
    await daemon.restart();
    await request;
    await session.finished("And now?");
  });

  await t.step("a question in plan mode is answered by its option", async () => {
    using terminal = session.terminal();
    await terminal.answer(/Ask Codex/, "\x1b[Z");
    await terminal.shows(/Plan mode/);
    await session.prompt("@ask");
    await session.answer(await session.dialog(), { answers: { "Which database?": ["SQLite"] } });
    await session.finished();
    assert.match(model.requests.at(-1)!.results[0]!, /SQLite/);
  });

  await t.step("a fork is a conversation of its own, and a turn that its file lacks still ends", async () => {
    const { claudeSessionId } = await session.get();
    const fork = await rig.startSession({
      command: "codex",
      resume: claudeSessionId!,
      fork: true,
      prompt: "in a fork",
    });
    const forkId = (await fork.finished("in a fork")).claudeSessionId;
    assert.notEqual(forkId, claudeSessionId);
    assert((await model.request("in a fork")).raw.includes("count.txt"));

    const [path] = globSync(`${sandbox.env.CODEX_HOME}/sessions/**/*${forkId}.jsonl`);
    await Deno.remove(path!);
    await Deno.writeTextFile(path!, "\0 damaged\n");
    await fork.prompt("unrecorded");
    const { outcome } = await fork.until(({ outcome }) => outcome?.kind === "error");
    assert.match(outcome!.message, /Cannot read its session file/);
    await daemon.api.delete(`/sessions/${fork.id}`);
  });

  await t.step("its configuration is as the user wrote it, apart from Codex's own notes", async () => {
    const withoutNotes = (await Deno.readTextFile(config)).replace(/^\[tui[^]*?(?=^\[(?!tui)|$(?![^]))/gm, "");
    assert.equal(withoutNotes.replace(/\s+/g, ""), settings.replace(/\s+/g, ""));
    const loosened = rig.task({ agent: "codex", permissionMode: "bypassPermissions" });
    await refused(loosened, 400, /sandbox and approval settings from its config.toml/);
  });

  await t.step("a reviewer's sandbox is read-only, even where the user's is not", async () => {
    await Deno.writeTextFile(config, settings.replace("read-only", "workspace-write"));
    tree.write({ "a.txt": "Please @write:by-reviewer.js\n" });
    await rig.untilChanges(tree, ({ files }) => files.some(({ path }) => path === "a.txt"));
    await daemon.api.post(`${tree.url}/agent-review`, { agent: "codex" });
    await daemon.untilSession(null, ({ readOnly, dialog }) => readOnly && dialog?.title === "Edit a file");
    await daemon.api.delete(`${tree.url}/agent-review`);
    assert(!tree.has("by-reviewer.js"));
    assert.deepEqual((await daemon.sessions()).filter(({ readOnly }) => readOnly), []);
  });

  await t.step("a new folder asks for trust, and the first prompt follows", async () => {
    const request = { command: "codex", cwd: TestRepo.create(sandbox, "notes").path, prompt: "resume" };
    const declined = await rig.startSession(request);
    await declined.choose(await declined.dialog(), "deny");
    const { exitCode, claudeSessionId } = await declined.until(({ status }) => status === "exited");
    assert.equal(exitCode, 0);

    const trusted = await rig.startSession({ command: "codex", resume: claudeSessionId! });
    const dialog = await trusted.dialog();
    assert.deepEqual([dialog.kind, dialog.title], ["choice", "Trust this folder?"]);
    await trusted.choose(dialog, "allow_always");
    await trusted.finished("You said: resume");
  });

  await t.step("a usage limit holds Codex's prompts until its reset", async () => {
    await session.prompt("@limit");
    const { limitWait } = await session.until(({ limitWait }) => limitWait);
    assert.equal(limitWait!.resetsAt, RESETS_AT * 1000);
    assert.deepEqual((await daemon.api.get<Usage>("/usage")).limits.map(({ agent }) => agent), ["codex"]);
  });

  await t.step("signed out, misconfigured, newer, too old or missing, it says which", async () => {
    assert.deepEqual(await described(), { id: "codex", name: "Codex", installed: true, version: CODEX_VERSION });
    await Deno.writeTextFile(config, "");
    assert.equal(await doctor(), `warn: ${CODEX_VERSION}, signed out`);
    const signedOut = await rig.startSession({ command: "codex", cwd: rig.main.path });
    assert.equal((await signedOut.dialog()).title, "Codex is signed out");
    await Deno.writeTextFile(config, "model = ");
    const misconfigured = await rig.startSession({ command: "codex", cwd: rig.main.path });
    assert.match((await misconfigured.until(({ exitReason }) => exitReason)).exitReason!, /config/);

    const bin = join(sandbox.root, "codex-bin/codex");
    const reportVersion = async (version: string) => {
      await Deno.remove(bin);
      await Deno.writeTextFile(bin, `#!/bin/sh\necho codex-cli ${version}`, { mode: 0o755 });
    };
    await reportVersion("9.0.0");
    assert.match((await described()).warning!, /9.0.0 is newer than/);
    await reportVersion("0.50.0");
    await refused(rig.task({ agent: "codex", when: "slot" }), 400, /version 0.50.0 is older than .*codex update/);
    await Deno.remove(bin);
    await refused(rig.startSession({ command: "codex" }), 400, /not found on PATH.*npm install -g @openai\/codex/);
    await refused(rig.task({ agent: "kodex" }), 400, /no such agent. "agent" takes claude, codex/);
    await (await rig.task({ prompt: "still here" })).session.finished("still here");
  });
});
