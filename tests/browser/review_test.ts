// The Changes view: comments that are being written, what it makes visible, and a slow link.

import assert from "node:assert/strict";
import { browserTest, DESK, TestBrowser } from "../support/browser.ts";
import { numbered, TestForest } from "../support/forest.ts";

const TWINS = numbered({ 4: "return null;", 10: "return null;" });

browserTest("the review keeps drafts, shows what is hidden, and keeps up on a slow link", async (t) => {
  await using forest = await TestForest.open({ "endings.txt": "same\n\tindented\n", "run.sh": "echo\n" });
  await using browser = await TestBrowser.open(forest.daemon, DESK);
  const { page } = browser;
  const file = (name: string) => page.getByRole("article", { name, exact: true });
  const box = page.getByRole("textbox", { name: "Comment" });
  const underLine = (line: number) =>
    page.locator(`[data-line]:has([aria-label="Comment on added line ${line}"]) + form`).waitFor();
  const others = Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`src/${n}.txt`, `file ${n}\n`]));
  const tree = (await forest.create("work")).write({ "a.js": TWINS, ...others });

  await t.step("a draft outlasts folding, paging and a reload", async () => {
    await browser.visit(tree.url);
    await file("a.js").getByRole("button", { name: "Comment on added line 10" }).click();
    await page.keyboard.type("Why");
    await file("a.js").getByRole("button", { expanded: true }).click();
    await page.getByText("a.js:10 return null;").waitFor();
    assert.equal(await box.inputValue(), "Why");
    await page.getByRole("button", { name: "Next" }).first().click();
    await file("a.js").waitFor({ state: "detached" });
    assert.equal(await box.inputValue(), "Why");
    await browser.visit(tree.url);
    await underLine(10);
    assert.equal(await box.inputValue(), "Why");
  });

  await t.step("it follows its line, and keeps the keys and its error when its file goes", async () => {
    await box.press("End");
    tree.write({ "a.js": "inserted\n".repeat(7) + TWINS });
    await underLine(17);
    await page.keyboard.type(" null");

    await page.route("**/comments", (route) => route.fulfill({ status: 409, json: { error: { message: "Not now" } } }));
    await page.keyboard.press("Control+Enter");
    await page.getByRole("alert").waitFor();
    await page.unroute("**/comments");
    tree.write({ "a.js": null });
    await file("a.js").waitFor({ state: "detached" });
    await page.keyboard.type(", clearly?");
    assert.equal(await box.inputValue(), "Why null, clearly?");
    assert.equal(await page.getByRole("alert").count(), 1);

    tree.write({ "a.js": "inserted\n".repeat(8) + TWINS });
    await underLine(18);
    await page.keyboard.press("Control+Enter");
    await page.getByRole("button", { name: "1 comment" }).waitFor();
    assert.partialDeepStrictEqual((await forest.changes(tree)).comments, [{ line: 18, text: "Why null, clearly?" }]);
    await browser.visit(tree.url);
    assert.equal(await box.count(), 0);
  });

  await t.step("answers are shown although the file has changed again before each arrives", async () => {
    let saves = 0;
    const sizes: number[] = [];
    await page.route(/\/(changes|diff)\?/, async (route) => {
      const response = await route.fetch();
      if (route.request().url().includes("/changes")) sizes.push((await response.json()).files.length);
      // Another request may save again meanwhile.
      const lines = ++saves;
      tree.write({ "a.js": "saved\n".repeat(lines) });
      await forest.daemon.untilWorktree(tree.id, ({ added }) => added >= 600 + lines);
      await route.fulfill({ response });
    });
    tree.write({ "a.js": "first\n" });
    await file("a.js").getByText("saved").nth(2).waitFor();
    await page.unrouteAll({ behavior: "ignoreErrors" });
    assert.equal(sizes[0], 2, "the saved file, and one pair for the 600 others");
    await page.getByText("601 files").last().waitFor();
  });

  await t.step("endings, blanks, invisible characters, modes and nested repositories show", async () => {
    const odd = await forest.create("odd");
    odd.write({ "endings.txt": "same\r\n    indented\n", "admin\u202e.js": "is\u200bAdmin 👨‍👩‍👧\n" });
    await Deno.chmod(`${odd.path}/run.sh`, 0o755);
    odd.git("init", "--quiet", "web");
    await browser.visit(odd.url);
    await file("endings.txt").getByText("sameCRLF").waitFor();
    assert.equal(await file("endings.txt").locator("code .relative").count(), 5);
    await file("admin<U+202E>.js").getByText("isU+200BAdmin 👨‍👩‍👧").waitFor();
    await file("run.sh").getByText("Changed from a plain file to an executable file").waitFor();
    await page.getByText("web: a separate git repository").waitFor();
    await browser.assertAccessible();
  });

  await t.step("keys stay text when another device removes the worktree under a draft", async () => {
    const doomed = (await forest.create("doomed")).write({ "a.js": TWINS });
    await browser.visit(doomed.url);
    await page.getByRole("button", { name: "Comment on added line 10" }).click();
    await page.keyboard.type("Why ");
    await forest.remove(doomed, true);
    await box.waitFor({ state: "detached" });
    // A shortcut prevents its key's default.
    await page.evaluate(() =>
      addEventListener("keydown", (it) => document.body.dataset.taken = `${it.defaultPrevented}`)
    );
    await page.keyboard.press("n");
    assert.equal(await page.locator("body").getAttribute("data-taken"), "false");
    await page.keyboard.press("Escape");
    await page.keyboard.press("n");
    await page.getByRole("dialog", { name: "New task" }).waitFor();
  });
});
