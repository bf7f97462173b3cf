// Claude Code as people configure it: other keys, vim mode, a screen reader, hooks of their own, and wrappers.

import assert from "node:assert/strict";
import { join } from "node:path";
import { PATHS, Rig } from "../../support/claude_rig.ts";
import { isAtLeast, testSince } from "../../support/claude.ts";
import { TestRepo } from "../../support/repo.ts";
import { bash, tool } from "../../support/scripted_model.ts";

function bind(rig: Rig, bindings: object, configDir = rig.sandbox.claudeDir): void {
  Deno.writeTextFileSync(
    join(configDir, "keybindings.json"),
    JSON.stringify({ bindings: [{ context: "Chat", bindings }] }),
  );
}

/** Puts a script in the place of `claude`. `$REAL` is the program itself. */
function wrap(rig: Rig, script: string): void {
  const real = Deno.realPathSync(rig.claudeBin);
  Deno.removeSync(rig.claudeBin);
  Deno.writeTextFileSync(rig.claudeBin, script.replace("$REAL", real), { mode: 0o755 });
}

const prompts = (rig: Rig) => rig.model.requests.filter(({ step }) => step === 0).map(({ prompt }) => prompt);

testSince(
  "2.1.159",
  "other key that sends a prompt",
  "with Enter and Ctrl+S rebound, a prompt goes by the user's own keys, or stays and says why",
  async () => {
    await using rig = await Rig.start();
    bind(rig, { enter: "chat:newline", "ctrl+j": "chat:submit", "ctrl+s": "chat:modelPicker" });
    const claude = await rig.claude();
    await claude.idle();
    assert.deepEqual(await claude.prompt("By another key"), { queued: false });
    await claude.finished("By another key");

    const terminal = claude.terminal();
    terminal.type("half a thought");
    await terminal.shows(/❯.half a thought/);
    assert.deepEqual(await claude.prompt("Held up"), { queued: true });
    assert.match((await claude.get()).queue[0]!.obstacle!, /draft.*keybindings\.json/);
    assert.deepEqual(await rig.attention(), ["stuck_prompt"]);

    bind(rig, { enter: "chat:newline" });
    terminal.type("\x15");
    await claude.until(({ queue }) => queue[0]?.obstacle?.includes("chat:submit"));
    assert.deepEqual(prompts(rig), ["By another key"]);
  },
);

testSince(
  "2.1.159",
  "other key that sends a prompt",
  "a prompt that Claude does not take stays queued, says why, and is sent once the keys work",
  async () => {
    await using rig = await Rig.start({ path: "screen" });
    // With no hooks, nothing tells Arboretum of the wrapper's config folder, so it reads the wrong keybindings.json.
    const { home, claudeDir } = rig.sandbox;
    const second = join(home, "second account");
    Deno.mkdirSync(second);
    Deno.copyFileSync(join(home, ".claude.json"), join(second, ".claude.json"));
    Deno.copyFileSync(join(claudeDir, "settings.json"), join(second, "settings.json"));
    Deno.mkdirSync(join(claudeDir, "sessions"), { recursive: true });
    Deno.symlinkSync(join(claudeDir, "sessions"), join(second, "sessions"));
    const keys = { enter: "chat:newline", "ctrl+j": "chat:submit" };
    bind(rig, keys, second);
    wrap(rig, `#!/bin/sh\nCLAUDE_CONFIG_DIR="$HOME/second account" exec $REAL "$@"\n`);
    const claude = await rig.claude();
    await claude.idle();

    assert.deepEqual(await claude.prompt("Held up"), { queued: true });
    await claude.until(({ queue }) => queue[0]?.obstacle?.includes("did not take this prompt"));
    assert.deepEqual(prompts(rig), []);
    bind(rig, keys);
    await rig.model.request("Held up");
    assert.deepEqual(prompts(rig).map((prompt) => prompt.trim()), ["Held up"]);
  },
);

Deno.test("in vim mode one Stop stops, marks the prompt that it withdrew, and leaves nothing in the way", async () => {
  await using rig = await Rig.start({ settings: { editorMode: "vim" }, config: { editorMode: "vim" } });
  const claude = await rig.claude();
  await claude.terminal().shows(/INSERT/);
  for (const text of ["First @hold", "Second @hold\n\nin three lines", "Third @hold"]) {
    await claude.prompt(text);
    await rig.model.request(text);
    await claude.post("interrupt");
    await claude.idle();
  }
  await claude.prompt("Fourth");
  const { claudeSessionId } = await claude.finished("You said: Fourth");
  await rig.daemon.untilRecorded(claudeSessionId, "You said: Fourth");
  const { entries, withdrawn } = await rig.daemon.api.get(`/history/${claudeSessionId}/entries`);
  assert.deepEqual(
    entries.filter(({ uuid }) => withdrawn.includes(uuid)).map(({ text }) => text),
    prompts(rig).slice(0, 3),
  );
});

testSince("2.1.220", "screen reader mode", "with a screen reader, prompts arrive", async () => {
  await using rig = await Rig.start({ settings: { axScreenReader: true } });
  const claude = await rig.claude({ cols: 60, rows: 30 });
  const texts = ["Short", `Two lines\n$ and a ${"long ".repeat(20)}one`];
  for (const text of texts) await claude.prompt(text);
  await claude.finished("Two lines");
  assert.deepEqual(prompts(rig), texts);
});

for (const path of PATHS) {
  Deno.test(`by ${path}: a dialog says why Claude asks, and what a Write replaces`, async () => {
    const ask = {
      hookEventName: "PreToolUse",
      permissionDecision: "ask",
      permissionDecisionReason: "PRODUCTION DATABASE",
    };
    const command = `echo '${JSON.stringify({ hookSpecificOutput: ask })}'`;
    const overwrite = (_, { cwd }) =>
      [tool("Read", { file_path: `${cwd}/a.js` }), tool("Write", { file_path: `${cwd}/a.js`, content: "new\n" })].map((
        call,
      ) => [call]);
    const settings = {
      hooks: { PreToolUse: [{ matcher: "Bash|Write", hooks: [{ type: "command", command }] }] },
      permissions: { defaultMode: "default", ask: ["Bash(touch *)"] },
    };
    await using rig = await Rig.start({ path, settings, scripts: { overwrite } });
    Deno.writeTextFileSync(join(rig.project, "a.js"), "old\n");
    const why = path === "hook" ? /PRODUCTION DATABASE|Bash\(touch \*\)/ : /Bash\(touch \*\)/;

    const claude = await rig.claude({ prompt: "Build @bash" });
    const { dialog } = await claude.until(({ dialog }) => why.test(dialog?.reason ?? ""));
    assert.deepEqual([dialog!.title, dialog!.detail], ["Run a command", "touch built.txt"]);
    await claude.choose(await claude.dialog(), "allow");
    await claude.finished();

    await claude.prompt("Replace @overwrite");
    const writing = await claude.dialog();
    assert.equal(writing.title, "Overwrite a file");
    assert.match(writing.detail, /^-old\n\+new$/m);
    if (path === "hook" && isAtLeast("2.1.333")) {
      await claude.until(({ dialog }) => dialog?.reason?.includes("PRODUCTION DATABASE"));
    }
  });
}

Deno.test("a prompt that the user's hook blocks returns to the queue, with the hook's reason", async () => {
  const command = `grep -q secret && echo '{"decision":"block","reason":"No secrets please"}' || true`;
  await using rig = await Rig.start({
    settings: { hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command }] }] } },
  });
  const claude = await rig.claude();
  await claude.prompt("Tell a secret");
  const { queue: [prompt], outcome } = await claude.until(({ queue }) => queue[0]?.pausedBy);
  assert.match(prompt!.obstacle!, /No secrets please$/);
  assert.equal(outcome!.kind, "error");

  await rig.daemon.api.patch(`/sessions/${claude.id}/prompts/${prompt!.id}`, { text: "Tell a joke" });
  await claude.post("continue");
  await claude.finished("You said: Tell a joke");
  assert.deepEqual(prompts(rig), ["Tell a joke"]);
});

Deno.test("whatever the user's default mode, an approved plan and a resumed task still ask before an edit", async () => {
  await using rig = await Rig.start({ settings: { permissions: { defaultMode: "acceptEdits" } } });
  const claude = await rig.claude();
  await claude.idle();
  const terminal = claude.terminal();
  terminal.type("\x1b[Z");
  await terminal.shows(/plan mode on/);
  await claude.prompt("Plan it @plan");
  await claude.choose(await claude.dialog(), "allow");
  await claude.finished();
  await claude.prompt("Now @write");
  assert.equal((await claude.dialog()).title, "Write a file");

  const resumed = await rig.claude({
    resume: (await claude.get()).claudeSessionId!,
    takeOver: true,
    prompt: "Again @write",
  });
  assert.equal((await resumed.dialog()).title, "Write a file");
  assert(!rig.has("new.js"));
});

Deno.test("a wrapper's own settings and config folder hold, beside Arboretum's hooks", async () => {
  await using rig = await Rig.start();
  const { home, claudeDir } = rig.sandbox;
  const second = join(home, "second account");
  Deno.mkdirSync(second);
  for (const file of [join(home, ".claude.json"), join(claudeDir, "settings.json")]) {
    Deno.copyFileSync(file, join(second, file.split("/").at(-1)!));
  }
  Deno.writeTextFileSync(join(home, "mine.json"), JSON.stringify({ permissions: { deny: ["Bash(touch *)"] } }));
  wrap(rig, `#!/bin/sh\nCLAUDE_CONFIG_DIR="$HOME/second account" exec $REAL --settings "$HOME/mine.json" "$@"\n`);

  const claude = await rig.claude({ prompt: "Try @bash:touch x" });
  assert.match((await rig.results())[0]!, /denied/);
  await claude.prompt("Now @bash:mkdir y");
  const dialog = await claude.dialog();
  assert.equal(dialog.options[0]!.label, "Allow once", "it came through the hook");
  await claude.choose(dialog, "allow");
  const { claudeSessionId } = await claude.finished();
  await rig.daemon.untilRecorded(claudeSessionId, "mkdir y");
  assert.deepEqual([rig.has("x"), rig.has("y")], [false, true]);

  await rig.daemon.restart();
  await assert.rejects(rig.claude({ resume: claudeSessionId! }), { code: "conversation_live" });
  await rig.claude({ resume: claudeSessionId!, takeOver: true, prompt: "Still there?" });
  assert.match((await rig.model.request("Still there?")).raw, /mkdir y/);
});

Deno.test("a launch that fails says why", async () => {
  await using rig = await Rig.start();
  wrap(rig, "#!/bin/sh\necho 'The vault is locked' >&2\nexit 3\n");
  const { exitReason } = await (await rig.claude()).until(({ status }) => status === "exited");
  assert.equal(exitReason, "The vault is locked");

  wrap(rig, "#!/no/such/node\n");
  await assert.rejects(rig.claude(), { status: 400, message: /interpreter "\/no\/such\/node" does not exist/ });
});

testSince(
  "2.1.159",
  "report of a new directory",
  "a session that enters a worktree of its own is filed under that one",
  async () => {
    await using rig = await Rig.start({
      scripts: { enter: () => [[tool("EnterWorktree", { name: "side" })], [bash("pwd")]] },
    });
    TestRepo.create(rig.sandbox, "shop");
    await rig.daemon.api.post("/repos", { path: rig.project });
    const claude = await rig.claude({ prompt: "Go @enter" });
    const side = await rig.daemon.untilWorktree(null, ({ main }) => !main);
    assert.equal((await claude.until(({ worktreeId }) => worktreeId === side.id)).cwd, side.path);
    await rig.daemon.api.delete(`/sessions/${claude.id}`);
    assert.equal((await claude.get()).worktreeId, side.id);
  },
);
