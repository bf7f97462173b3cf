import assert from "node:assert/strict";
import type { Task } from "../../protocol/worktrees.ts";
import { browserTest, PHONE } from "../support/browser.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("three turns: read the second alone, rewind it, undo that, and review only what is new", async () => {
  await using workshop = await openWorkshop(PHONE);
  const { browser, daemon, page, repo } = workshop;
  const { id: repoId } = await daemon.api.post<{ id: string }>("/repos", { path: repo.path });
  const request = { repoId, branch: "cart", prompt: "Add the cart @write:cart.js", permissionMode: "acceptEdits" };
  const { worktree, sessionId } = await daemon.api.post<Task>("/tasks", request);
  const task = repo.at(worktree.path);
  const [conversation, review] = [`/sessions/${sessionId}`, `/worktrees/${worktree.id}`];
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const turn = (file: string) => page.getByRole("group", { name: "Changes of this turn" }).filter({ hasText: file });
  const present = () => ["cart.js", "coupons.js", "totals.js"].filter((file) => task.has(file));
  const write = async (file: string) => {
    await daemon.api.post(`${conversation}/prompt`, { text: `Add one more @write:${file}` });
    await turn(file).waitFor();
  };
  const assertShowsOnly = async (file: string) => {
    await page.getByRole("article", { name: file }).getByText("export const answer").waitFor();
    await page.getByRole("article", { name: "cart.js" }).waitFor({ state: "detached" });
    assert.equal(await page.getByRole("article", { name: /\.js$/ }).count(), 1);
  };

  await browser.visit(conversation);
  await turn("cart.js").waitFor();
  await write("coupons.js");
  await write("totals.js");
  await browser.assertAccessible();
  await turn("coupons.js").getByRole("link", { name: "1 file changed" }).click();
  await page.waitForURL(/\?turn=/);
  await assertShowsOnly("coupons.js");

  await browser.visit(conversation);
  await turn("coupons.js").getByRole("button", { name: "Rewind" }).click();
  await browser.assertAccessible();
  await page.getByRole("dialog").getByRole("button", { name: "Rewind" }).click();
  await page.getByText("Rewound.").waitFor();
  assert.deepEqual(present(), ["cart.js"]);
  await turn("totals.js").getByText("Rewound").waitFor();
  assert.equal(await turn("Rewound").count(), 2);

  await browser.visit(review);
  await page.getByRole("button", { name: "Rewound to before" }).click();
  await browser.assertAccessible();
  await button("Undo").click();
  await page.getByRole("article", { name: "totals.js" }).waitFor();
  assert.deepEqual(present(), ["cart.js", "coupons.js", "totals.js"]);

  await Promise.all([page.waitForResponse("**/reviewed"), button("Mark as reviewed").click()]);
  await browser.visit(conversation);
  await write("tax.js");
  await browser.visit(review);
  await page.getByLabel("Changes to show").selectOption({ label: "Since I last reviewed" });
  await assertShowsOnly("tax.js");

  await browser.visit(conversation);
  await turn("coupons.js").getByRole("button", { name: "New task from here" }).click();
  await page.getByRole("dialog").getByLabel("Prompt").fill("Another way");
  await button("Start task").click();
  await page.getByText("You said: Another way").first().waitFor();
  const other = repo.at((await daemon.untilWorktree(null, ({ branch }) => branch?.startsWith("another"))).path);
  assert.equal(other.git("status", "--short"), "?? cart.js");
});
