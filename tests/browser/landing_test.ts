// A worktree's page when the remote moves, scripts run, and the worktree is removed.

import assert from "node:assert/strict";
import { browserTest, PHONE, TestBrowser } from "../support/browser.ts";
import { prepareClaude } from "../support/claude.ts";
import { FILES, numbered, TestForest } from "../support/forest.ts";
import { TestQueue } from "../support/landings.ts";
import { fifo, writePipe } from "../support/pipes.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

browserTest("a colleague's commit is shown and taken in, and a landing can be undone after a reload", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  const colleague = main.publish();
  main.git("branch", "release");
  const tree = await forest.create("work", "release");
  tree.commit("Mine", { "mine.txt": "mine\n" });
  await api.post(`${tree.url}/push`);
  colleague.git("pull", "--quiet", "origin", "work");
  colleague.commit("Theirs", { "theirs.txt": "theirs\n" });
  colleague.git("push", "--quiet", "origin", "HEAD:work");

  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit(tree.url);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
  await page.getByText("has 1 commit that this worktree lacks").waitFor();
  await browser.assertAccessible();
  await press("Update");
  await page.getByRole("article", { name: "theirs.txt" }).waitFor();

  await press("Worktree actions");
  await press("Change base");
  await page.getByLabel("New base").fill("main");
  await browser.assertAccessible();
  await page.getByLabel("New base").press("Enter");
  await page.getByText("from main").waitFor();
  await press("Land");
  await press("Land");
  await page.getByText("Landed on main").waitFor();
  assert(main.has("theirs.txt"));
  await browser.visit(tree.url);
  await browser.assertAccessible();
  await press("Undo landing");
  await page.getByText("main is as it was").waitFor();
  assert(!main.has("theirs.txt"));
});

browserTest("the sheet of Land all ready shows a check that ends while it is open", async () => {
  await using forest = await TestForest.open();
  const gate = fifo(forest.sandbox, "gate");
  await forest.configure({ check: `cat ${gate}` });
  const [one, two] = [await forest.create("one"), await forest.create("two")];
  for (const tree of [one, two]) await forest.expect(tree.write({ [`${tree.id}.txt`]: "work\n" }), { changedFiles: 1 });
  await forest.api.post(`${one.url}/check`);
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit("/");
  await page.getByRole("button", { name: "Land all ready" }).tap();
  await page.getByRole("dialog").getByText("Check running").waitFor();
  await writePipe(gate);
  await page.getByRole("dialog").getByText("Check passed").waitFor();
});

browserTest("a main branch with commits that its remote lacks puts Push forward", async () => {
  await using forest = await TestForest.open(FILES, ({ main }) => main.publish());
  forest.main.commit("Landed", { "landed.txt": "landed\n" });
  const { id } = await forest.expect(forest.main, { ahead: 1 });
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit(`/worktrees/${id}`);
  await page.locator("main button.bg-accent").getByText("Push").tap();
  await forest.expect(forest.main, { ahead: 0 });

  // The main checkout on another branch is a task like any other.
  forest.main.git("switch", "--quiet", "--create", "feature");
  forest.main.commit("Feature", { "feature.txt": "feature\n" });
  await page.locator("main button.bg-accent").getByText("Land", { exact: true }).waitFor();
});

browserTest("hooks are watched in colour, an old link restores, and an error outlives its panel", async () => {
  await using forest = await TestForest.open();
  const { api, daemon } = forest;
  const gate = fifo(forest.sandbox, "gate");
  const say = (text: string) => `printf '\\033[32m${text}\\033[0m <b>\\n'`;
  await forest.configure({ setup: `${say("installing")}; cat ${gate}`, teardown: `${say("dropping")}; sleep 600` });
  const tree = await forest.create("work");
  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit(tree.url);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
  const word = page.getByRole("log").getByText("installing", { exact: true });
  assert.equal(await word.evaluate((it) => getComputedStyle(it).color), "rgb(86, 201, 135)");
  assert.equal(await page.getByRole("log").textContent(), "installing <b>\n");
  assert.deepEqual(await daemon.sessions(), []);
  await browser.assertAccessible();
  await daemon.restart("SIGKILL");
  await writePipe(gate);
  await forest.expect(tree, { setup: null });

  await browser.visit(tree.url);
  const removal = forest.remove(tree);
  await page.getByRole("log", { name: "Teardown output" }).getByText("dropping").waitFor();
  await press("Stop teardown");
  await removal;
  await browser.visit(tree.url);
  await page.getByText("The worktree “work” was removed from shop").waitFor();
  await browser.assertAccessible();
  await press("Restore");
  await page.getByText("Run setup again?").waitFor();
  await browser.assertAccessible();

  // Another device skips setup, which removes the panel, before this page's request is refused.
  await page.route("**/setup", async (route) => {
    if (route.request().method() !== "POST") return await route.continue();
    await api.post(`${tree.url}/setup`, { skip: true });
    await page.getByRole("region", { name: "Setup" }).waitFor({ state: "detached" });
    await route.fulfill({ status: 409, json: { error: { code: "conflict", message: "It came too late" } } });
  });
  await press("Run setup");
  await page.getByText("It came too late").waitFor();

  await browser.visit("/worktrees/0123456789abcdef");
  await page.getByText("This worktree is gone").waitFor();
  assert.doesNotMatch(await page.locator("main").innerText(), /0123/);
});

browserTest("a conflict that the agent left as it was is stated once, with one next step", async () => {
  await using model = new ScriptedModel();
  await using forest = await TestForest.open(
    FILES,
    ({ sandbox, main }) => prepareClaude(sandbox, model, { trusted: [main.path] }),
  );
  const tree = await forest.create("work");
  tree.commit("Mine", { "list.txt": numbered({ 3: "mine" }) });
  forest.main.commit("Theirs", { "list.txt": numbered({ 3: "theirs" }) });
  const queue = new TestQueue(forest.daemon, forest.repo.id);
  await queue.join([tree], { fix: true });
  await queue.expect(tree, "needs_review", /changed nothing/);

  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit(tree.url);
  const primaryButtons = () => page.locator("main button.bg-accent:enabled:visible").allTextContents();
  await page.getByRole("region", { name: "Landing" }).getByText("Resolve to land").waitFor();
  assert.equal(await page.getByText(/^(It c|C)onflicts with main/).filter({ visible: true }).count(), 1);
  assert.deepEqual(await primaryButtons(), ["Ask Claude to resolve"]);

  tree.git("merge", "--quiet", "--strategy-option=ours", "main");
  await page.getByText("It no longer conflicts with main").waitFor();
  assert.deepEqual(await primaryButtons(), ["Land again"]);
  await browser.visit("/");
  await page.getByRole("article").getByRole("link", { name: "Review", exact: true }).waitFor();

  await forest.configure({ check: "false" });
  await queue.join([tree], { fix: false });
  await page.getByRole("button", { name: "Send to Claude" }).waitFor();
  await forest.configure({ check: "true" });
  await page.getByRole("button", { name: "Send to Claude" }).waitFor({ state: "detached" });
  await page.locator("button.bg-accent", { hasText: "Try again" }).waitFor();

  await forest.configure({ check: "false" });
  await queue.join([tree], { fix: true });
  await page.getByText("Fix to land").first().waitFor();
  await forest.configure({ check: "" });
  await page.getByText("Review to land").first().waitFor();
});
