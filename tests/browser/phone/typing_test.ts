// Text that reaches a program through a phone's terminal box, and text that was there before the phone came.

import assert from "node:assert/strict";
import { browserTest, PHONE, TestBrowser } from "../../support/browser.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { TestTerminal } from "../../support/terminal.ts";
import { openWorkshop } from "../../support/workshop.ts";

const JOINED = "👨‍👩‍👧❤️👍🏽";

browserTest("a desk's shell keeps its text on a phone, which pastes lines and deletes whole emoji", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const { id } = await daemon.startSession({ command: "bash" });
  const desk = new TestTerminal(daemon.client, id, { cols: 160, rows: 40 });
  desk.run(`seq -f '%099g' 600; read -p "$(printf 'a%.0s' {1..80})/name? " answer; echo "got $answer"`);
  await desk.untilLine(/^a+\/name\?$/);
  desk.attachment.detach();

  await using browser = await TestBrowser.open(daemon, {
    ...PHONE,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await browser.visit(`/sessions/${id}`);
  const { keyboard } = page;
  const row = (text: RegExp) => page.locator(".xterm-rows > div").filter({ hasText: text });
  await page.locator(".xterm-screen").tap();
  await keyboard.type("y\n");
  await row(/^got y\s*$/).waitFor();
  assert.match((await row(/./).allTextContents()).join(""), /a{80}\/name\?\sy/);

  const screen = new TestTerminal(daemon.client, id, { mode: "observer" });
  await screen.untilLine("$");
  const snapshot = screen.received.map((bytes) => new TextDecoder().decode(bytes)).join("");
  assert.equal(snapshot.match(/\d{99}/g)?.length, 600);

  await page.evaluate(() => navigator.clipboard.writeText("echo one\necho two"));
  await keyboard.press("Shift+Insert");
  await keyboard.press("Enter");
  await screen.untilLine("two");
  await keyboard.insertText("echo three\necho four");
  await keyboard.press("Enter");
  await screen.untilLine("four");
  assert(screen.lines.includes("one") && screen.lines.includes("three"), screen.lines.join("\n"));

  await screen.untilLine("$");
  await keyboard.insertText(`echo keep${JOINED}`);
  for (let n = 0; n < 3; n++) await keyboard.press("Backspace");
  await keyboard.type("!\n");
  await screen.untilLine("keep!");
});

browserTest("Backspace over a joined emoji deletes only that in Claude's input box", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, claude, daemon } = workshop;
  const { id } = await daemon.untilSession((await claude()).id, ({ activity }) => activity === "idle");
  const page = await browser.visit(`/sessions/${id}`);
  await page.getByRole("tab", { name: "Terminal" }).tap();
  await page.locator(".xterm-rows").getByText("❯").waitFor();
  await page.locator(".xterm-screen").tap();
  const screen = new TestTerminal(daemon.client, id, { mode: "observer" });
  await page.keyboard.insertText(`keep${JOINED}`);
  await screen.untilLine(/keep./);
  for (let n = 0; n < 3; n++) await page.keyboard.press("Backspace");
  await page.keyboard.type("!");
  await screen.untilLine(/❯\skeep!$/);
});
