// A worktree's life in the browser.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { editorLink } from "../../components/worktree/editor/links.ts";
import { browserTest, DESK, PHONE, TestBrowser } from "../support/browser.ts";
import { prepareClaude } from "../support/claude.ts";
import { FILES, numbered, TestForest } from "../support/forest.ts";
import { TestRepo } from "../support/repo.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

const CART = { ...FILES, "cart.js": "export function total(items) {\n  return items.length;\n}\n" };

function untilMessage(page: Page, text: string): Promise<unknown> {
  return page.waitForFunction(
    (text) => document.querySelector<HTMLTextAreaElement>("dialog textarea")?.value === text,
    text,
  );
}

browserTest("a Land sheet that opens before the diff has heard of a commit takes that commit's message", async () => {
  await using forest = await TestForest.open();
  const tree = await forest.create("work");
  tree.write({ "a.txt": "a\n" });
  await forest.expect(tree, { changedFiles: 1 });
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const slowLink = Promise.withResolvers<void>();
  await browser.page.route(/\/changes\b/, (route) => slowLink.promise.then(() => route.continue()));
  const page = await browser.visit(tree.url);
  await forest.api.post(`${tree.url}/commit`, { message: "Add a" });
  await page.getByRole("button", { name: "Commit", exact: true }).waitFor({ state: "detached" });

  await page.getByRole("button", { name: "Land", exact: true }).tap();
  assert.equal(await page.getByLabel("Message").inputValue(), "Work on work");
  slowLink.resolve();
  await untilMessage(page, "Add a");
  await page.getByRole("dialog", { name: "Land 1 commit on main" }).getByRole("button", { name: "Land" }).tap();
  await page.getByText("Landed on main").waitFor();
  assert.equal(forest.main.git("log", "-1", "--format=%s"), "Add a");
});

browserTest("from New task through Claude's edit, a comment, commit, land and removal to undo", async () => {
  await using model = new ScriptedModel();
  const settings = { permissions: { defaultMode: "acceptEdits" } };
  await using forest = await TestForest.open(
    { ...CART, ".arboretum.jsonc": '{ "setup": "echo KEY=1 > .env" }' },
    ({ sandbox, main }) => prepareClaude(sandbox, model, { trusted: [main.path], settings }),
  );
  await using browser = await TestBrowser.open(forest.daemon, DESK);
  const page = await browser.visit("/");
  const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();

  await page.getByRole("button", { name: "New task" }).first().click();
  await page.getByLabel("Prompt").fill("Sum the cart @edit");
  await page.getByRole("button", { name: "Start task" }).click();
  await page.getByText("echo KEY=1 > .env").waitFor();
  await browser.hydrated();
  await browser.assertAccessible();
  await press("Approve");
  await page.waitForURL("/sessions/*");
  const session = await forest.daemon.untilSession(null, ({ outcome }) => outcome);
  const tree = forest.tree(await forest.daemon.untilWorktree(session.worktreeId, Boolean));

  await browser.visit(tree.url);
  await press("Comment on added line 2");
  await page.getByRole("textbox", { name: "Comment" }).fill("Import sum @say:Done");
  await press("Add comment");
  await press("Send to Claude");
  await model.request(({ prompt }) => prompt.includes("cart.js:2\n> return sum(items);\nImport sum"));
  await forest.daemon.untilSession(session.id, ({ outcome }) => outcome?.message === "Done");
  await page.getByRole("navigation", { name: "Sessions in this worktree" }).getByText("Finished").waitFor();

  await press("Commit");
  await page.getByLabel("Message").fill("Sum the cart");
  await press("Commit");
  await forest.daemon.untilSession(session.id, ({ unread }) => unread);
  await press("Land");
  await untilMessage(page, "Sum the cart");
  await browser.assertAccessible();
  await press("Land");
  await page.getByText("Landed on main").waitFor();
  assert.equal(forest.main.git("log", "-1", "--format=%s"), "Sum the cart");
  assert.match(forest.main.read("cart.js"), /sum\(items\)/);
  await forest.daemon.untilSession(session.id, ({ unread }) => !unread);

  // An idle Claude is ended without a word, but a shell may be running anything.
  await forest.api.post("/sessions", { command: "bash", worktreeId: tree.id });
  await press("Remove worktree");
  await page.getByText(/^It has a live session/).waitFor();
  await press("Remove anyway");
  await page.getByText("Removed sum-cart-edit").waitFor();
  assert(!tree.has("."));
  await press("Undo");
  await page.getByRole("heading", { name: "sum-cart-edit" }).waitFor();
  assert.equal(tree.read(".env"), "KEY=1\n");
});

browserTest("a task whose setup failed needs the user, until they go on without it", async () => {
  await using forest = await TestForest.open(FILES);
  await forest.api.patch(`/repos/${forest.repo.id}`, { setup: "exit 1" });
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit("/");
  await forest.api.post("/worktrees", { repoId: forest.repo.id, branch: "doomed" });
  await page.waitForFunction(() => document.title.startsWith("(1) "));
  await browser.assertAccessible();

  await page.locator("#needs-you").getByRole("link", { name: "doomed Setup failed" }).tap();
  await page.waitForURL("/worktrees/*");
  await browser.hydrated();
  await page.getByRole("button", { name: "Skip setup" }).tap();
  await page.waitForFunction(() => document.title.startsWith("doomed"));
});

browserTest("keys alone commit, land, undo that, and reach the last row's menu", async () => {
  await using forest = await TestForest.open(CART);
  const tree = await forest.create("by-keys");
  tree.write({ "cart.js": "const a = 1;\n" });
  await using browser = await TestBrowser.open(forest.daemon, { viewport: { width: 1440, height: 300 } });
  const page = await browser.visit(tree.url);
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await button("Commit").press("Enter");
  await page.getByLabel("Message").fill("Keep it short");
  await page.keyboard.press("Control+Enter");
  await button("Land").and(page.locator(":focus")).waitFor();
  await page.keyboard.press("l");
  await page.getByRole("radio", { name: "Squash" }).press("Control+Enter");
  await page.getByText("Landed", { exact: true }).waitFor();
  await button("Remove worktree").and(page.locator(":focus")).waitFor();
  await page.getByText("Landed on main").waitFor();
  await page.keyboard.press("u");
  await page.getByText("main is as it was").waitFor();
  assert.equal(forest.main.read("cart.js"), CART["cart.js"]);

  await browser.visit("/");
  await button("Actions for by-keys").press("Enter");
  const { y, height } = (await button("Remove worktree").boundingBox())!;
  assert(y + height <= 300, `the menu ends at ${y + height}`);
  await page.keyboard.press("ArrowDown");
  await button("New Claude session").and(page.locator(":focus")).waitFor();
});

browserTest("the diff follows edits, keeps a draft, and works by keyboard on the narrowest phone", async () => {
  await using forest = await TestForest.open(CART);
  const tree = await forest.create("a-branch-with-a-very-long-name/that-goes-on-and-on-and-on");
  tree.write({ "list.txt": numbered({ 2: `<img src=x>${"x".repeat(200)}` }), "cart.js": "const a = 1;\n" });
  forest.main.commit("Theirs", { "list.txt": numbered({ 2: "theirs" }) });
  await using browser = await TestBrowser.open(forest.daemon, { ...PHONE, viewport: { width: 320, height: 640 } });
  const page = await browser.visit(tree.url);
  const [cart, list] = ["cart.js", "list.txt"].map((name) => page.getByRole("article", { name }));
  await page.getByRole("button", { name: "Ask Claude to resolve" }).waitFor();
  await cart!.locator(".text-code-keyword", { hasText: "const" }).waitFor();
  await cart!.getByLabel("Viewed").check();
  await cart!.locator("[data-line]").first().waitFor({ state: "detached" });

  await list!.getByRole("button", { name: "Comment on line 1" }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  const add = (await page.getByRole("button", { name: "Add comment" }).boundingBox())!;
  assert(add.y + add.height <= 640, "the form opens wholly on the screen");
  await page.getByRole("textbox", { name: "Comment" }).fill("Too long");
  tree.write({ "list.txt": "above\n" + tree.read("list.txt") });
  await list!.getByText("above").waitFor();
  await page.keyboard.press("Control+Enter");
  await page.getByRole("button", { name: "1 comment" }).waitFor();
  assert.partialDeepStrictEqual((await forest.changes(tree)).comments, [{ side: "new", line: 3, text: "Too long" }]);
  await browser.assertAccessible();
  await page.getByRole("button", { name: "View options" }).click();
  await page.getByRole("button", { name: "Show side by side" }).click();
  await browser.assertAccessible();

  tree.git("commit", "--quiet", "--all", "--message", "Mine");
  await page.getByRole("button", { name: "Update" }).click();
  await page.getByText("Cannot update").waitFor();
  tree.git("merge", "--quiet", "--no-edit", "--strategy-option=ours", "main");
  await page.getByText("Cannot update").waitFor({ state: "detached" });
});

browserTest("among 2,000 files and a lock file, only what is near the screen is fetched", async () => {
  await using forest = await TestForest.open();
  const files = Array.from({ length: 2000 }, (_, n) => [`src/file-${n}.ts`, numbered({ 1: `file ${n}` })]);
  const tree = (await forest.create("work")).write({
    ...Object.fromEntries(files),
    "lock.json": "entry\n".repeat(50_000),
  });
  await forest.expect(tree, { changedFiles: 2001 });
  await using browser = await TestBrowser.open(forest.daemon, DESK);
  const fetched: string[] = [];
  browser.page.on("request", (request) => fetched.push(...new URL(request.url()).searchParams.getAll("path")));
  const page = await browser.visit(tree.url);
  await page.getByText("file 0", { exact: true }).waitFor();
  await page.getByLabel("Filter files").fill("1999");
  await page.getByText("file 1999", { exact: true }).waitFor();
  assert(fetched.length < 10 && !fetched.includes("lock.json"), String(fetched));
});

browserTest("a repository's settings are saved, and forgetting it and removing from it can be undone", async () => {
  await using forest = await TestForest.open();
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit(`/repos/${forest.repo.id}`);
  await page.getByLabel("Setup hook").fill("echo no database; false");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Settings saved").waitFor();
  const { y, height } = (await page.getByRole("main").boundingBox())!;
  assert((await page.getByText("Settings saved").boundingBox())!.y >= y + height, "the toast covers nothing");
  await browser.assertAccessible();
  await page.getByRole("button", { name: "Forget repository" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.waitForFunction(() => document.querySelector("textarea")?.value === "echo no database; false");

  const tree = await forest.create("work");
  await browser.visit(tree.url);
  await page.getByRole("log").getByText("no database").waitFor();
  await page.getByRole("button", { name: "Retry" }).waitFor();
  await browser.assertAccessible();

  await forest.remove(tree);
  await browser.visit("/settings");
  await page.getByRole("button", { name: "Restore work" }).click();
  await page.getByText("The trash is empty").waitFor();
  assert(tree.has("list.txt"));

  await browser.visit("/");
  await forest.api.post("/repos", { path: TestRepo.create(forest.sandbox, "blog").path });
  await page.getByRole("heading", { name: "blog" }).waitFor();
  assert.deepEqual(await page.getByRole("heading", { name: /^(blog|shop)$/ }).allInnerTexts(), ["blog", "shop"]);
});

browserTest("a task is renamed from its menu, and opened in the editor that this browser chose", async () => {
  await using forest = await TestForest.open();
  const tree = await forest.create("work");
  await using browser = await TestBrowser.open(forest.daemon, {
    ...DESK,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await browser.visit(tree.url);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const choose = (name: string) => press("Worktree actions").then(() => press(name));

  await choose("Rename");
  await page.getByText("The branch gets this name too").waitFor();
  await page.getByLabel("Name", { exact: true }).fill("cart");
  await press("Rename");
  await page.getByRole("heading", { name: "cart" }).waitFor();
  assert.equal(tree.git("branch", "--show-current"), "cart");
  await choose("Copy path");
  await page.getByText("Copied the path").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), tree.path);

  // The link is noted and not followed, since this machine may have the editor.
  await page.evaluate("HTMLAnchorElement.prototype.click = function () { window.opened = this.href; }");
  await choose("Open in editor");
  await press("Zed");
  assert.equal(await page.evaluate("opened"), `zed://file${tree.path}`);
  await browser.visit(tree.url);
  await press("Worktree actions");
  await page.getByRole("button", { name: "Open in Zed" }).waitFor();
  assert.deepEqual([editorLink("vscode", "/a b/#1", "me@box"), editorLink("zed", "/a", "ssh://box:2222")], [
    "vscode://vscode-remote/ssh-remote+me@box/a%20b/%231",
    "zed://ssh/box:2222/a",
  ]);
});

browserTest("Disk use frees a worktree's dependencies, and its page then offers setup", async () => {
  await using forest = await TestForest.open({ ...FILES, "package.json": "{}" });
  const tree = (await forest.create("work")).write({ "node_modules/a.js": "a".repeat(100_000), ".env": "KEY=1" });
  await forest.configure({ setup: "true" });
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const page = await browser.visit("/settings");
  await page.getByRole("button", { name: "Disk use" }).click();
  await page.getByRole("button", { name: /^Free .* in work$/ }).click();
  const question = page.getByRole("dialog", { name: "Delete 1 folder from work?" });
  await question.getByText("node_modules").waitFor();
  tree.write({ "later/package.json": "{}", "later/node_modules/.gitignore": "*" });
  await question.getByRole("button", { name: /^Delete/ }).click();
  await page.getByText(/^Freed [1-9]/).waitFor();
  await browser.assertAccessible();
  assert.deepEqual(["node_modules", ".env", "later/node_modules"].map((it) => tree.has(it)), [false, true, true]);
  await browser.visit(tree.url);
  await page.getByText("Its dependencies were deleted to free disk space").waitFor();
});
