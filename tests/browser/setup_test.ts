import assert from "node:assert/strict";
import type { RepoConfig } from "../../protocol/worktrees.ts";
import { browserTest, PHONE } from "../support/browser.ts";
import { fifo, writePipe } from "../support/pipes.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest(
  "a proposal is accepted, a task starts beside setup in a subfolder, and Claude gets the failure",
  async () => {
    await using workshop = await openWorkshop(PHONE);
    const { browser, daemon, model, repo, sandbox } = workshop;
    const manifest = JSON.stringify({ scripts: { test: "vitest", dev: "vite" } });
    repo.commit("Shop", { "package.json": manifest, "package-lock.json": "{}", ".gitignore": ".env", "web/a.js": "" });
    repo.write({ ".env": "" });
    const page = await browser.visit("/");
    const tap = (name: string) => page.getByRole("button", { name, exact: true }).click();

    await tap("Add repository");
    await page.getByRole("dialog").getByRole("button", { name: "shop" }).click();
    await page.getByRole("dialog").getByText("npm ci").waitFor();
    await browser.assertAccessible();
    await tap("Not now");
    const { repoId } = await daemon.untilWorktree(null, ({ main }) => main);
    assert.equal((await daemon.api.get<RepoConfig>(`/repos/${repoId}/settings`)).settings.setup, "");

    await browser.visit(`/repos/${repoId}`);
    await tap("Propose from its files");
    await tap("Accept");
    await page.getByRole("checkbox", { name: "Start Claude while setup runs", checked: true }).waitFor();
    assert.equal(await page.getByLabel("Ignored files to copy").inputValue(), "/.env");

    const pipe = fifo(sandbox, "setup");
    await daemon.api.patch(`/repos/${repoId}`, { setup: `cat ${pipe}; exit 1` });
    await browser.visit("/");
    await tap("New task");
    await page.getByLabel("Prompt").fill("@write");
    await tap("Model, files and more…");
    await page.getByLabel("Subfolder").fill("web");
    await tap("Start task");
    await page.getByText("Setup is running. Claude can read, and its edits and commands wait.").waitFor();
    assert.match((await model.request("@write")).cwd, /\/web$/);

    await writePipe(pipe, "no database\n");
    await page.getByText("Setup failed.").waitFor();
    await page.getByRole("link", { name: "Show setup" }).click();
    await page.getByRole("log").getByText("no database").waitFor();
    await browser.hydrated();
    await browser.assertAccessible();
    await tap("Ask Claude to fix");
    await model.request("no database");
    await page.getByText("Claude was asked to fix it").waitFor();
  },
);
