import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repo, Task } from "../../protocol/worktrees.ts";
import { browserTest, DESK } from "../support/browser.ts";
import { fifo, writePipe } from "../support/pipes.ts";
import { tool } from "../support/scripted_model.ts";
import { openWorkshop } from "../support/workshop.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);
const PDF = Buffer.from(`%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj
trailer<</Root 1 0 R>>
%%EOF
`);

browserTest("a task is written, steered and allowed with no terminal", async (t) => {
  await using workshop = await openWorkshop(DESK, {
    open: (_, { prompt }) => [[tool("Read", { file_path: prompt.split("@").at(-1) })]],
  });
  const { browser, daemon, model, page, repo, sandbox } = workshop;
  repo.commit("Shop", {
    "src/cart total.js": "const CART_SOURCE = 1;\n",
    ".claude/commands/ops/ship.md": "---\ndescription: Ship it\n---\nSHIP_COMMAND",
    ".claude/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidy up\n---\nTidy.",
  });
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: repo.path });
  const tap = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const option = (name: string) => page.getByRole("listbox").getByRole("option", { name });
  const prompt = page.getByLabel("Prompt", { exact: true });
  const menu = async (item: string) => (await tap("Attach and more"), await tap(item));
  const used = (raw: string) => `${JSON.parse(raw).model.split("-")[1]} ${JSON.parse(raw).output_config.effort}`;
  let sessionId = "";

  await t.step("its model, image and file outlast the backlog, setup, a crash and a month", async () => {
    const pipe = fifo(sandbox, "setup");
    await daemon.api.patch(`/repos/${repoId}`, { setup: `cat ${pipe}` });
    const first = await daemon.api.post<{ id: string }>("/worktrees", { repoId, branch: "first" });
    await writePipe(pipe);
    await browser.visit("/");
    await tap("New task");
    await prompt.pressSequentially("Fix @tot");
    await option("cart total.js").waitFor();
    await browser.assertAccessible();
    await prompt.press("Enter");
    assert.equal(await prompt.inputValue(), 'Fix @"src/cart total.js" ');
    await tap("Model, files and more…");
    await page.getByLabel("Model").selectOption("sonnet");
    await page.getByLabel("Effort").selectOption("low");
    await page.getByLabel("Permissions").selectOption("acceptEdits");
    await page.getByRole("combobox", { name: "Start" }).selectOption(first.id);
    await page.locator("input[type=file]").setInputFiles([
      { name: "shot.png", mimeType: "image/png", buffer: PNG },
      { name: 'crash #1 "é".log', mimeType: "text/plain", buffer: Buffer.from("LOG_LINE\n") },
    ]);
    await page.getByLabel("Remove crash_1_é_.log").waitFor();
    await tap("Add to backlog");

    const { id } = await daemon.untilWorktree(null, ({ waiting }) => waiting);
    for (const folder of ["images", "uploads"].map((name) => join(sandbox.dataDir, name))) {
      for (const { name } of Deno.readDirSync(folder)) Deno.utimeSync(join(folder, name), 0, 0);
    }
    await daemon.api.post("/images", new Blob([PNG]));
    await daemon.api.post("/uploads?name=other", new Blob(["x"]));
    await daemon.restart();
    await daemon.api.post(`/worktrees/${id}/task/start`);
    await writePipe(pipe);
    const { raw, images } = await model.request("Fix @");
    assert.deepEqual([used(raw), images], ["sonnet low", 1]);
    assert(raw.includes("LOG_LINE") && raw.includes("CART_SOURCE"));
    sessionId = (await daemon.untilSession(null, (it) => it.outcome && it.permissionMode === "acceptEdits")).id;
    await daemon.api.patch(`/repos/${repoId}`, { setup: "" });
  });

  await t.step("New task remembers the choice, and refuses a bad one before it makes anything", async () => {
    await browser.visit("/");
    await tap("New task");
    await page.getByRole("button", { name: "With sonnet, low effort" }).waitFor();
    assert.equal(await page.getByLabel("Permissions").inputValue(), "acceptEdits");
    const start = (more: object) => daemon.api.post("/tasks", { repoId, when: "slot", ...more });
    await assert.rejects(start({ effort: "huge" }), /Cannot use effort/);
    await assert.rejects(start({ files: ["0123456789abcdef/../../store.db"] }), /There is no file/);
  });

  await t.step("the composer changes the model, completes commands and skills, and sends a PDF", async () => {
    await browser.visit(`/sessions/${sessionId}`);
    await menu("Model and permissions");
    await page.getByRole("dialog").getByLabel("Model").selectOption("opus");
    await tap("Apply");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await prompt.fill("/tid");
    await option("/tidy").waitFor();
    await prompt.fill("/shi");
    await option("/ops:ship").click();
    await prompt.press("Enter");
    assert.equal(used((await model.request(({ raw }) => raw.includes("SHIP_COMMAND"))).raw), "opus low");

    await page.locator("input[type=file]").setInputFiles({
      name: "spec.pdf",
      mimeType: "application/pdf",
      buffer: PDF,
    });
    await page.getByLabel("Remove spec.pdf").waitFor();
    await prompt.fill("@open it");
    await tap("Send");
    await model.request(({ raw }) => raw.includes(PDF.toString("base64")));
  });

  await t.step("a prompt is saved on the daemon, and found again", async () => {
    await prompt.fill("Run the tests\nand fix them");
    await menu("Saved prompts");
    // The row comes over the WebSocket. Until the answer comes too, a tap on it would be dropped.
    const slowLink = Promise.withResolvers<void>();
    await page.route("**/saved-prompts", async (route) => {
      const response = await route.fetch();
      if (route.request().method() === "POST") await slowLink.promise;
      await route.fulfill({ response });
    });
    await tap("Save what I have written");
    assert(await page.getByLabel("Delete this prompt").isDisabled());
    slowLink.resolve();
    await tap("Delete this prompt");
    await tap("Undo");
    await page.getByLabel("Delete this prompt").waitFor();
    await page.unrouteAll({ behavior: "wait" });
    await browser.assertAccessible();
    await page.evaluate(() => localStorage.clear());
    await browser.visit(`/sessions/${sessionId}`);
    await prompt.fill("/tests");
    await option("Run the tests").click();
    assert.equal(await prompt.inputValue(), "Run the tests\nand fix them ");
  });

  await t.step("identical requests are allowed together, and a different one is left", async () => {
    const start = async (branch: string, command: string) =>
      await daemon.api.post<Task>("/tasks", { repoId, branch, prompt: `@bash:${command}` });
    const tasks = await Promise.all([start("a", "touch same"), start("b", "touch same")]);
    await daemon.api.post(`/sessions/${sessionId}/prompt`, { text: "@bash:deno eval 1" });
    await Promise.all(
      [sessionId, ...tasks.map((it) => it.sessionId)].map((id) => daemon.untilSession(id, (it) => it.dialog)),
    );
    await browser.visit("/");
    await tap("Allow both");
    for (const { sessionId, worktree } of tasks) {
      await daemon.untilSession(sessionId, ({ outcome }) => outcome);
      assert(existsSync(join(worktree.path, "same")));
    }
  });

  await t.step("Always allow names its rule, which the repository's page removes", async () => {
    await page.getByRole("button", { name: /^Always allow Bash\(deno.*\) in every worktree/ }).click();
    await daemon.untilSession(sessionId, ({ outcome }) => outcome);
    await browser.visit(`/repos/${repoId}`);
    await page.getByRole("button", { name: /^Remove Bash\(deno/ }).click();
    await page.getByRole("button", { name: "Undo" }).waitFor();
    await browser.assertAccessible();
    assert.doesNotMatch(Deno.readTextFileSync(join(repo.path, ".claude/settings.local.json")), /deno/);
    // Claude Code does not say when it has read the file again, and allows the command until then.
    let session = await daemon.untilSession(sessionId, Boolean);
    for (let tries = 0; !session.dialog && tries < 50; tries++) {
      const last = session.outcome!.at;
      await daemon.api.post(`/sessions/${sessionId}/prompt`, { text: "@bash:deno eval 2" });
      session = await daemon.untilSession(sessionId, ({ dialog, outcome }) => dialog || (outcome && outcome.at > last));
    }
    assert.equal(session.dialog?.detail, "deno eval 2");
  });
});
