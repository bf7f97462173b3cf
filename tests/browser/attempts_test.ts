// Several attempts at one prompt, and a task that waits for one of them.

import assert from "node:assert/strict";
import type { List } from "../../protocol/rest.ts";
import type { TrashEntry } from "../../protocol/trash.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { browserTest, DESK } from "../support/browser.ts";
import { bash, say } from "../support/scripted_model.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("attempts with two models show side by side, and keeping one sends the other to the trash", async () => {
  await using workshop = await openWorkshop(DESK, {
    sign: (_, { raw }) => [[bash(`echo by ${JSON.parse(raw).model.split("-")[1]} > README.md`)], [say("Signed.")]],
  }, { settings: { permissions: { defaultMode: "default", allow: ["Bash"] } } });
  const { daemon: { api }, browser, page } = workshop;
  const repo = await api.post<Repo>("/repos", { path: workshop.repo.path });
  await api.patch(`/repos/${repo.id}`, { check: "grep haiku README.md", autoCheck: true });
  const press = (name: string) => page.getByRole("button", { name }).last().click();

  await browser.visit("/");
  await press("New task");
  await page.getByLabel("Prompt").fill("@sign");
  await page.getByLabel("Attempts").selectOption("2");
  await page.getByLabel("Model of attempt 2").selectOption("haiku");
  await browser.assertAccessible();
  await press("Start task");
  const [a, b] = ["sign-a", "sign-b"].map((name) => page.getByRole("article", { name }));
  await a!.getByText("Check failed", { exact: true }).waitFor();
  await b!.getByText("Check passed").waitFor();
  await a!.getByText("+by opus").waitFor();
  await b!.getByText("+by haiku").waitFor();
  await browser.assertAccessible();
  const { items } = await api.get<List<Worktree>>("/worktrees");
  assert.deepEqual(items.flatMap(({ conflicts }) => conflicts), []);

  await press("New task");
  await page.getByLabel("Prompt").fill("Follow up");
  await page.getByRole("combobox", { name: "Start" }).selectOption({ label: "After sign-a lands" });
  await press("Add to backlog");
  await page.getByText("follow-up is in the backlog").waitFor();
  await b!.getByRole("button", { name: "Keep" }).click();
  await page.getByRole("heading", { name: "sign-b", level: 1 }).waitFor();
  assert.deepEqual((await api.get<List<TrashEntry>>("/trash")).items.map(({ branch }) => branch), ["sign-a"]);

  await browser.visit("/");
  const card = page.getByRole("article", { name: "shop / follow-up" });
  await card.getByText('It waits for "sign-a", which was removed').waitFor();
  await browser.assertAccessible();
  await card.getByLabel("Start").selectOption({ label: "After sign-b lands" });
  await card.getByRole("button", { name: "Save" }).click();
  await page.locator("#backlog").getByText("After sign-b").waitFor();
});
