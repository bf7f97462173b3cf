// The installed app: its manifest and its offline page.

import assert from "node:assert/strict";
import { browserTest, PHONE_WITH_PROFILE, TestBrowser } from "../../support/browser.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { untilControlled } from "../../support/worker.ts";

browserTest("the app is installable, caches nothing private, and waits for a daemon that is away", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  await using browser = await TestBrowser.open(daemon, PHONE_WITH_PROFILE);
  const page = await browser.visit("/");
  await untilControlled(page);
  const devtools = await browser.context.newCDPSession(page);
  assert.deepEqual((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors, []);
  assert.deepEqual((await devtools.send("Page.getAppManifest")).errors, []);

  await browser.visit("/settings");
  const cached = await page.evaluate(async () => {
    const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return requests.flat().map(({ url }) => new URL(url).pathname).sort();
  });
  assert.deepEqual(cached, ["/icon.svg", "/offline.html", "/offline.js", "/styles.css"]);

  await daemon.stop();
  await page.reload();
  await page.getByRole("heading", { name: "Cannot reach the daemon" }).waitFor();
  await browser.assertAccessible();
  await daemon.start();
  await page.getByRole("heading", { name: "Settings" }).waitFor();
});
