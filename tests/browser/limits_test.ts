// Usage windows and a usage limit on the pages, with the real Claude Code.

import assert from "node:assert/strict";
import { browserTest, PHONE, TestBrowser } from "../support/browser.ts";
import { Rig } from "../support/claude_rig.ts";
import { untilUsage } from "../support/limits.ts";

browserTest(
  "a phone shows the windows and one card for a limit, which can be waited for, stopped or tried",
  async () => {
    await using rig = await Rig.start({ subscription: true });
    await using browser = await TestBrowser.open(rig.daemon, { ...PHONE, timezoneId: "Asia/Kolkata" });
    const page = await browser.visit("/");
    const usage = page.getByRole("group", { name: "Usage" });
    assert.equal(await usage.count(), 0);

    const apple = await rig.claude({ prompt: "Apple" });
    await usage.getByText("5h 42%").waitFor();
    await apple.prompt("@limit:5000");
    await usage.getByText("5h 100%").waitFor();
    const pear = await rig.claude({ prompt: "Pear" });
    const card = page.getByRole("article", { name: "Usage limit" });
    await card.getByText("1 prompt").waitFor();
    await browser.assertAccessible();

    await browser.visit(`/sessions/${apple.id}`);
    const time = new Date(rig.model.subscription.resetsAt)
      .toLocaleTimeString("en", { timeZone: "Asia/Kolkata", timeStyle: "short" });
    const wait = page.getByRole("status").filter({ hasText: "This turn goes on then" });
    await wait.getByText(time).waitFor();
    await wait.getByRole("button", { name: "Stop" }).tap();
    await apple.until(({ limitWait }) => !limitWait);

    await browser.visit("/settings");
    await page.getByLabel("Continue stopped turns after a reset").tap();
    await untilUsage(rig, ({ autoContinue }) => !autoContinue);

    rig.model.subscription.resetsAt = 0;
    await browser.visit("/");
    await card.getByRole("button", { name: "Try now" }).tap();
    await pear.finished("Pear");
    await card.waitFor({ state: "detached" });
  },
);
