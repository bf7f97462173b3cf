// Usage windows and a usage limit on the pages, with the real Claude Code.

import assert from "node:assert/strict";
import { browserTest, PHONE, TestBrowser } from "../support/browser.ts";
import { Rig } from "../support/claude_rig.ts";
import { runCli } from "../support/daemon.ts";
import { untilUsage } from "../support/limits.ts";
import { openWorkshop } from "../support/workshop.ts";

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

browserTest("tasks made during a limit wait for it, keep their choices, and can be denied together", async () => {
  await using workshop = await openWorkshop(PHONE, {}, { subscription: true });
  const { browser, daemon, model, page, repo, sandbox } = workshop;
  const tap = (name: string) => page.getByRole("button", { name, exact: true }).tap();
  await daemon.api.post("/repos", { path: repo.path });
  const first = await workshop.claude({ prompt: "@limit:5000" });
  await daemon.untilSession(first.id, ({ limitWait, activity }) => limitWait && activity === "idle");

  const command = "@bash:touch same";
  const flags = ["--model", "sonnet", "--effort", "low"];
  assert.equal((await runCli(sandbox, ["new", "desk", command, ...flags], { cwd: repo.path })).code, 0);
  await browser.visit("/");
  await tap("New task");
  await page.getByLabel("Prompt", { exact: true }).fill(`From the phone ${command}`);
  await tap("Model, files and more…");
  await page.getByRole("combobox", { name: "Start" }).selectOption("When a slot is free");
  await tap("Add to backlog");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const card = page.getByRole("article", { name: "Usage limit" });
  await card.getByText("1 prompt").nth(1).waitFor();

  model.subscription.resetsAt = 0;
  await card.getByRole("button", { name: "Try now" }).tap();
  await tap("Deny both");
  const tasks = (await daemon.sessions()).filter(({ id }) => id !== first.id);
  for (const { id } of tasks) await daemon.untilSession(id, ({ dialog, activity }) => !dialog && activity === "idle");
  assert.deepEqual(tasks.map(({ cwd }) => repo.at(cwd).has("same")), [false, false]);
  const requests = model.requests.filter(({ prompt }) => prompt.includes(command));
  assert.deepEqual(requests.filter(({ isOverLimit }) => isOverLimit), []);
  const chosen = JSON.parse(requests.find(({ prompt }) => prompt === command)!.raw);
  assert.match(`${chosen.model} ${chosen.output_config.effort}`, /sonnet.* low$/);
});
