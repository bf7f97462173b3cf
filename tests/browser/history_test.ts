// Finding a conversation on the history page, and going on with it.

import assert from "node:assert/strict";
import { browserTest, PHONE, TestBrowser } from "../support/browser.ts";
import { prepareClaude } from "../support/claude.ts";
import { TestDaemon } from "../support/daemon.ts";
import { TestRepo } from "../support/repo.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel, TITLE } from "../support/scripted_model.ts";
import { TestTerminal } from "../support/terminal.ts";
import { TranscriptWriter } from "../support/transcripts.ts";

browserTest("the history fills by itself, pages, searches, and says why a conversation cannot be resumed", async () => {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel();
  await prepareClaude(sandbox, model, { trusted: [] });
  await using daemon = await TestDaemon.start(sandbox);
  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit("/history");
  await page.getByText("No conversations yet").waitFor();

  for (let n = 1; n <= 60; n++) new TranscriptWriter(sandbox.claudeDir, `/gone/${n}`).prompt(`Task ${n}.`);
  await page.getByRole("link", { name: /^Task/ }).first().waitFor();
  await browser.visit("/history");
  await page.getByText("60 conversations").waitFor();
  await page.getByRole("button", { name: "Show older" }).tap();
  await page.getByText("Task 1.").waitFor();
  assert.equal(await page.getByRole("button", { name: "Resume" }).count(), 60);

  await page.getByRole("searchbox").fill("gone/42");
  await page.getByText("1 conversation", { exact: true }).waitFor();
  await page.getByRole("link", { name: /^Task 42/ }).tap();
  await page.getByRole("link", { name: "Back to history" }).tap();
  await page.getByText("1 conversation", { exact: true }).waitFor();
  await browser.hydrated();
  await browser.assertAccessible();
  await page.getByRole("button", { name: "Resume" }).tap();
  assert.match(await page.getByRole("dialog").getByRole("alert").innerText(), /\/gone\/42/);
});

browserTest("a conversation that is open in another terminal can be forked, or taken over", async () => {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel();
  const { path: cwd } = TestRepo.create(sandbox);
  await prepareClaude(sandbox, model, { trusted: [cwd] });
  await using daemon = await TestDaemon.start(sandbox);
  // To the daemon, a Claude that is typed into a shell is somebody else's.
  const shell = await daemon.startSession({ command: "bash", cwd });
  new TestTerminal(daemon.client, shell.id).run("claude 'Started by hand'");
  const other = await daemon.untilSession(
    null,
    ({ managed, title, outcome }) => !managed && outcome && title === TITLE,
  );
  await using browser = await TestBrowser.open(daemon, PHONE);

  async function choose(way: string) {
    const page = await browser.visit(`/history/${other.claudeSessionId}`);
    await page.getByRole("button", { name: "Take over" }).tap();
    await page.getByRole("dialog").getByRole("button", { name: way }).tap();
    await page.waitForURL(/\/sessions\//);
    return await daemon.untilSession(page.url().split("/").at(-1)!, ({ activity }) => activity === "idle");
  }
  const isOtherAlive = async () => (await daemon.sessions()).some(({ pid }) => pid === other.pid);

  assert.notEqual((await choose("Fork")).claudeSessionId, other.claudeSessionId);
  assert(await isOtherAlive());
  const leftOpen = await browser.context.newPage();
  await leftOpen.goto(`/sessions/${other.id}`);
  await browser.page.bringToFront();
  const ours = await choose("Take over");
  assert.equal(ours.claudeSessionId, other.claudeSessionId);
  assert(!await isOtherAlive());

  await leftOpen.bringToFront();
  await leftOpen.getByRole("link", { name: "Open that session" }).tap();
  await leftOpen.waitForURL(`**/sessions/${ours.id}`);
});
