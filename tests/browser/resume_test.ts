import assert from "node:assert/strict";
import type { Task } from "../../protocol/worktrees.ts";
import { browserTest, PHONE } from "../support/browser.ts";
import { shimOf, untilGone } from "../support/shims.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("after a reboot nothing resumes until Resume all, which brings back Claude and a shell", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, claude, daemon, sandbox } = workshop;
  const talker = await daemon.untilSession((await claude({ prompt: "Hello" })).id, ({ outcome }) => outcome);
  const shell = await daemon.startSession({ command: "bash" });
  await daemon.untilRecorded(talker.claudeSessionId, "You said: Hello");

  await daemon.stop("SIGKILL");
  for (const session of [talker, shell]) {
    Deno.kill(shimOf(session), "SIGKILL");
    await untilGone(session.pid!);
  }
  await daemon.start();
  const page = await browser.visit("/");
  const resumeAll = page.getByRole("button", { name: "Resume all" });
  await resumeAll.waitFor();
  assert.equal(await page.getByText("Nothing needs you").count(), 0);
  await page.waitForFunction(() => document.title.startsWith("(2) "));
  await browser.assertAccessible();
  assert.deepEqual((await daemon.sessions()).map(({ status }) => status), ["exited", "exited"]);

  await resumeAll.tap();
  await page.getByRole("heading", { name: "Cut short" }).waitFor({ state: "detached" });
  const after = (await daemon.sessions()).map(({ claudeSessionId, cwd }) => [cwd, claudeSessionId]);
  assert.deepEqual(after.sort(), [[sandbox.home, null], [talker.cwd, talker.claudeSessionId]]);
});

browserTest("History resumes an ended conversation, and the page follows /resume to another", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, claude, daemon } = workshop;
  const past: (string | null)[] = [];
  for (const prompt of ["About apples", "About pears"]) {
    const { id, claudeSessionId } = await daemon.untilSession((await claude({ prompt })).id, ({ outcome }) => outcome);
    await daemon.api.delete(`/sessions/${id}`);
    past.push(claudeSessionId);
  }

  const page = await browser.visit("/history?q=pears");
  await page.getByRole("button", { name: "Resume" }).tap();
  await page.waitForURL("**/sessions/*");
  const conversation = page.getByRole("region", { name: "Conversation" });
  await conversation.getByText("You said: About pears").waitFor();

  await browser.hydrated();
  await page.getByLabel("Prompt", { exact: true }).fill(`/resume ${past[0]}`);
  await page.getByRole("button", { name: "Send", exact: true }).tap();
  await conversation.getByText("You said: About apples").waitFor();
  assert.equal(await conversation.getByText("About pears").count(), 0);
});

browserTest("Clean up ends an idle Claude, whose page then offers to restore the worktree and resume", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, daemon, repo } = workshop;
  const { id: repoId } = await daemon.api.post<{ id: string }>("/repos", { path: repo.path });
  const { sessionId, worktree } = await daemon.api.post<Task>("/tasks", { repoId, branch: "done", prompt: "Hello" });
  const { claudeSessionId } = await daemon.untilSession(
    sessionId,
    ({ outcome, activity }) => outcome && activity === "idle",
  );
  repo.at(worktree.path).commit("Work", { "work.txt": "done" });
  await daemon.api.post(`/worktrees/${worktree.id}/land`, { method: "squash" });
  await daemon.untilWorktree(worktree.id, ({ landed }) => landed);
  await assert.rejects(daemon.api.delete(`/worktrees/${worktree.id}`), /a live session/);

  const page = await browser.visit("/");
  await page.getByRole("button", { name: "Clean up" }).tap();
  await page.getByText("Removed 1 worktree").waitFor();
  await browser.visit(`/sessions/${sessionId}`);
  await page.getByText("You ended it.").waitFor();
  await page.getByRole("button", { name: "Resume" }).tap();
  await page.getByRole("button", { name: "Restore and resume" }).tap();
  const resumed = await daemon.untilSession(null, ({ status }) => status === "running");
  assert.deepEqual([resumed.cwd, resumed.claudeSessionId], [worktree.path, claudeSessionId]);
});
