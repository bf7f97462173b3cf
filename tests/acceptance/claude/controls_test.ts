import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AgentOptions } from "../../../protocol/controls.ts";
import type { Repo } from "../../../protocol/worktrees.ts";
import { isAtLeast, testSince } from "../../support/claude.ts";
import { type ClaudeSession, Rig } from "../../support/claude_rig.ts";
import { TestRepo } from "../../support/repo.ts";

/** The user's settings and environment name another model and effort than the tests choose. */
async function startRig(): Promise<Rig> {
  const rig = await Rig.start({ settings: { model: "opus" } });
  rig.sandbox.env.CLAUDE_CODE_EFFORT_LEVEL = "xhigh";
  await rig.daemon.restart();
  return rig;
}

/** The family of the model that a prompt reaches, and the effort that it is asked for. */
async function usedFor(rig: Rig, claude: ClaudeSession, prompt: string): Promise<string> {
  await claude.prompt(prompt);
  return await usedBy(rig, claude, prompt);
}

async function usedBy(rig: Rig, claude: ClaudeSession, prompt: string): Promise<string> {
  const { model, output_config } = JSON.parse((await rig.model.request(prompt)).raw);
  await claude.finished(prompt);
  return `${model.split("-")[1]} ${output_config.effort}`;
}

Deno.test("the models and the efforts", async (t) => {
  await using rig = await startRig();
  const claude = await rig.claude({ model: "sonnet", effort: "low" });

  await t.step("are chosen at the start, over the user's settings and environment", async () => {
    assert.equal(await usedFor(rig, claude, "one"), "sonnet low");
  });

  await t.step("are refused if they are not names", async () => {
    await assert.rejects(rig.claude({ model: "--help" }), /not the name of one/);
    await assert.rejects(rig.claude({ effort: "huge" }), /takes low, medium/);
  });

  await t.step("are listed, with no session and no request to a model", async () => {
    const requests = rig.model.requests.length;
    const { models } = await rig.daemon.api.get<AgentOptions>(`/agents/claude/options?sessionId=${claude.id}`);
    assert(models.find(({ id }) => id.startsWith("sonnet"))?.efforts.includes("low"));
    assert.equal(rig.model.requests.length, requests);
    assert.equal((await rig.daemon.sessions()).length, 1);
  });

  await t.step("are listed without running what an untrusted project's settings name", async () => {
    const settings = JSON.stringify({ apiKeyHelper: "touch ran; echo key" });
    const repo = TestRepo.create(rig.sandbox, "other", {
      ".claude/settings.json": settings,
      ".claude/commands/own.md": "Own",
    });
    const { id } = await rig.daemon.api.post<Repo>("/repos", { path: repo.path });
    const { commands } = await rig.daemon.api.get<AgentOptions>(`/agents/claude/options?repoId=${id}`);
    assert.deepEqual(commands.map(({ name }) => name).filter((name) => ["own", "compact"].includes(name)), ["compact"]);
    assert(!existsSync(join(repo.path, "ran")));
  });
});

testSince("2.1.159", "model for one session", "a running session's model is changed, and no default", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ model: "sonnet" });
  await claude.idle();
  await claude.post("controls", { model: "haiku" });
  await claude.prompt("Who are you?");
  assert.match(JSON.parse((await rig.model.request("Who are you?")).raw).model, /haiku/);
  assert.doesNotMatch(await Deno.readTextFile(join(rig.sandbox.claudeDir, "settings.json")), /haiku/);
});

testSince("2.1.286", "effort for one session", "the model, the effort and the mode", async (t) => {
  await using rig = await startRig();
  const settingsFile = join(rig.sandbox.home, ".claude/settings.json");
  let claude = await rig.claude({ model: "sonnet", effort: "low" });
  await usedFor(rig, claude, "one");
  // Read only now, since some releases rename the model in it as they start.
  const settings = await Deno.readTextFile(settingsFile);

  async function resume(): Promise<void> {
    const { claudeSessionId } = await claude.get();
    await rig.daemon.api.delete(`/sessions/${claude.id}`);
    await claude.post("dismiss");
    claude = await rig.claude({ resume: claudeSessionId! });
    await claude.idle();
  }

  await t.step("are changed in a running session, with no dialog, and the terminal keeps its draft", async () => {
    // In a small terminal, earlier releases let a menu's cursor run off the screen.
    using terminal = isAtLeast("2.1.333") ? claude.terminal(44, 24) : claude.terminal(100, 40);
    terminal.type("half a thought");
    await terminal.shows(/half a thought/);
    const dialogs: unknown[] = [];
    const stop = rig.daemon.client.message.on((it) => it.type === "session" && it.session.dialog && dialogs.push(it));
    await claude.post("controls", { model: "opus", effort: "high", permissionMode: "plan" });
    await claude.until((it) => !it.controlChange && it.effort === "high" && it.permissionMode === "plan");
    stop();
    assert.deepEqual(dialogs, []);
    await terminal.shows(/half a thought/);
    terminal.type("\x15");
    await assert.rejects(claude.post("controls", { model: "gpt" }), /choose from opus, /);
  });

  await t.step("are kept by a resume from History", async () => {
    await resume();
    await claude.until(({ permissionMode }) => permissionMode === "plan");
    assert.equal(await usedFor(rig, claude, "two"), "opus high");
  });

  await t.step("wait for the turn's end and through a crash, and come before the queued prompt", async () => {
    await claude.post("controls", { permissionMode: "default" });
    await claude.prompt("@hold");
    await rig.model.request("@hold");
    await claude.prompt("three");
    assert.deepEqual(await claude.post("controls", { permissionMode: "acceptEdits" }), { pending: false });
    assert.deepEqual(await claude.post("controls", { model: "sonnet", effort: "max" }), { pending: true });
    await rig.daemon.restart();
    rig.model.release();
    assert.equal(await usedBy(rig, claude, "three"), "sonnet max");
  });

  await t.step("are made again after a crash that left the menu open", async () => {
    using terminal = claude.terminal();
    const lost = claude.post("controls", { effort: "low" }).catch(() => {});
    await terminal.shows(/Faster/);
    await rig.daemon.restart();
    await lost;
    await claude.until((it) => it.effort === "low" && !it.controlChange && it.activity === "idle");
  });

  await t.step("are kept when they were changed in the terminal, and Claude was killed", async () => {
    using terminal = claude.terminal();
    await terminal.shows(/accept edits on/);
    terminal.type("\x1b[Z");
    await claude.until(({ permissionMode }) => permissionMode === "plan");
    await claude.prompt("/effort max");
    const { pid, claudeSessionId } = await claude.until(({ effort }) => effort === "max");
    Deno.kill(pid!, "SIGKILL");
    await claude.until(({ status }) => status === "exited");
    claude = await rig.claude({ resume: claudeSessionId! });
    await claude.until(({ permissionMode }) => permissionMode === "plan");
    assert.equal(await usedFor(rig, claude, "four"), "sonnet max");
  });

  assert.equal(await Deno.readTextFile(settingsFile), settings);
});
