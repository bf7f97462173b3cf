// Only what the user meant happens, a refusal is never silent, and nothing that they typed is lost.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { browserTest, DESK, PHONE } from "../support/browser.ts";
import { openWorkshop } from "../support/workshop.ts";

const PIXEL = Uint8Array.fromBase64(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
);

browserTest(
  "when another device answers first, typing stays text, is kept, and a late Allow is explained",
  async () => {
    await using workshop = await openWorkshop(DESK);
    const { browser, claude, daemon, repo } = workshop;
    const asking = async (file: string) =>
      daemon.untilSession((await claude({ prompt: `@bash:touch ${file}` })).id, (it) => it.dialog);
    const deny = ({ id, dialog }) =>
      daemon.api.post(`/sessions/${id}/answer`, { dialogId: dialog.id, optionId: "deny" });
    const [first, second] = [await asking("first"), await asking("second")];
    const page = await browser.visit("/");

    await page.getByRole("button", { name: "Deny with a reason" }).first().click();
    await page.getByLabel("Reason").pressSequentially("make it ");
    await deny(first);
    await page.getByText("What you typed is now a draft").waitFor();
    const allow = page.getByRole("button", { name: "Allow", exact: true });
    await allow.and(page.locator("[aria-disabled=false]")).waitFor();
    await page.keyboard.type("easy");

    // The answer is held on its way until the other device's has arrived.
    await page.route("**/answer", async (route) => {
      await deny(second);
      await allow.waitFor({ state: "detached" });
      await route.continue();
    });
    await allow.click();
    await page.getByText(/it was already denied from/).waitFor();
    assert.throws(() => repo.read("second"));

    await browser.visit(`/sessions/${first.id}`);
    assert.equal(await page.getByLabel("Prompt", { exact: true }).inputValue(), "make it");
  },
);

browserTest("queued prompts open, are cancelled one at a time, and wait after Stop or an error", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, claude, daemon, model } = workshop;
  const { id } = await claude({ prompt: "Think @hold" });
  await model.request("Think");
  for (const text of ["one", "two @400", "three\nand its second line"]) {
    await daemon.api.post(`/sessions/${id}/prompt`, { text });
  }
  const page = await browser.visit(`/sessions/${id}`);
  const rows = page.getByRole("list", { name: "Queued prompts" }).getByRole("listitem");

  // The list grows upwards, so the row above takes the place of the last one.
  await daemon.api.post(`/sessions/${id}/prompt`, { text: "four" });
  const last = rows.filter({ hasText: "four" }).getByRole("button", { name: "Cancel this prompt" });
  await last.scrollIntoViewIfNeeded();
  await last.evaluate(async (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true, cancelable: true };
    // Both are made now, so that their times are those of a double click however long the page takes.
    const clicks = [1, 2].map((detail) => new MouseEvent("click", { ...at, detail }));
    const list = button.closest("ul")!;
    const gone = new Promise((resolve) => new MutationObserver(resolve).observe(list, { childList: true }));
    button.dispatchEvent(clicks[0]!);
    await gone;
    [...list.querySelectorAll("[aria-label='Cancel this prompt']")].at(-1)!.dispatchEvent(clicks[1]!);
  });

  await rows.getByText("three").tap();
  assert.equal(await page.getByLabel("Queued prompt", { exact: true }).inputValue(), "three\nand its second line");
  await page.getByLabel("Queued prompt", { exact: true }).fill("three, edited");
  await browser.assertAccessible();
  await page.getByRole("button", { name: "Save" }).tap();

  await page.getByRole("button", { name: "Stop" }).tap();
  await page.getByText("Withdrawn by Stop").waitFor();
  assert.deepEqual(await rows.allInnerTexts().then((texts) => texts.map((it) => it.replace(/\s+/g, " ").trim())), [
    "Paused one",
    "Paused two @400",
    "Paused three, edited",
  ]);
  await page.getByRole("button", { name: "Continue" }).tap();
  await page.getByText("Paused after an error.").waitFor();
  await browser.assertAccessible();
  const before = model.requests.length;
  await page.getByRole("button", { name: "Retry" }).tap();
  await model.request(() => model.requests.length > before);
  assert(model.requests.slice(before).every(({ prompt }) => prompt.includes("two @400")));
});

browserTest(
  "a draft and its picture follow a resume, an old link follows too, and a shell is ended only when asked",
  async () => {
    await using workshop = await openWorkshop(DESK);
    const { browser, claude, daemon } = workshop;
    const old = await daemon.untilSession((await claude({ prompt: "Hello" })).id, ({ outcome }) => outcome);
    await daemon.untilRecorded(old.claudeSessionId, "You said: Hello");
    const page = await browser.visit(`/sessions/${old.id}`);
    await page.getByLabel("Prompt", { exact: true }).fill("Half a thought");
    await page.locator("input[type=file]").setInputFiles({
      name: "a.png",
      mimeType: "image/png",
      buffer: Buffer.from(PIXEL),
    });
    await page.getByRole("button", { name: "Remove image 1" }).waitFor();

    Deno.kill(old.pid!, "SIGKILL");
    await daemon.untilSession(old.id, ({ status }) => status === "exited");
    const resumed = await daemon.startSession({ command: "claude", resume: old.claudeSessionId! });
    await browser.visit(`/sessions/${old.id}`);
    assert.equal(new URL(page.url()).pathname, `/sessions/${resumed.id}`);
    await page.getByRole("button", { name: "Remove image 1" }).waitFor();
    assert.equal(await page.getByLabel("Prompt", { exact: true }).inputValue(), "Half a thought");

    await daemon.api.delete(`/sessions/${resumed.id}`);
    await daemon.api.post(`/sessions/${resumed.id}/dismiss`);
    await browser.visit(`/sessions/${old.id}`);
    assert.equal(new URL(page.url()).pathname, `/history/${old.claudeSessionId}`);

    const shell = await daemon.startSession({ command: "bash" });
    await browser.visit("/");
    const question = page.getByRole("dialog", { name: "End “Bash”?" });
    const askToEnd = async () => {
      await page.keyboard.press("Control+k");
      await page.getByRole("combobox").fill("end session");
      await page.keyboard.press("Enter");
      await question.waitFor();
    };
    await askToEnd();
    await page.keyboard.press("Enter");
    await question.waitFor({ state: "detached" });
    assert.equal((await daemon.api.get(`/sessions/${shell.id}`)).stopped, false);
    await askToEnd();
    await question.getByRole("button", { name: "End session" }).click();
    await daemon.untilSession(shell.id, ({ status }) => status === "exited");
  },
);
