import assert from "node:assert/strict";
import { browserTest, DESK } from "../support/browser.ts";
import { openWorkshop } from "../support/workshop.ts";

browserTest("a newcomer signs in, adds a repository, starts a task and talks to Claude in the terminal", async () => {
  await using workshop = await openWorkshop({ ...DESK, signedIn: false });
  const { browser, daemon, model } = workshop;
  const page = await browser.visit("/");
  await browser.assertAccessible();

  await page.getByLabel("Token").fill("f".repeat(64));
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("alert").getByText("arboretum token").waitFor();
  await page.getByLabel("Token").fill(`Token: ${daemon.token} `);
  await page.keyboard.press("Enter");
  await page.getByText("Start with a repository").waitFor();
  await browser.hydrated();
  await browser.assertAccessible();

  await page.getByRole("button", { name: "Add repository" }).click();
  await page.getByLabel("Path").fill("~/nowhere");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("nowhere").waitFor();
  await page.getByLabel("Path").fill("~/");
  await page.getByRole("dialog").getByRole("button", { name: "shop" }).click();
  await page.getByRole("heading", { name: "shop" }).waitFor();

  await page.getByRole("button", { name: "New task" }).click();
  await page.getByLabel("Prompt").fill("Say hello");
  await page.getByLabel("Branch").fill("not a..branch");
  await page.getByRole("button", { name: "Start task" }).click();
  await page.getByRole("alert").getByText("not a..branch").waitFor();
  await browser.assertAccessible();
  await page.getByLabel("Branch").fill("greeting");
  await page.getByRole("button", { name: "Start task" }).click();

  const screen = page.locator(".xterm-rows");
  await screen.getByText("You said: Say hello").waitFor();
  await page.keyboard.type("first line");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("second line");
  await screen.getByText("second line").waitFor();
  await page.keyboard.press("Enter");
  await screen.getByText("You said: first line").waitFor();

  const request = await model.request("first line\nsecond line");
  assert.equal(request.cwd, (await daemon.untilWorktree(null, ({ branch }) => branch === "greeting")).path);
});
