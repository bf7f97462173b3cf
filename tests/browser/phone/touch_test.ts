// The terminal and the composer under a finger.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { browserTest, PHONE, TestBrowser } from "../../support/browser.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { PhoneRig } from "../../support/phone_rig.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { TestTerminal } from "../../support/terminal.ts";
import { until } from "../../support/until.ts";
import { openWorkshop } from "../../support/workshop.ts";

const PNG = readFileSync(new URL("../../../static/icons/192.png", import.meta.url));

async function openShell(stack: AsyncDisposableStack) {
  const daemon = stack.use(await TestDaemon.start(stack.use(new Sandbox())));
  const browser = stack.use(await TestBrowser.open(daemon, PHONE));
  const { id } = await daemon.startSession({ command: "bash" });
  const page = await browser.visit(`/sessions/${id}`);
  const box = page.getByLabel("Type in the terminal");
  const tap = (name: string) => page.getByRole("button", { name, exact: true }).tap();
  const run = (command: string) => box.fill(command).then(() => tap("Enter"));
  const row = (text: string) => page.locator(".xterm-rows > div").filter({ hasText: new RegExp(`^${text}\\s*$`) });
  return {
    daemon,
    browser,
    id,
    page,
    box,
    tap,
    run,
    row,
    screen: new TestTerminal(daemon.client, id, { mode: "observer" }),
  };
}

async function swipeDown(page: Page): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  for (let y = 200; y <= 600; y += 40) {
    await devtools.send("Input.dispatchTouchEvent", {
      type: y === 200 ? "touchStart" : "touchMove",
      touchPoints: [{ x: 200, y }],
    });
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

browserTest("the key bar sends each key, and the text box sends each correction", async () => {
  await using stack = new AsyncDisposableStack();
  const { browser, page, box, tap, run, screen } = await openShell(stack);
  await page.locator(".xterm-screen").tap();
  await page.keyboard.type("echo teh");
  await run("echo the end");
  await screen.untilLine("the end");

  await run("echo ready; cat -vT");
  await screen.untilLine("ready");
  for (const key of ["Esc", "Tab", "Shift+Tab", "Left", "Up", "Down", "Right", "Enter"]) await tap(key);
  await screen.untilLine("^[^I^[[Z^[[D^[[A^[[B^[[C");
  await tap("Ctrl");
  await page.keyboard.type("c");
  await screen.untilLine("^C");
  await run("echo status $?");
  await screen.untilLine("status 130");
  assert(await box.evaluate((input) => input === document.activeElement), "the keyboard stays up");
  await page.setViewportSize({ width: 320, height: 640 });
  for (const key of await page.getByRole("group", { name: "Terminal keys" }).getByRole("button").all()) {
    assert.partialDeepStrictEqual(await key.boundingBox(), { width: 44, height: 44 });
  }
  await browser.assertAccessible();
});

browserTest("a swipe scrolls back, or turns the wheel of a program that tracks the mouse", async () => {
  await using stack = new AsyncDisposableStack();
  const { page, run, row, screen } = await openShell(stack);
  await run("seq 1 60");
  await row("60").waitFor();
  assert.equal(await row("5").count(), 0);
  await swipeDown(page);
  await row("5").waitFor();

  await run("printf '\\e[?1000h\\e[?1006h'; echo tracking; cat -v");
  await row("tracking").waitFor();
  await swipeDown(page);
  await screen.untilLine(/\^\[\[<64;\d+;\d+M/);
});

browserTest("larger text means fewer columns, and is remembered", async () => {
  await using stack = new AsyncDisposableStack();
  const { browser, page, tap, screen } = await openShell(stack);
  const columns = (check: (cols: number) => boolean) =>
    until(`${check}`, screen.changed, () => check(screen.xterm.cols) && screen.xterm.cols);
  const before = await columns((cols) => cols < 60);
  await tap("Larger text");
  await columns((cols) => cols < before);
  await browser.visit("/settings");
  await page.getByText("14 px").waitFor();
});

browserTest("a keyboard that lies over the window hides neither the cursor's row nor the text box", async () => {
  await using stack = new AsyncDisposableStack();
  const { daemon, id, page, box, row } = await openShell(stack);
  await row("\\$").waitFor();
  const desk = new TestTerminal(daemon.client, id, { cols: 80, rows: 100 });
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 480 });
    visualViewport!.dispatchEvent(new Event("resize"));
  });

  for (const command of ["clear", "seq 200"]) {
    desk.attachment.input(`${command}; printf "at $(( 1 + 1 )) ${command}"; read\r`);
    await row(`at 2 ${command}`).waitFor();
    await page.waitForFunction((text) => {
      const rows = [...document.querySelectorAll(".xterm-rows > div")];
      const cursor = rows.find((row) => row.textContent.trim() === text)?.getBoundingClientRect();
      const room = document.querySelector(".xterm")!.parentElement!.getBoundingClientRect();
      return rows.length === 100 && cursor && cursor.top >= room.top - 1 && cursor.bottom <= room.bottom + 1;
    }, `at 2 ${command}`);
    desk.attachment.input("\r");
  }
  const { y, height } = (await box.boundingBox())!;
  assert(y + height <= 480, `the text box ends at ${y + height}`);
});

browserTest("a terminal squeezed by a card keeps the rows that Claude needs to draw its dialog", async () => {
  await using workshop = await openWorkshop({ ...PHONE, viewport: { width: 320, height: 640 } });
  const { browser, claude, daemon } = workshop;
  const { id } = await daemon.untilSession((await claude({ prompt: "@bash" })).id, ({ dialog }) => dialog);
  const page = await browser.visit(`/sessions/${id}`);
  await page.getByRole("tab", { name: "Terminal" }).tap();

  const screen = new TestTerminal(daemon.client, id, { mode: "observer" });
  await until("the phone's size", screen.changed, () => screen.xterm.cols < 45);
  assert.equal(screen.xterm.rows, 24);
  await screen.untilLine(/\d\. No$/);
});

browserTest("images are attached by picker, paste and drop, survive a reload, and reach the model", async () => {
  await using rig = await PhoneRig.open();
  await using browser = await TestBrowser.open(rig.daemon, PHONE);
  const path = `/sessions/${await rig.start()}`;
  const page = await browser.visit(path);
  const prompt = page.getByLabel("Prompt", { exact: true });
  await prompt.fill("What is wrong here?");
  await page.locator("input[type=file]").setInputFiles([
    { name: "notes.png", mimeType: "image/png", buffer: PNG.subarray(1) },
    { name: "one.png", mimeType: "image/png", buffer: PNG },
    { name: "two.png", mimeType: "image/png", buffer: PNG },
  ]);
  await page.getByText("notes.png: Cannot attach the file").waitFor();
  await prompt.evaluate((box, bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "screenshot.png", { type: "image/png" }));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData: transfer, bubbles: true }));
    box.dispatchEvent(new DragEvent("drop", { dataTransfer: transfer, bubbles: true }));
  }, [...PNG]);
  await page.getByLabel("Remove image 4").tap();

  await prompt.evaluate(async (box) => {
    const canvas = new OffscreenCanvas(4000, 1000);
    canvas.getContext("2d");
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob(), new Uint8Array(2 ** 21)], "photo.png"));
    box.dispatchEvent(new DragEvent("drop", { dataTransfer: transfer, bubbles: true }));
  });
  const photo = page.getByLabel("Remove image 4");
  const size = (image: HTMLImageElement) => image.decode().then(() => [image.naturalWidth, image.naturalHeight]);
  assert.deepEqual(await photo.locator("img").evaluate(size), [2000, 500]);
  await photo.tap();

  await browser.visit(path);
  await page.getByLabel("Remove image 3").waitFor();
  assert.equal(await prompt.inputValue(), "What is wrong here?");
  await browser.assertAccessible();
  await page.getByRole("button", { name: "Send" }).tap();
  assert.equal((await rig.model.request("What is wrong here?")).images, 3);
  const sent = page.getByRole("link", { name: "Image 3", exact: true }).locator("img");
  assert.deepEqual(await sent.evaluate(size), [192, 192]);
  await page.getByLabel("Attached images").waitFor({ state: "detached" });
});
