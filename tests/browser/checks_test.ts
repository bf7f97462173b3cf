// A check that follows the real Claude Code's turns.

import assert from "node:assert/strict";
import type { Repo, Task, Worktree } from "../../protocol/worktrees.ts";
import { browserTest, PHONE } from "../support/browser.ts";
import { bash, say } from "../support/scripted_model.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("a check goes red, is sent back and goes green, by a tap and then by itself", async (t) => {
  // The check prints the file, so the file decides what the model does when it is sent the failure.
  await using workshop = await openWorkshop(PHONE, {
    put: (text) => [[bash(`printf '%s\\n' '${text.replace("+", "@")}' > total.txt`)], [say("All tests pass.")]],
  }, { settings: { permissions: { defaultMode: "default", allow: ["Bash"] } } });
  const { daemon, browser, page, model } = workshop;
  const { api } = daemon;
  const repo = await api.post<Repo>("/repos", { path: workshop.repo.path });
  await api.patch(`/repos/${repo.id}`, { check: "cat total.txt; grep -qx right total.txt" });
  await browser.visit(`/repos/${repo.id}`);
  await page.getByLabel("Run the check when a turn ends").check();
  await browser.assertAccessible();
  await page.getByRole("button", { name: "Save" }).tap();
  await page.getByText("Settings saved").waitFor();

  await browser.visit("/");
  const request = { repoId: repo.id, branch: "fix-cart" };
  const { worktree, sessionId } = await api.post<Task>("/tasks", { ...request, prompt: "@put:wrong +put:right" });
  const card = page.getByRole("article", { name: "shop / fix-cart" });
  const prompt = (text: string) => api.post(`/sessions/${sessionId}/prompt`, { text });
  const sendings = () => model.requests.filter((it) => it.step === 0 && it.prompt.includes("The check failed")).length;

  await t.step("one tap sends it back", async () => {
    await card.getByRole("log").getByText("wrong @put:right").waitFor();
    assert.equal(await page.getByRole("article").count(), 1);
    await browser.assertAccessible();
    await card.getByRole("button", { name: "Send to Claude" }).tap();
    assert.match((await model.request("The check failed with exit status 1")).prompt, /grep -qx right/);
    await page.getByRole("article").getByText("Check passed").waitFor();
  });

  await api.patch(`/repos/${repo.id}`, { autoFixRounds: 2 });
  await t.step("it stops after its rounds", async () => {
    await prompt("@put:one +put:two +put:three +put:right");
    await card.getByText("Claude has had 2 rounds to fix it").waitFor();
    assert.equal(sendings(), 3);
  });

  await t.step("and early when a round changes nothing", async () => {
    await prompt("@put:hopeless");
    await card.getByText("Claude was told, and changed nothing").waitFor();
    assert.equal(sendings(), 4);
    await browser.visit(`/worktrees/${worktree.id}`);
    await page.getByRole("log", { name: "Check output" }).getByText("hopeless").waitFor();
    await browser.assertAccessible();
  });

  await t.step("a task with no work does not show the pass that it shares with its base", async () => {
    await api.patch(`/repos/${repo.id}`, { check: "true" });
    const { id } = await api.post<Worktree>("/worktrees", { repoId: repo.id, branch: "untouched" });
    await api.post(`/worktrees/${id}/check`);
    await daemon.untilWorktree(id, ({ check }) => check?.state === "passed");
    await browser.visit("/");
    await page.getByRole("link", { name: /^main/ }).getByText("Check passed").waitFor();
    assert.equal(await page.getByRole("link", { name: /^untouched/ }).textContent(), "untouched");
  });
});
