// Deciding on finished tasks from their cards, and finding again what was said in them.

import assert from "node:assert/strict";
import type { AttentionItem } from "../../protocol/attention.ts";
import type { List } from "../../protocol/rest.ts";
import type { Repo, Task } from "../../protocol/worktrees.ts";
import { browserTest, DESK, PHONE } from "../support/browser.ts";
import { say } from "../support/scripted_model.ts";
import { TranscriptWriter } from "../support/transcripts.ts";
import { openWorkshop } from "../support/workshop.ts";

const REPORT = `Coupons now apply **before tax**.\n\n${
  "This sentence pads the report. ".repeat(70)
}\n\nI did not add a test.`;

browserTest("finished tasks are landed, answered and snoozed from the dashboard", async (t) => {
  await using workshop = await openWorkshop(PHONE, { report: () => [[say(REPORT)]] });
  const { daemon, browser, page, repo, model, sandbox } = workshop;
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: repo.path });
  async function finishTask(branch: string, prompt: string, files: Record<string, string>) {
    const { worktree, sessionId } = await daemon.api.post<Task>("/tasks", { repoId, branch, prompt });
    await daemon.untilSession(sessionId!, ({ unread }) => unread);
    return { tree: repo.at(worktree.path).write(files), id: worktree.id, sessionId: sessionId! };
  }
  const coupons = await finishTask("coupons", "@report", {
    "coupon.js": "a\nb\n",
    ".env": "TOKEN=hunter2hunter2hunter2\n",
  });
  const search = await finishTask("search", "@say:Searching works", { "search.js": "a\n" });
  const card = (branch: string) => page.locator("#needs-you article", { hasText: `/ ${branch}` });
  const press = (within: { getByRole: typeof page.getByRole }, name: string) =>
    within.getByRole("button", { name, exact: true }).click();
  await browser.visit("/");

  await t.step("a card has the whole message, the files and their marks", async () => {
    await card("coupons").getByText("I did not add a test.").waitFor();
    await card("coupons").locator("strong", { hasText: "before tax" }).waitFor();
    await card("coupons").getByRole("listitem").filter({ hasText: "coupon.js" }).getByText("+2").waitFor();
    await card("coupons").getByText("Likely secret").waitFor();
    assert(!(await page.content()).includes("hunter2"));
    await browser.assertAccessible();
  });

  await t.step("Land takes only what the card showed, and then the next card is up", async () => {
    await press(card("coupons"), "Land");
    await page.getByRole("dialog").waitFor();
    coupons.tree.write({ "late.js": "late\n" });
    await press(page.getByRole("dialog"), "Land");
    await page.getByRole("dialog").getByText("changed since you saw it").waitFor();
    assert(!repo.has("coupon.js"));
    await press(page.getByRole("dialog"), "Close");

    await card("coupons").getByText("late.js").waitFor();
    await press(card("coupons"), "Land");
    await press(page.getByRole("dialog"), "Land");
    await card("coupons").waitFor({ state: "detached" });
    await page.getByText("Landed on main").waitFor();
    assert(repo.has("coupon.js") && repo.has("late.js"));
    await page.locator("[aria-current=true]", { hasText: "Searching works" }).waitFor();
  });

  await t.step("a reply outlives a reload, and reaches the agent", async () => {
    await press(card("search"), "Reply");
    await card("search").getByRole("textbox").fill("@say:Sorted too");
    await browser.visit("/");
    await press(card("search"), "Send");
    await model.request("@say:Sorted too");
    await card("search").getByText("Sorted too").waitFor();
  });

  await t.step("once read, unlanded work waits under To review, outside the queue, until it is snoozed", async () => {
    await press(card("search"), "Mark as read");
    await page.getByText("1 task waits for your review").waitFor();
    assert.equal(await page.getByText("Nothing needs you").count(), 0);
    assert.deepEqual((await daemon.api.get<List<AttentionItem>>("/attention")).items, []);

    await browser.visit(`/worktrees/${coupons.id}`);
    await page.getByRole("link", { name: /^Next to review/ }).click();
    await page.waitForURL(`**/worktrees/${search.id}`);

    await browser.visit("/");
    await page.getByRole("button", { name: /^Snooze/ }).click();
    await page.getByText("1 snoozed task has not landed").waitFor();
    await browser.assertAccessible();
    search.tree.write({ "more.js": "more\n" });
    await page.getByText("1 task waits for your review").waitFor();
  });

  await t.step("at a desk the queue stands beside the repositories", async () => {
    await page.setViewportSize(DESK.viewport);
    const queue = (await page.locator("#needs-you").boundingBox())!;
    const repository = (await page.locator("section", { hasText: "Landed" }).last().boundingBox())!;
    assert(repository.x >= queue.x + queue.width && repository.y === queue.y);
    await page.setViewportSize(PHONE.viewport);
  });

  await t.step("a search opens a long conversation at its match, inside a folded result", async () => {
    new TranscriptWriter(sandbox.claudeDir).turns(100).call("a", "Bash", { command: "make" })
      .result("a", `${"compiling\n".repeat(600)}⎿ no crème brûlée left\n${"done\n".repeat(50)}`).turns(100);
    const fonts = () => page.evaluate(() => [...document.fonts].map(({ status }) => status));
    await browser.visit("/history");
    assert.deepEqual(await fonts(), ["unloaded"]);
    await page.getByRole("searchbox").fill('"creme, brulee"');
    await page.locator("mark", { hasText: "brûlée" }).waitFor();
    await page.locator("mark", { hasText: "brûlée" }).click();
    await page.waitForFunction(() => {
      const [range] = CSS.highlights.get("match") ?? [];
      const { x, y } = (range as Range | undefined)?.getBoundingClientRect() ?? { x: -1, y: -1 };
      return `${range}` === "crème" && document.elementFromPoint(x + 1, y + 1)?.closest("[aria-current=true]");
    });
    await browser.assertAccessible();
    await press(page, "Show later");
    await page.getByText("Reply 70", { exact: true }).nth(1).waitFor();

    const loaded = await page.evaluate(async () => (await document.fonts.load('1em "Arboretum Symbols"', "⎿")).length);
    assert.deepEqual([loaded, await fonts()], [1, ["loaded"]]);
  });
});
