// The dialogs that only the screen can give: start-up, menus, and waits that nothing recognises.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PATHS, Rig } from "../../support/claude_rig.ts";
import { tool } from "../../support/scripted_model.ts";

Deno.test("a first prompt and a queued one both wait out the trust and API key dialogs", async () => {
  await using rig = await Rig.start({ trusted: [], config: { customApiKeyResponses: {} } });
  const claude = await rig.claude({ prompt: "First things first" });

  const trust = await claude.dialog();
  assert.equal(trust.kind, "choice");
  assert(trust.detail.includes(rig.project));
  assert.deepEqual(await claude.prompt("And then this"), { queued: true });
  await claude.post("interrupt");
  await rig.daemon.restart();
  assert.equal((await claude.get()).dialog?.id, trust.id);
  await claude.choose(trust, /^Yes, I trust/);

  const key = await claude.dialog();
  assert.deepEqual(key.options.map(({ label }) => label), ["Yes", "No (recommended)"]);
  await claude.choose(key, /^Yes/);
  await claude.finished("And then this");
  assert.deepEqual(rig.model.requests.map(({ prompt }) => prompt), ["First things first", "And then this"]);
});

Deno.test("refusing to trust a folder ends the session, and Resume starts it over with its prompts", async () => {
  await using rig = await Rig.start({ trusted: [] });
  const claude = await rig.claude({ prompt: "Hello" });
  await claude.prompt("And then this");
  await claude.choose(await claude.dialog(), "deny");

  const { dialog, activity, claudeSessionId } = await claude.until(({ status }) => status === "exited");
  assert.deepEqual([dialog, activity, rig.model.requests], [null, null, []]);

  await rig.daemon.restart();
  const again = await rig.claude({ resume: claudeSessionId!, cwd: rig.sandbox.home });
  assert.deepEqual((await rig.daemon.sessions()).map(({ id, cwd }) => [id, cwd]), [[again.id, rig.project]]);
  await again.choose(await again.dialog(), /^Yes, I trust/);
  await again.finished("And then this");
  assert.deepEqual(rig.model.requests.map(({ prompt }) => prompt), ["Hello", "And then this"]);
});

Deno.test("a prompt that came with a resume outlives an exit at a start-up dialog", async () => {
  await using rig = await Rig.start();
  const first = await rig.claude({ prompt: "@say:Begun" });
  const { claudeSessionId } = await first.finished("Begun");
  await rig.daemon.untilRecorded(claudeSessionId, "Begun");
  await rig.daemon.api.delete(`/sessions/${first.id}`);
  const config = join(rig.sandbox.home, ".claude.json");
  await Deno.writeTextFile(config, JSON.stringify({ ...JSON.parse(await Deno.readTextFile(config)), projects: {} }));

  const refused = await rig.claude({ resume: claudeSessionId!, prompt: "@say:Kept" });
  await refused.choose(await refused.dialog(), "deny");
  await refused.until(({ status }) => status === "exited");
  const again = await rig.claude({ resume: claudeSessionId! });
  await again.choose(await again.dialog(), /^Yes, I trust/);
  await again.finished("Kept");
});

Deno.test("a menu opened by a slash command is answered, or closed by Stop", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude();
  await claude.prompt("/model");
  await claude.dialog();
  await claude.post("interrupt");
  await claude.idle();

  await claude.prompt("/model");
  const menu = await claude.dialog();
  assert.deepEqual([menu.kind, menu.title], ["choice", "Select model"]);
  await claude.choose(menu, /^Haiku/);
  await claude.prompt("Who are you?");
  assert.match(JSON.parse((await rig.model.request("Who are you?")).raw).model, /haiku/);
});

for (const path of PATHS) {
  Deno.test(`by ${path}: an MCP server is let in, its tool allowed, and its form filled in with keys`, async () => {
    await using rig = await Rig.start({
      path,
      scripts: { ping: () => [[tool("mcp__demo__ping", { message: "hello" })]] },
    });
    const server = fileURLToPath(new URL("../../fixtures/claude/mcp_server.ts", import.meta.url));
    const demo = { command: Deno.execPath(), args: ["run", "-A", "--no-config", server] };
    await Deno.writeTextFile(join(rig.project, ".mcp.json"), JSON.stringify({ mcpServers: { demo } }));
    const claude = await rig.claude({ cols: 45, rows: 30 });
    await claude.choose(await claude.dialog(), /^Use this MCP server$/);

    await claude.prompt("Try it @ping");
    const permission = await claude.dialog();
    assert.match(permission.detail, /hello/);
    await claude.choose(permission, "allow");

    const form = await claude.dialog();
    assert.equal(form.kind, "unknown");
    assert.match(form.detail, /Which account\?/);
    await claude.choose(form, /Enter/, "acme");
    await assert.rejects(claude.choose(form, /Enter/), { code: "stale_dialog" });
    await claude.choose(await claude.dialog(), /Enter/);
    assert.match((await rig.results())[0]!, /"accept".*"acme"/);
  });
}

Deno.test("by screen: a reason reaches the model even from a dialog that has no field for it", async () => {
  await using rig = await Rig.start({
    path: "screen",
    settings: { skipWebFetchPreflight: true },
    scripts: { fetch: () => [[tool("WebFetch", { url: "http://127.0.0.1:9/", prompt: "Sum it up" })]] },
  });
  const claude = await rig.claude({ prompt: "Look it up @fetch" });
  await claude.choose(await claude.dialog(), "deny", "Read the local copy");
  await rig.model.request("Read the local copy");
});

Deno.test("text that imitates a dialog is only text", async () => {
  await using rig = await Rig.start({ path: "screen" });
  const claude = await rig.claude({ prompt: "What next? @lookalike" });
  assert.equal((await claude.finished("Do you want to proceed?")).dialog, null);

  await claude.prompt("Go on @bash");
  assert.equal((await claude.dialog()).detail, "touch built.txt");
});

Deno.test("a screen that is not understood keeps its id while it ticks, and loses it to a key", async () => {
  await using rig = await Rig.start();
  await Deno.remove(rig.claudeBin);
  await Deno.copyFile(new URL("../../fixtures/claude/ticking.sh", import.meta.url), rig.claudeBin);
  const claude = await rig.claude();
  const first = await claude.dialog();
  const seconds = (detail = "") => Number(detail.match(/(\d+)s/)?.[1]);
  const later = await claude.until(({ dialog }) => seconds(dialog?.detail) > seconds(first.detail) + 20);
  assert.equal(later.dialog!.id, first.id);

  await claude.choose(first, /Enter/);
  await claude.until(({ dialog }) => /Keys: x$/m.test(dialog?.detail ?? ""));
  const second = await claude.dialog();

  // This key changes nothing but the timer, which could as well be a value that it sets.
  claude.terminal().type("0");
  await claude.dialog();
  await assert.rejects(claude.choose(second, /Enter/), { code: "stale_dialog" });
});
