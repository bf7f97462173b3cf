import assert from "node:assert/strict";
import { browserTest, DESK, TestBrowser } from "../support/browser.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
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
  await page.getByLabel("Path").fill("~/~/nowhere");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText('"~/nowhere"').waitFor();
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

browserTest("a link from another site, which carries no cookie, still ends on its page", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const link = new Response(`<a href="${daemon.url}/history?q=x">Go</a>`, { headers: { "content-type": "text/html" } });
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => link.clone());
  await using browser = await TestBrowser.open(daemon);
  const { page } = browser;
  await page.goto(`http://localhost:${site.addr.port}`);
  await Promise.all([page.waitForRequest("**/login?next=*"), page.getByRole("link").click()]);
  await page.getByRole("heading", { name: "History" }).waitFor();
  assert.equal(page.url(), `${daemon.url}/history?q=x`);
});
