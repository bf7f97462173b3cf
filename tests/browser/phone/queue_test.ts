// Eight tasks of the real Claude Code, taken to a green main from a phone.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { PushLogEntry } from "../../../protocol/push.ts";
import type { List } from "../../../protocol/rest.ts";
import type { Repo, Task } from "../../../protocol/worktrees.ts";
import { browserTest, PHONE } from "../../support/browser.ts";
import { TestQueue } from "../../support/landings.ts";
import { bash, say } from "../../support/scripted_model.ts";
import { until } from "../../support/until.ts";
import { openWorkshop } from "../../support/workshop.ts";

/** Every file in `calls/` must name a function in `functions/`. */
const CHECK = `for name in $(cat calls/*); do test -e functions/$name || { echo "$name is missing"; exit 1; }; done`;
const TASKS = {
  "blue-title": "echo Blue | tee title deps.lock",
  "rename-sum": "git mv functions/sum functions/total && echo total > calls/cart",
  ...Object.fromEntries(["search", "coupons", "reviews", "wishlist"].map((it) => [it, `echo done > ${it}`])),
  "call-sum": "echo sum > calls/invoice",
  "green-title": "echo Green | tee title deps.lock",
};

browserTest("eight tasks land from a phone, with a textual and a semantic conflict among them", async () => {
  const fix = (prompt: string) =>
    prompt.includes("it conflicts with it in deps.lock, title")
      ? "git merge main; echo Blue and green > title; echo both > deps.lock; git commit -qam 'Keep both colours'"
      : prompt.includes("sum is missing") && "echo total > calls/invoice";
  await using workshop = await openWorkshop(PHONE, {
    "": (_, { prompt }) => fix(prompt) ? [[bash(fix(prompt) as string)], [say("Fixed.")]] : [[say("What?")]],
  }, { settings: { permissions: { defaultMode: "default", allow: ["Bash"] } } });
  const { daemon, browser, page, model, repo: main } = workshop;
  const start = main.commit("Start", { "title": "Shop\n", "functions/sum": "add\n", "calls/cart": "sum\n" });
  const repo = await daemon.api.post<Repo>("/repos", { path: main.path });
  await daemon.api.patch(`/repos/${repo.id}`, { check: CHECK });
  const tasks: Record<string, Task> = {};
  for (const [branch, command] of Object.entries(TASKS)) {
    const task = tasks[branch] = await daemon.api.post("/tasks", {
      repoId: repo.id,
      branch,
      prompt: `@bash:${command}`,
    });
    const { claudeSessionId } = await daemon.untilSession(task.sessionId, ({ outcome }) => outcome);
    // The user ended this one, so its fix has to resume it.
    if (branch !== "call-sum") continue;
    await daemon.untilRecorded(claudeSessionId, "Done.");
    await daemon.api.delete(`/sessions/${task.sessionId}`);
  }

  await daemon.untilWorktree(tasks["green-title"]!.worktree.id, ({ conflicts }) => conflicts.length > 0);

  let taps = 0;
  const tap = (within: Locator, name: string) => (taps++, within.getByRole("button", { name, exact: true }).tap());
  await browser.visit("/");
  await tap(page.locator("main"), "Land all ready");
  const sheet = page.getByRole("dialog");
  await sheet.getByText(/It conflicts with (blue|green)-title, and will step aside/).waitFor();
  await browser.assertAccessible();
  await tap(sheet, "Land 8 tasks");

  const cards = page.getByRole("article");
  const [textual, semantic] = ["-title", "call-sum"].map((name) => cards.filter({ hasText: name })) as Locator[];
  await textual!.getByText("+Blue and green").waitFor();
  await semantic!.getByText("+total").waitFor();
  assert.equal(await cards.count(), 2);
  await browser.assertAccessible();
  await model.request(({ prompt }) => /Do not merge deps.lock by hand.*regenerate it/.test(prompt));
  const { prompt, raw } = await model.request("sum is missing");
  assert.match(prompt, /These commits have landed on main meanwhile/);
  assert(raw.includes("echo sum > calls/invoice"), "The fix went to another conversation");
  const pushed = async () => (await daemon.api.get<List<PushLogEntry>>("/push/log")).items.map(({ title }) => title);
  const notifications = { on: (look: () => void) => daemon.client.watch("notifications", look) };
  await until("the summary", notifications, async () => (await pushed()).includes("shop: 6 landed, 2 need you"));
  assert.equal((await pushed()).filter((title) => /land/.test(title)).length, 1);

  await tap(textual!, "Land again");
  await tap(semantic!, "Land again");
  const queue = new TestQueue(daemon, repo.id);
  for (const { worktree } of Object.values(tasks)) await queue.expect(worktree, "landed");
  await page.getByText("Nothing needs you").waitFor();
  assert.equal(taps, 4);

  const commits = main.git("rev-list", `${start}..main`).split("\n");
  assert.deepEqual([commits.length, main.read("title"), main.read("calls/invoice")], [
    8,
    "Blue and green\n",
    "total\n",
  ]);
  const scratch = main.worktree("scratch");
  for (const commit of commits) {
    scratch.git("checkout", "--quiet", "--detach", commit);
    assert(new Deno.Command("bash", { args: ["-c", CHECK], cwd: scratch.path }).outputSync().success, commit);
  }
  await browser.visit(`/repos/${repo.id}`);
  await page.getByRole("button", { name: "Undo" }).waitFor();
  await browser.assertAccessible();
});
