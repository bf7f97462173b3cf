// A page that is open while the daemon is replaced by a new release.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { browserTest, PHONE, TestBrowser } from "../../support/browser.ts";
import { PROGRAM, TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { untilControlled } from "../../support/worker.ts";

/** Builds a copy of this checkout that differs by a comment. */
async function nextRelease(sandbox: Sandbox) {
  const root = join(sandbox.root, "release");
  const filter = (path: string) => ![".git", "tests", "dist", "spikes"].includes(basename(path));
  cpSync(fileURLToPath(new URL("../../..", import.meta.url)), root, { recursive: true, filter });
  appendFileSync(join(root, "static/sw.ts"), "// The next release.\n");
  const options = { args: ["task", "build"], cwd: root, env: sandbox.env, clearEnv: true };
  const { success, stderr } = await new Deno.Command(Deno.execPath(), options).output();
  assert(success, new TextDecoder().decode(stderr));
  const id = readFileSync(join(root, "_build/manifest.ts"), "utf8").match(/_js\/(\w+)/)![1]!;
  return { program: PROGRAM.with(-1, join(root, "main.ts")), id };
}

browserTest("an open page and its worker pick up a new release, and a mere restart reloads nothing", async () => {
  await using sandbox = new Sandbox();
  const { program, id } = await nextRelease(sandbox);
  await using daemon = await TestDaemon.start(sandbox);
  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit("/settings");
  await untilControlled(page);
  let loads = 0;
  page.on("load", () => loads++);
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === "HEAD" && response.url().includes("/_js/")),
    daemon.restart(),
  ]);

  await page.getByRole("button", { name: "Add repository" }).click();
  await page.getByRole("dialog").waitFor();
  daemon.options.program = program;
  await Promise.all([page.waitForResponse((response) => response.status() === 404), daemon.restart()]);
  await page.getByRole("button", { name: "Close" }).click();
  await page.locator(`script[src*="${id}"]`).waitFor({ state: "attached" });
  await page.evaluate(async (id) => {
    while (`${await caches.keys()}` !== id) await new Promise(requestAnimationFrame);
  }, id);
  assert.equal(loads, 1);
});
