// Reading a conversation on a phone.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { browserTest, PHONE, TestBrowser } from "../support/browser.ts";
import { prepareClaude } from "../support/claude.ts";
import { TestDaemon } from "../support/daemon.ts";
import { TestRepo } from "../support/repo.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { copyRecorded, RECORDED, TranscriptWriter } from "../support/transcripts.ts";

const scroller = (page: Page) => page.getByRole("region", { name: "Conversation" });
const said = (page: Page, text: string) => scroller(page).getByText(text, { exact: true });

/** After the next layout, which is when the page has put the reader back in their place. */
function topOf(locator: Locator): Promise<number> {
  return locator.evaluate(async (element) => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    return Math.round(element.getBoundingClientRect().top);
  });
}

async function isOnScreen(locator: Locator): Promise<boolean> {
  const top = await topOf(locator);
  return top > 0 && top < PHONE.viewport.height;
}

browserTest("a recorded conversation opens at its end, and unfolds its edit and its subagent", async () => {
  await using sandbox = new Sandbox();
  copyRecorded(sandbox.claudeDir);
  await using daemon = await TestDaemon.start(sandbox);
  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit(`/history/${RECORDED.long}`);
  assert(await isOnScreen(said(page, "wt @bash:pwd")));
  await page.getByText("10.5k context").waitFor();
  await page.locator("[data-entry=prompt] time").getByText(/\d:\d\d/).last().waitFor();

  const edit = page.getByRole("button", { name: "Edit src/cart.js" });
  await edit.scrollIntoViewIfNeeded();
  const before = await topOf(edit);
  await edit.tap();
  assert.match(await page.locator("[data-line=added]").innerText(), /items\.reduce/);
  assert.equal(await topOf(edit), before, "it unfolds below the finger");

  await page.getByRole("button", { name: "Subagent Look around" }).tap();
  await page.getByRole("group", { name: "Subagent" }).getByText("Working through step 12").waitFor();
  await browser.assertAccessible();
  await page.setViewportSize({ width: 320, height: 640 });
  assert(await scroller(page).evaluate((box) => box.scrollWidth === box.clientWidth));

  // A path that does not fit loses its start.
  const row = (await edit.boundingBox())!;
  const path = (await edit.getByText("src/cart.js").elementHandle())!;
  await path.evaluate((it) => it.prepend("packages/storefront/components/checkout/"));
  const text = (await path.boundingBox())!;
  assert(text.x < row.x && text.x + text.width < row.x + row.width);
});

browserTest("it follows at the end, and keeps the reader's place as pages arrive above and below", async () => {
  await using sandbox = new Sandbox();
  const writer = new TranscriptWriter(sandbox.claudeDir).turns(100);
  await using daemon = await TestDaemon.start(sandbox);
  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit(`/history/${writer.id}`);
  writer.reply("Long\n\n".repeat(40)).reply("Followed");
  assert(await isOnScreen(said(page, "Followed")));
  assert.equal(await said(page, "Prompt 60").count(), 0);

  const reading = said(page, "Prompt 62");
  const place = await reading.evaluate((element) => {
    element.scrollIntoView({ block: "center" });
    return Math.round(element.getBoundingClientRect().top);
  });
  await said(page, "Prompt 30").waitFor();
  assert(Math.abs(await topOf(reading) - place) <= 1, "an earlier page moved the reader");
  writer.reply("Meanwhile");
  await said(page, "Meanwhile").waitFor();
  assert(Math.abs(await topOf(reading) - place) <= 1, "a new reply moved the reader");

  await page.getByRole("button", { name: "Go to the end" }).tap();
  assert(await isOnScreen(said(page, "Meanwhile")));

  // An image that could hold a script is not served.
  const data = btoa('<svg xmlns="http://www.w3.org/2000/svg"/>');
  writer.prompt([{ type: "image", source: { type: "base64", media_type: "image/svg+xml", data } }]);
  await said(page, "1 image attached").waitFor();
});

browserTest("a line marks what is new since the user last looked, on whichever device", async () => {
  await using sandbox = new Sandbox();
  const writer = new TranscriptWriter(sandbox.claudeDir).turns(2);
  await using daemon = await TestDaemon.start(sandbox);
  {
    await using desk = await TestBrowser.open(daemon);
    await Promise.all([desk.page.waitForResponse(/\/seen$/), desk.visit(`/history/${writer.id}`)]);
    assert.equal(await desk.page.getByText("New since").count(), 0);
  }
  writer.reply("While you were away");
  await using phone = await TestBrowser.open(daemon, PHONE);
  const page = await phone.visit(`/history/${writer.id}`);
  assert.match(await scroller(page).innerText(), /Reply 2\s+New since you last looked\s+While you were away/);
});

browserTest("HTML, script links and remote images stay text, and code takes its colours", async () => {
  await using sandbox = new Sandbox();
  const html = '<img src="/probe" onerror="document.title=1"><script>document.title=1</script>';
  const writer = new TranscriptWriter(sandbox.claudeDir).title(html).prompt(html);
  writer.call("a", "Bash", { command: html }).result("a", html);
  writer.reply(`${html}\n\n[Click](javascript:document.title=1) ![Pixel](http://127.0.0.1:9/probe.png)`);
  writer.reply("```ts\nconst answer = 42;\n```");
  await using daemon = await TestDaemon.start(sandbox);
  await using browser = await TestBrowser.open(daemon, PHONE);
  const probes: string[] = [];
  browser.page.on("request", (request) => void (request.url().includes("probe") && probes.push(request.url())));
  const page = await browser.visit(`/history/${writer.id}`);

  await page.getByRole("button", { name: "Bash" }).tap();
  await page.locator(".text-code-keyword", { hasText: "const" }).waitFor();
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), html);
  assert.equal((await scroller(page).innerText()).split(html).length - 1, 5);
  assert.equal(await page.locator("main :is(img, script, [href^=javascript])").count(), 0);
  assert.deepEqual(probes, []);
});

browserTest("a session's Conversation tab follows the real Claude, across /clear", async () => {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel();
  const { path: cwd } = TestRepo.create(sandbox);
  await prepareClaude(sandbox, model, { trusted: [cwd] });
  await using daemon = await TestDaemon.start(sandbox);
  const { id } = await daemon.startSession({ command: "claude", cwd });
  const prompt = (text: string) => daemon.api.post(`/sessions/${id}/prompt`, { text });
  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit(`/sessions/${id}`);

  await prompt("Before");
  await said(page, "You said: Before").waitFor();
  await prompt("/clear");
  await said(page, "You said: Before").waitFor({ state: "detached" });
  await prompt("After");
  await said(page, "You said: After").waitFor();
});
