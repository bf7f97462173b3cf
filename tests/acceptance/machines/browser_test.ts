// Three daemons and a real sshd: one queue, on one phone, for all of them. The third is the last release.

import assert from "node:assert/strict";
import type { Repo, Task, Worktree } from "../../../protocol/worktrees.ts";
import { browserTest, PHONE_WITH_PROFILE, TestBrowser } from "../../support/browser.ts";
import { prepareClaude } from "../../support/claude.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { FILES, TestForest } from "../../support/forest.ts";
import { PushService } from "../../support/push_service.ts";
import { HAS_RELEASE, releasedProgram } from "../../support/release.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { bash, say, ScriptedModel } from "../../support/scripted_model.ts";
import { addMachine, TestSshd, untilMachine } from "../../support/sshd.ts";
import { subscribeTo, TestWorker, untilControlled } from "../../support/worker.ts";

browserTest("a task on another machine is started, answered across a cut link, and landed", async (t) => {
  await using model = new ScriptedModel({
    count: () => [[bash("echo one >> count.txt")], [bash("echo two >> count.txt")], [say("Counted the sheep.")]],
  });
  await using box = await TestForest.open(
    FILES,
    ({ sandbox, main }) => prepareClaude(sandbox, model, { trusted: [main.path] }),
  );
  await box.configure({ check: "test -e count.txt" });
  await using sandbox = new Sandbox();
  await using sshd = await TestSshd.start(sandbox);
  await using pushes = new PushService();
  sshd.installClient(sandbox);
  await using hub = await TestDaemon.start(sandbox, { args: pushes.args });
  await hub.api.post("/repos", { path: TestRepo.create(sandbox, "notes").path });
  await using browser = await TestBrowser.open(hub, PHONE_WITH_PROFILE);
  const { page } = browser;
  const tap = (name: string) => page.getByRole("button", { name, exact: true }).last().tap();
  const dialogWith = (text: string) => box.daemon.untilSession(null, ({ dialog }) => dialog?.detail.includes(text));

  await t.step("it is added in Settings, and chosen in New task", async () => {
    await browser.context.grantPermissions(["notifications"]);
    await subscribeTo(browser, pushes.subscription());
    await browser.visit("/settings");
    await tap("Turn on");
    await untilControlled(page);
    await tap("Add machine");
    await page.getByLabel("ssh destination").fill("box");
    await page.getByLabel("Its data directory").fill(box.sandbox.dataDir);
    await browser.assertAccessible();
    await tap("Add");
    await page.getByText("Online", { exact: true }).waitFor();

    await browser.visit("/");
    await tap("New task");
    await page.getByLabel("Prompt", { exact: true }).fill("@count");
    await page.getByRole("option", { name: /^box · load .* free$/ }).waitFor({ state: "attached" });
    await page.getByLabel("Machine").selectOption("box");
    await page.getByRole("button", { name: "Start task" }).tap();
    await page.waitForURL("**/sessions/*");
    await page.getByRole("article").getByText("echo one").waitFor();
  });

  await t.step("an answer whose reply is lost with the link arrives once", async () => {
    await browser.visit("/");
    const allow = page.locator("article button[aria-disabled=false]").first();
    await allow.waitFor();
    sshd.losesReplies = sshd.isUnreachable = true;
    await allow.tap();
    await dialogWith("echo two");
    sshd.cut();
    await page.getByText("box is offline").waitFor();
    await page.getByRole("article").getByText("box (offline): shop / count").waitFor();
    assert(await page.getByRole("article").getByRole("button").first().isDisabled());
    assert(await page.getByRole("button", { name: "Start a task in notes" }).isEnabled());
    await browser.assertAccessible();
    sshd.isUnreachable = false;
    await page.getByRole("article").getByText("echo two").waitFor();
    await dialogWith("echo two");
  });

  await t.step("the next is answered from a notification", async () => {
    await page.goto("about:blank");
    const { message } = await pushes.push(/^box: shop \/ count needs you/);
    assert.match(message.notification.body, /echo two/);
    const worker = new TestWorker(browser, hub.url);
    await worker.deliver(message);
    await worker.tap(message.notification.title, "Allow");
    await box.daemon.untilSession(null, ({ outcome }) => outcome);
  });

  await t.step("it is reviewed, landed through the check there, and found in History", async () => {
    await browser.visit("/");
    await page.getByRole("article").getByRole("link", { name: "Review" }).tap();
    await page.getByRole("article", { name: "count.txt" }).getByText("two").waitFor();
    await browser.hydrated();
    await box.daemon.untilSession(null, ({ unread }) => !unread);
    await tap("Land");
    await tap("Land");
    await page.getByText("Landed on main").waitFor();
    assert.equal(box.main.read("count.txt"), "one\ntwo\n");

    await browser.visit("/history");
    await page.getByLabel("Search conversations").fill("sheep");
    await page.getByRole("region", { name: "box" }).getByRole("link", { name: /sheep/ }).tap();
    await page.waitForURL("**/history/*");
    await page.getByText("echo two").first().waitFor();
  });

  await t.step({
    name: "a machine on the last release lands a task too",
    ignore: !HAS_RELEASE,
    async fn() {
      await using home = new Sandbox();
      const main = TestRepo.create(home, "garden");
      await using old = await TestDaemon.start(home, { program: await releasedProgram() });
      const { id: repoId } = await old.api.post<Repo>("/repos", { path: main.path });
      const worktree = await old.api.post<Worktree>("/worktrees", { repoId, branch: "weed" });
      main.at(worktree.path).write({ "weeds.txt": "gone\n" });
      await addMachine(hub, "old", home.dataDir);
      await untilMachine(hub, "old", "online");
      await assert.rejects(hub.api.post<Task>("/machines/old/tasks", { repoId, when: "slot" }), /older Arboretum/);
      await browser.visit(`/repos/${repoId}`);
      await browser.visit(`/worktrees/${worktree.id}`);
      await page.getByRole("article", { name: "weeds.txt" }).getByText("gone").waitFor();
      assert.equal(await page.getByRole("alert").count(), 0);
      await tap("Land");
      await tap("Land");
      await page.getByText("Landed on main").waitFor();
      assert(main.has("weeds.txt"));
    },
  });
});
