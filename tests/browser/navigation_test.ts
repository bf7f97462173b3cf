import assert from "node:assert/strict";
import { browserTest, DESK } from "../support/browser.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("dashboard, session and review are one document on one socket", async (t) => {
  await using workshop = await openWorkshop(DESK);
  const { browser, claude, daemon, model, page, repo } = workshop;
  const tree = repo.worktree("coupons").write({ "coupon.ts": "export const percent = 10;\n" });
  await daemon.api.post("/repos", { path: repo.path });
  const { id } = await claude({ cwd: tree.path, prompt: "@bash:touch allowed" });
  const { worktreeId } = await daemon.untilSession(id, ({ dialog, worktreeId }) => dialog && worktreeId);
  const loaded: string[] = [];
  let sockets = 0;
  page.on("request", (request) => void loaded.push(request.resourceType()));
  page.on("websocket", () => sockets++);
  const count = (...types: string[]) => loaded.filter((type) => types.includes(type)).length;
  const dashboard = page.getByRole("heading", { name: "Dashboard" });

  await t.step("a first visit needs few files", async () => {
    await browser.visit("/");
    assert(count("script", "stylesheet") <= 8, String(loaded));
  });

  await t.step("links, Back and Forward draw each page in place", async () => {
    await page.locator(`main a[href="/worktrees/${worktreeId}"]`).first().click();
    await page.getByText("percent").first().waitFor();
    await page.waitForFunction(() => document.title.includes("coupons"));
    await page.locator(`nav a[href="/sessions/${id}"]`).first().click();
    await page.getByRole("tab", { name: "Terminal" }).waitFor();
    await page.goBack();
    await page.getByRole("button", { name: "Worktree actions" }).waitFor();
    await page.goBack();
    await dashboard.waitFor();
    await page.goForward();
    await page.goForward();
    await page.locator(".xterm").waitFor();
    assert.deepEqual({ documents: count("document"), sockets }, { documents: 1, sockets: 1 });
  });

  await t.step("below the terminal, which shows the permission, its card is one line and its buttons", async () => {
    assert.equal(await page.locator("article pre").count(), 0);
    await page.getByRole("button", { name: "Show all of it" }).click();
    assert.equal(await page.locator("article pre").textContent(), "touch allowed");
    await page.getByRole("button", { name: "Allow", exact: true }).click();
    await model.request(({ results }) => results.length > 0);
    assert.equal(tree.read("allowed"), "");
  });

  await t.step("a page that needs the server is loaded, and Back returns to it", async () => {
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByRole("heading", { name: "Settings" }).waitFor();
    await browser.hydrated();
    await page.keyboard.press("d");
    await dashboard.waitFor();
    await page.goBack();
    await page.getByRole("heading", { name: "Settings" }).waitFor();
  });

  await t.step("a page whose script cannot be fetched is loaded as a document", async () => {
    await browser.visit("/");
    await page.route("**/worktree_page-*", (route) => route.fulfill({ status: 404 }));
    const before = count("document");
    await page.locator(`main a[href="/worktrees/${worktreeId}"]`).first().click();
    await page.getByRole("button", { name: "Worktree actions" }).waitFor();
    assert.equal(count("document"), before + 1);
  });
});
