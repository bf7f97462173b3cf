// A review from the first look to the landing, with the real Claude Code: on a phone, and then at a desk.

import assert from "node:assert/strict";
import type { Changes } from "../../protocol/changes.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { browserTest, DESK, PHONE } from "../support/browser.ts";
import { openWorkshop } from "../support/workshop.ts";

const icon = (name: string) => new URL(`../../static/icons/${name}.png`, import.meta.url);
const cart = (replaced: Record<number, string> = {}) =>
  Array.from({ length: 90 }, (_, index) => `${replaced[index + 1] ?? `const item${index + 1} = price * 2;`}\n`).join(
    "",
  );
const WORK = { 2: "const item2 = cost * 2;", 70: "const item70 = price * 3;" };
const GUIDE = "# Guide\n\nSee [the cart](../cart.js#L40), not [this](../../secret.txt).\n\n" +
  "![Logo](../logo.png) ![Remote](https://example.invalid/a.png)\n";

browserTest("a review is a conversation, and any file can be read", async (t) => {
  await using workshop = await openWorkshop({ viewport: PHONE.viewport });
  const { browser, page, daemon, model, repo } = workshop;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const file = (name: string) => page.getByRole("article", { name, exact: true });
  const files = page.getByRole("region", { name: "Files", exact: true });

  await Deno.copyFile(icon("192"), `${repo.path}/logo.png`);
  repo.commit("Start", { "cart.js": cart(), "docs/guide.md": GUIDE });
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: repo.path });
  const { id, path } = await daemon.api.post<Worktree>("/worktrees", { repoId, branch: "coupons" });
  const [tree, url] = [repo.at(path), `/worktrees/${id}`];
  await Deno.copyFile(icon("apple"), `${path}/logo.png`);
  tree.commit("Work", { "cart.js": cart(WORK), "deno.lock": "locked\n" });
  const session = await workshop.claude({ cwd: path, prompt: "@say:I did not add a test. See `docs/guide.md`." });

  await t.step("the code comes first, with its changed words, its context and its pictures", async () => {
    await browser.visit(url);
    await page.getByRole("region", { name: "Agent" }).getByText("I did not add a test").waitFor();
    await file("cart.js").locator("mark", { hasText: "cost" }).waitFor();
    const { y } = (await page.locator("[data-line]").first().boundingBox())!;
    assert(y < 0.3 * PHONE.viewport.height, `the first line is ${y} px down`);
    await button("61 unchanged lines const item66 = price * 2;").click();
    await button("Comment on line 25").waitFor();
    await file("deno.lock").getByRole("button", { name: "generated", expanded: false }).waitFor();
    await file("logo.png").scrollIntoViewIfNeeded();
    for (const caption of ["Before · 192 × 192", "After · 180 × 180"]) await page.getByText(caption).waitFor();
    await browser.assertAccessible();
  });

  await t.step("a sent comment stays, and only what came after it is new", async () => {
    await button("Comment on added line 2").click();
    await page.keyboard.type("Why cost?");
    await button("Select range").click();
    await button("Comment on line 4").click();
    await button("Add comment").click();
    await button("Send to Claude").click();
    await model.request("cart.js:2-4\n> const item2 = cost * 2;\nWhy cost?");
    await file("cart.js").getByText("Code unchanged").waitFor();

    await page.getByLabel("Changes to show").selectOption("Since I last reviewed");
    await page.getByText("Nothing new since your review").waitFor();
    tree.commit("Fix", { "cart.js": cart({ ...WORK, 3: "const item3 = price * 4;" }) });
    await browser.visit(page.url());
    await file("cart.js").getByText("Code changed since").waitFor();
    assert.deepEqual(await page.locator("[data-line=added] code").allTextContents(), ["const item3 = price * 4;"]);
    await browser.assertAccessible();
  });

  await t.step("the agent is prompted and answered under the diff, and that turn is read alone", async () => {
    await page.getByLabel("Prompt").fill("@bash:touch probe");
    await button("Send").click();
    await button("Allow").click();
    await page.getByRole("region", { name: "Agent" }).getByText("Done.").waitFor();
    await page.getByLabel("Changes to show").selectOption("Turn 3: @bash:touch probe");
    await page.waitForURL(/\?turn=/);
    await file("cart.js").waitFor({ state: "detached" });
    await file("probe").waitFor();
    assert.equal(await page.getByRole("article").count(), 1);
    await page.goBack();
    tree.write({ probe: null });
  });

  await t.step("Land lists the open comment, and refuses work that arrived behind its form", async () => {
    await button("Land").click();
    const form = page.getByRole("dialog");
    await form.getByRole("region", { name: "Open comments" }).getByText("Why cost?").waitFor();
    tree.commit("Stray", { "notes.txt": "stray\n" });
    await file("notes.txt").waitFor();
    await form.getByRole("button", { name: "Land" }).click();
    await form.getByText("changed since you saw it").waitFor();
    await form.getByRole("button", { name: "Close", exact: true }).click();
    await form.waitFor({ state: "detached" });
    await button("Close comment").click();
    await page.getByText("Why cost?", { exact: true }).waitFor({ state: "detached" });
    await button("Undo").click();
    await file("cart.js").getByText("Why cost?").waitFor();
  });

  await t.step("a hunk and a file are discarded, and come back", async () => {
    await browser.visit(url);
    const before = tree.read("cart.js");
    await button("Discard hunk").last().click();
    await file("cart.js").getByText("price * 3").waitFor({ state: "detached" });
    assert.equal(tree.read("cart.js"), before.replace("price * 3", "price * 2"));
    await page.getByRole("status").getByRole("button", { name: "Undo" }).click();
    await file("cart.js").getByText("price * 3").waitFor();
    assert.equal(tree.read("cart.js"), before);

    await file("notes.txt").getByRole("button", { name: "File actions" }).click();
    await button("Discard file").click();
    await file("notes.txt").waitFor({ state: "detached" });
  });

  await t.step("a change of whitespace alone can be hidden", async () => {
    tree.write({ "docs/guide.md": GUIDE.replace("# Guide", "#  Guide") });
    await file("docs/guide.md").locator("[data-line=added]").waitFor();
    for (const [verb, state] of [["Hide", "visible"], ["Show", "detached"]] as const) {
      await button("View options").click();
      await button(`${verb} whitespace changes`).click();
      await file("docs/guide.md").getByText("Only whitespace changed.").waitFor({ state });
    }
    tree.write({ "docs/guide.md": GUIDE });
  });

  await t.step("at a desk, a path in the conversation opens its file beside it", async () => {
    await page.setViewportSize(DESK.viewport);
    await browser.visit(`/sessions/${session.id}`);
    await page.getByRole("complementary", { name: "Changes" }).getByText("const item2 = cost").first().waitFor();
    await page.getByRole("tab", { name: "Conversation" }).click();
    await page.getByRole("link", { name: "docs/guide.md" }).last().click();
    await files.getByRole("heading", { name: "Guide", exact: true }).waitFor();
    await files.getByText("[Image: Remote]").waitFor();
    assert.deepEqual(await files.getByRole("link").allTextContents(), ["the cart", "[Image: Remote]"]);
    await page.waitForFunction(() => document.querySelector<HTMLImageElement>("img[alt=Logo]")?.naturalWidth === 180);
    await browser.assertAccessible();

    await files.getByRole("link", { name: "the cart" }).click();
    await files.locator("[data-selected]").getByText("item40").waitFor();
    await button("Comment on line 40").click();
    await button("Comment on line 42").click({ modifiers: ["Shift"] });
    await page.keyboard.type("Untouched");
    await page.keyboard.press("Control+Enter");
    await button("1 comment").waitFor();
    const { comments } = await daemon.api.get<Changes>(`${url}/changes`);
    assert.partialDeepStrictEqual(comments, [{ path: "cart.js", line: 40, endLine: 42 }]);
    await button("Back to the changes").click();
    await file("cart.js").getByText("On lines 40–42").waitFor();
  });
});
