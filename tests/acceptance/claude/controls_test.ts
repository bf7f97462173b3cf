import assert from "node:assert/strict";
import { join } from "node:path";
import type { AgentOptions } from "../../../protocol/controls.ts";
import { type ClaudeSession, Rig } from "../../support/claude_rig.ts";

Deno.test("the model, the effort and the permission mode", async (t) => {
  await using rig = await Rig.start({ settings: { model: "opus" } });
  rig.sandbox.env.CLAUDE_CODE_EFFORT_LEVEL = "xhigh";
  await rig.daemon.restart();
  const { api } = rig.daemon;
  const settingsFile = join(rig.sandbox.home, ".claude/settings.json");
  const settings = await Deno.readTextFile(settingsFile);
  let claude: ClaudeSession;

  /** The family of the model that a prompt reaches, and the effort that it is asked for. */
  async function usedFor(prompt: string): Promise<string> {
    await claude.prompt(prompt);
    const { model, output_config } = JSON.parse((await rig.model.request(prompt)).raw);
    await claude.finished(prompt);
    return `${model.split("-")[1]} ${output_config.effort}`;
  }

  async function resume(): Promise<void> {
    const { claudeSessionId } = await claude.get();
    await api.delete(`/sessions/${claude.id}`);
    await claude.post("dismiss");
    claude = await rig.claude({ resume: claudeSessionId! });
    await claude.idle();
  }

  await t.step("are chosen at the start, over the user's settings and environment", async () => {
    claude = await rig.claude({ model: "sonnet", effort: "low" });
    assert.equal(await usedFor("one"), "sonnet low");
  });

  await t.step("are refused if they are not names", async () => {
    await assert.rejects(rig.claude({ model: "--help" }), /not the name of one/);
    await assert.rejects(rig.claude({ effort: "huge" }), /takes low, medium/);
  });

  await t.step("are listed, with no session and no request to a model", async () => {
    const requests = rig.model.requests.length;
    const { models } = await api.get<AgentOptions>(`/agents/claude/options?sessionId=${claude.id}`);
    assert(models.find(({ id }) => id === "sonnet")?.efforts.includes("low"));
    assert.equal(rig.model.requests.length, requests);
    assert.equal((await rig.daemon.sessions()).length, 1);
  });

  await t.step("are kept by a resume", async () => {
    await resume();
    assert.equal(await usedFor("two"), "sonnet low");
  });

  assert.equal(await Deno.readTextFile(settingsFile), settings);
});
