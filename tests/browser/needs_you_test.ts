import assert from "node:assert/strict";
import { browserTest, PHONE } from "../support/browser.ts";
import { TestTerminal } from "../support/terminal.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("a phone answers a permission, a multiple-choice question and a plan from the dashboard", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, claude, daemon, model, repo } = workshop;
  const page = await browser.visit("/");

  const { id } = await claude({ prompt: "@bashlong" });
  const { dialog } = await daemon.untilSession(id, ({ dialog }) => dialog);
  assert(dialog!.detail.length > 3000);
  const command = page.locator("article pre");
  assert.equal(await command.textContent(), dialog!.detail);
  await page.waitForFunction(() => document.title.startsWith("(1) "));
  assert.match((await page.locator("link[rel=icon]").getAttribute("href"))!, /^data:image\/svg/);
  await browser.assertAccessible();

  const allow = page.getByRole("button", { name: "Allow", exact: true });
  assert((await allow.boundingBox())!.y < 844, "the buttons are in reach before any scrolling");
  const areas = await page.locator("article button:visible").evaluateAll((all) =>
    all.map((it) => it.clientWidth * it.clientHeight)
  );
  assert(areas[0]! >= Math.max(...areas) * 0.95, "no button is larger than Allow");
  const endIsReadable = await command.evaluate((pre) => {
    pre.closest("article")!.scrollIntoView({ block: "end" });
    const range = document.createRange();
    range.selectNodeContents(pre);
    const { left, top, height } = [...range.getClientRects()].at(-1)!;
    return pre.contains(document.elementFromPoint(left + 2, top + height / 2));
  });
  assert(endIsReadable);
  await allow.tap();
  await model.request(({ results }) => results.length > 0);
  assert.equal(repo.read("the-very-end.txt"), "");

  await claude({ prompt: "@askmulti" });
  await page.getByRole("checkbox", { name: "Search" }).tap();
  await page.getByRole("checkbox", { name: "Reviews" }).tap();
  await page.getByPlaceholder("Something else").fill("Gift cards");
  await browser.assertAccessible();
  await page.getByRole("button", { name: "Send answer" }).tap();
  await model.request(({ results }) => results.some(({ text }) => text.includes("Search, Reviews, Gift cards")));

  await claude({ prompt: "@plan", permissionMode: "plan" });
  await page.getByRole("heading", { name: "Add coupons" }).waitFor();
  await page.getByRole("button", { name: "Give feedback" }).tap();
  await page.getByLabel("Feedback").fill("Tests first");
  await page.getByRole("button", { name: "Send feedback" }).tap();
  await model.request(({ results }) => results.some(({ text }) => text.includes("Tests first")));

  await claude({ prompt: "Again @plan", permissionMode: "plan" });
  await page.getByRole("button", { name: "Approve", exact: true }).tap();
  await model.request(({ prompt, results }) => prompt.startsWith("Again") && /approved/.test(results[1]?.text ?? ""));
});

browserTest("on a phone a task takes typing and two taps, and its edit is read and allowed with one", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, daemon, repo } = workshop;
  await daemon.api.post("/repos", { path: repo.path });
  const page = await browser.visit("/");
  await page.getByRole("button", { name: "New task" }).tap();
  await page.keyboard.type("Add a file @write");
  await page.getByRole("button", { name: "Start task" }).tap();
  await page.waitForURL("/sessions/*");

  await browser.visit("/");
  const card = page.getByRole("article", { name: "Write a file" });
  await card.getByText("new.js", { exact: true }).waitFor();
  assert.deepEqual(await card.locator("[data-line]").allTextContents(), ["+export const answer = 42;"]);
  await card.getByRole("button", { name: "Allow", exact: true }).tap();
  await daemon.untilWorktree(null, ({ changedFiles }) => changedFiles === 1);

  await page.getByRole("button", { name: "New task" }).tap();
  await page.keyboard.type("Add another @write");
  await page.getByLabel("Permissions").selectOption("Accept edits");
  await page.getByRole("button", { name: "Start task" }).tap();
  await daemon.untilWorktree(null, ({ branch, changedFiles }) => branch === "add-another-write" && changedFiles === 1);
});

browserTest("a card that has just appeared or moved ignores taps", async () => {
  await using workshop = await openWorkshop();
  const { browser, claude, daemon, repo } = workshop;
  const page = await browser.visit("/");
  // An unlucky finger: it presses every Allow in the very frame in which it appears or moves.
  await page.evaluate(() => {
    const places = new WeakMap<Element, number>();
    const frame = () => {
      for (const button of document.querySelectorAll<HTMLElement>("article button.bg-accent")) {
        const { top } = button.getBoundingClientRect();
        if (places.get(button) !== top) setTimeout(() => (button.click(), document.body.dataset.taps += "x"));
        places.set(button, top);
      }
      requestAnimationFrame(frame);
    };
    document.body.dataset.taps = "";
    frame();
  });
  const answers: string[] = [];
  page.on("request", (request) => request.url().endsWith("/answer") && answers.push(request.url()));

  const first = await claude({ prompt: "@bash:touch first.txt" });
  const { dialog } = await daemon.untilSession(first.id, ({ dialog }) => dialog);
  await claude({ prompt: "@bash:touch second.txt" });
  const second = page.locator("article", { hasText: "second.txt" });
  await second.locator("button.bg-accent[aria-disabled=false]").waitFor();
  await daemon.api.post(`/sessions/${first.id}/answer`, { dialogId: dialog!.id, optionId: "deny" });
  await page.locator("body[data-taps^=xxx]").waitFor({ state: "attached" });
  await second.getByRole("button", { name: "Deny", exact: true }).click();
  await second.waitFor({ state: "detached" });
  assert.equal(answers.length, 1);
  assert.equal(repo.git("status", "--short"), "");
});

browserTest("keys move through the queue and answer, and a finished turn waits until it is looked at", async () => {
  await using workshop = await openWorkshop();
  const { browser, claude, daemon, repo } = workshop;
  const ids: string[] = [];
  for (const prompt of ["@bash:touch first.txt", "@bash:touch second.txt"]) {
    ids.push((await daemon.untilSession((await claude({ prompt })).id, ({ dialog }) => dialog)).id);
  }
  const page = await browser.visit("/");
  const ready = (file: string) =>
    page.locator("[aria-current=true]", { hasText: file }).locator("button[aria-disabled=false] kbd").first().waitFor();

  await ready("first.txt");
  await page.keyboard.press("j");
  await ready("second.txt");
  await page.keyboard.press("y");
  await daemon.untilSession(ids[1]!, ({ unread }) => unread);
  await page.keyboard.press("k");
  await ready("first.txt");
  await page.keyboard.press("x");
  await daemon.untilSession(ids[0]!, ({ activity }) => activity === "idle");
  assert.equal(repo.git("status", "--short"), "?? second.txt");

  await page.locator("#needs-you article", { hasText: "Done." }).getByRole("link").click();
  await daemon.untilSession(ids[1]!, ({ unread }) => !unread);

  await browser.visit("/");
  await daemon.api.post(`/sessions/${ids[0]}/prompt`, { text: "@say:Nothing more" });
  await page.locator("#needs-you article", { hasText: "Nothing more" }).waitFor();
  await page.keyboard.press("j");
  await page.keyboard.press("e");
  await page.getByText("Nothing needs you").waitFor();
});

browserTest("the composer queues while Claude works, cancels, stops the turn, and shows an error as one", async () => {
  await using workshop = await openWorkshop();
  const { browser, claude, model } = workshop;
  const page = await browser.visit(`/sessions/${(await claude({ prompt: "@hold" })).id}`);
  await model.request("@hold");
  const box = page.getByLabel("Prompt", { exact: true });
  const queue = page.getByRole("list", { name: "Queued prompts" });
  const send = async (text: string) => {
    await box.fill(text);
    await box.press("Enter");
    await page.waitForFunction(() => document.querySelector<HTMLTextAreaElement>("#prompt")!.value === "");
  };

  await send("never mind");
  await send("one\ntwo");
  await queue.getByRole("listitem").filter({ hasText: "never mind" }).getByRole("button").click();
  await queue.getByText("never mind").waitFor({ state: "detached" });
  model.release();
  await model.request("one\ntwo");
  assert(!model.requests.some(({ prompt }) => prompt.includes("never mind")));

  await send("Once more @hold");
  await model.request("Once more");
  await page.getByRole("button", { name: "Stop" }).click();
  await page.locator("main header").getByText("Idle").waitFor();

  await send("@400");
  await page.getByRole("alert").getByText("Scripted error 400").waitFor();
  await page.locator("main header").getByText("Error").waitFor();
});

browserTest("keys that lead to a waiting session stay the page's, and only Y allows its dialog", async () => {
  await using workshop = await openWorkshop();
  const { browser, claude, daemon, repo } = workshop;
  const { id } = await daemon.untilSession((await claude({ prompt: "@bash" })).id, ({ dialog }) => dialog);
  const shell = await daemon.startSession({ command: "bash" });
  const page = await browser.visit("/");
  const onScreen = (text: string) => page.locator(".xterm-rows").getByText(text).first().waitFor();
  await page.keyboard.press("o");
  await onScreen("1. Yes");
  await page.keyboard.press("1");
  await page.getByRole("tab", { name: "Conversation", selected: true }).waitFor();

  await page.keyboard.press("2");
  await onScreen("1. Yes");
  await page.keyboard.press("]");
  await page.waitForURL(`**/${shell.id}`);
  await page.getByRole("region", { name: "Terminal" }).locator(".xterm-rows").getByText("$").waitFor();
  await page.keyboard.press("]");
  await page.waitForURL(`**/${id}`);
  await onScreen("1. Yes");
  assert.equal(repo.git("status", "--short"), "");

  await page.keyboard.press("t");
  await page.locator(".xterm textarea:focus").waitFor({ state: "attached" });
  await page.keyboard.press("1");
  await onScreen("Done.");

  // Nor does it take the keys when its dialog goes away.
  await daemon.api.post(`/sessions/${id}/prompt`, { text: "@bash:touch again.txt" });
  await page.getByRole("article").getByText("touch again.txt").waitFor();
  await browser.visit(`/sessions/${id}`);
  await page.keyboard.press("2");
  await onScreen("1. Yes");
  await daemon.api.post(`/sessions/${id}/interrupt`);
  await page.getByRole("article").waitFor({ state: "detached" });
  await onScreen("Interrupted");
  await page.keyboard.press("1");
  await page.getByRole("tab", { name: "Conversation", selected: true }).waitFor();

  // Only a key that is meant for the dialog answers it.
  await daemon.api.post(`/sessions/${id}/prompt`, { text: "@bash:touch by-key.txt" });
  await page.getByRole("button", { name: "Allow", exact: true, disabled: false }).waitFor();
  await page.keyboard.press("y");
  await daemon.untilSession(id, ({ activity }) => activity === "idle" && repo.has("by-key.txt"));
});

browserTest(
  "a hand-started session that cannot be answered leads to its shell, and once gone to its past",
  async () => {
    await using workshop = await openWorkshop(PHONE);
    const { browser, daemon, repo } = workshop;
    const shell = await daemon.startSession({ command: "bash", cwd: repo.path });
    new TestTerminal(daemon.client, shell.id).run("claude 'Build it @bash'");
    const { id, claudeSessionId } = await daemon.untilSession(null, ({ dialog }) => dialog);
    await daemon.untilRecorded(claudeSessionId, "Build it");
    const page = await browser.visit(`/sessions/${id}`);
    const link = page.getByRole("article").getByRole("link", { name: "Open its shell" });
    assert.equal(await link.getAttribute("href"), `/sessions/${shell.id}`);
    await browser.assertAccessible();

    await daemon.api.delete(`/sessions/${id}`);
    await page.getByRole("link", { name: "Read the conversation" }).tap();
    await page.waitForURL(`**/history/${claudeSessionId}`);
  },
);
