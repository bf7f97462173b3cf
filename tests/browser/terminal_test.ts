import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { browserTest, DESK, TestBrowser } from "../support/browser.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";

const shown = (page: Page, text: string | RegExp) =>
  page.locator(".xterm-rows > div").filter({ hasText: text }).first().waitFor();

async function run(page: Page, command: string) {
  await page.keyboard.type(command);
  await page.keyboard.press("Enter");
}

async function openShell(options: Parameters<typeof TestBrowser.open>[1] = DESK) {
  await using stack = new AsyncDisposableStack();
  const daemon = stack.use(await TestDaemon.start(stack.use(new Sandbox())));
  const browser = stack.use(await TestBrowser.open(daemon, options));
  const { id } = await daemon.startSession({ command: "bash" });
  const page = await browser.visit(`/sessions/${id}`);
  await shown(page, "$");
  const running = stack.move();
  return { daemon, browser, page, id, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

browserTest("an open terminal says that the daemon is gone, takes no keys, and recovers with no reload", async () => {
  await using shell = await openShell();
  const { page, daemon } = shell;
  await run(page, "kept=$((6 * 7)); echo before-$kept");
  await shown(page, "before-42");
  await page.evaluate("globalThis.samePage = true");

  await daemon.stop("SIGKILL");
  await page.getByText("Link down").waitFor();
  await shell.browser.assertAccessible();
  await run(page, "kept=lost");
  await daemon.start();
  await page.getByText("Link down").waitFor({ state: "detached" });

  await shown(page, "before-42");
  await run(page, "echo after-$kept");
  await shown(page, "after-42");
  await run(page, "exit 3");
  await page.getByText("Exited with status 3").waitFor();
  assert.equal(await page.evaluate("samePage"), true);
});

browserTest("a terminal whose script could not be fetched tries again", async () => {
  await using shell = await openShell({ ...DESK, serviceWorkers: "block" });
  const { page, browser, id } = shell;
  await page.route("**/view-*.js", (route) => route.abort(), { times: 1 });
  await Promise.all([page.waitForEvent("requestfailed"), browser.visit(`/sessions/${id}`)]);
  await shown(page, "$");
});

browserTest("the terminal finds, copies, pastes, opens links and takes composed input", async () => {
  await using shell = await openShell({ ...DESK, permissions: ["clipboard-read", "clipboard-write"] });
  const { page, daemon, browser } = shell;
  await run(page, "echo needle-$((1 + 1)); seq 200");
  await shown(page, /^200\s*$/);

  await page.keyboard.press("Control+Shift+F");
  await page.getByLabel("Find in the terminal").fill("needle-2");
  await shown(page, "needle-2");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Shift+C");
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), "needle-2");

  await page.keyboard.type("echo pasted:");
  await page.keyboard.press("Control+Shift+V");
  const devtools = await browser.context.newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await devtools.send("Input.insertText", { text: "日本" });
  await shown(page, "日本");
  await page.keyboard.press("Enter");
  await shown(page, /^pasted:needle-2日本/);

  await run(page, `clear; echo ${daemon.url}/history`);
  await shown(page, /^http:/);
  const link = (await page.locator(".xterm-rows > div").first().boundingBox())!;
  await page.mouse.move(link.x + 30, link.y + 5, { steps: 3 });
  await page.locator(".xterm-cursor-pointer").waitFor();
  const [opened] = await Promise.all([browser.context.waitForEvent("page"), page.mouse.click(link.x + 30, link.y + 5)]);
  await opened.waitForURL(`${daemon.url}/history`);
});

browserTest("a second screen looks without resizing, answers no query, and takes the size when asked", async () => {
  await using shell = await openShell();
  const { page: desk, daemon, id } = shell;
  await using second = await TestBrowser.open(daemon, { viewport: { width: 700, height: 500 } });
  const small = await second.visit(`/sessions/${id}`);
  const fit = (page: Page) => page.getByRole("button", { name: "Fit to this screen" });
  await fit(small).waitFor();
  assert.equal(await fit(desk).count(), 0);

  // A second answer would be left on the command line, and spoil the next command.
  await run(desk, `printf '\\e[6n'; read -sdR; echo asked-$((1 + 1))`);
  for (const page of [desk, small]) await shown(page, "asked-2");
  await run(desk, "echo wide-$((COLUMNS > 120))");
  await shown(desk, /^wide-1/);

  await fit(small).click();
  await fit(desk).waitFor();
  await fit(small).waitFor({ state: "detached" });
});

browserTest(
  "the palette and the sidebar switch sessions in place, and no shortcut takes a terminal's key",
  async () => {
    await using shell = await openShell();
    const { page, daemon, id, browser } = shell;
    const other = await daemon.startSession({ command: "shell" });
    await page.evaluate("globalThis.samePage = true");

    await page.keyboard.type("echo 'nd?123[]c'-$((2 + 2)) cut");
    for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "Control+k", "Enter"]) await page.keyboard.press(key);
    await shown(page, /^nd\?123\[\]c-4\s*$/);

    await page.locator(`a[href$="${other.id}"]`).first().waitFor();
    await page.keyboard.press("Control+Shift+K");
    await page.getByRole("combobox").fill("shell");
    await browser.assertAccessible();
    await page.keyboard.press("Enter");
    await page.waitForURL(`**/${other.id}`);
    await page.getByRole("link", { name: "Bash" }).click();
    await page.waitForURL(`**/${id}`);
    await shown(page, "c-4");
    assert.equal(await page.evaluate("samePage"), true);

    await page.keyboard.press("Control+Shift+L");
    await page.keyboard.press("?");
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
    await browser.assertAccessible();

    await browser.visit("/watch");
    await shown(page, "c-4");
    assert.equal(await page.locator(".xterm").count(), 2);
    await page.getByRole("button", { name: "Type in Bash" }).click();
    await page.locator(".xterm textarea:focus").waitFor({ state: "attached" });
    await shown(page, "c-4");
    await run(page, "echo narrow-$((COLUMNS < 100))");
    await shown(page, "narrow-1");
  },
);
