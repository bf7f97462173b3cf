import assert from "node:assert/strict";
import { AgentsRig } from "../../support/agents_rig.ts";
import { browserTest, PHONE, TestBrowser } from "../../support/browser.ts";
import { numbered } from "../../support/forest.ts";

browserTest("a prompt of each agent is answered from one queue, and one reviews the other's work", async () => {
  await using rig = await AgentsRig.start();
  await using browser = await TestBrowser.open(rig.daemon, PHONE);
  const { page } = browser;
  const tap = (name: string) => page.getByRole("button", { name, exact: true }).first().click();
  const claude = await rig.task({ prompt: "@bash:touch by-claude.txt" });

  await browser.visit("/");
  await tap("New task");
  await page.getByRole("combobox", { name: "Agent" }).selectOption("Codex");
  await page.getByPlaceholder("What should Codex do?").fill("@bash:touch by-codex.txt");
  await page.getByRole("button", { name: "Start task" }).click();
  const codex = await rig.daemon.untilSession(null, ({ command, dialog }) => command === "codex" && dialog);

  await browser.visit("/");
  for (const file of ["by-claude.txt", "by-codex.txt"]) {
    await page.getByRole("article").filter({ hasText: file }).first().waitFor();
  }
  await browser.assertAccessible();
  for (const [id, file] of [[claude.session.id, "by-claude.txt"], [codex.id, "by-codex.txt"]]) {
    await page.getByRole("article").filter({ hasText: file }).getByRole("button", { name: "Allow", exact: true })
      .click();
    const { cwd } = await rig.session(id!).finished();
    assert(rig.main.at(cwd).has(file!));
  }
  await tap("New task");
  await page.getByPlaceholder("What should Codex do?").waitFor();

  claude.tree.write({ "list.txt": numbered({ 2: "price = 5 @review" }) });
  await browser.visit(claude.tree.url);
  await page.getByText("price = 5").waitFor();
  await tap("Ask for a review");
  await page.getByRole("radio", { name: "Codex", checked: true }).waitFor();
  await tap("Start review");
  await page.getByText("Codex's review: 2 comments").waitFor();
  await browser.assertAccessible();
  await tap("Delete comment");
  await page.getByRole("button", { name: "1 comment" }).waitFor();
  await tap("Send to Claude");
  assert(!(await rig.models.claude.request("This is never read.")).prompt.includes("Name the unit."));

  await Deno.remove(`${rig.sandbox.root}/codex-bin/codex`);
  await browser.visit("/");
  await Promise.all([page.waitForResponse(/\/agents\?/), tap("New task")]);
  await page.getByPlaceholder("What should Claude do?").waitFor();
  assert.equal(await page.getByRole("combobox", { name: "Agent" }).count(), 0);
});
