// Notifications, from the settings page to the service worker.

import assert from "node:assert/strict";
import { browserTest, PHONE_WITH_PROFILE, TestBrowser } from "../../support/browser.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { PhoneRig } from "../../support/phone_rig.ts";
import { openRemotePhone, PROXY_HOST } from "../../support/proxy.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";
import { subscribeTo, TestWorker, untilControlled } from "../../support/worker.ts";

async function turnOn(rig: PhoneRig, browser: TestBrowser) {
  await browser.context.grantPermissions(["notifications"]);
  await subscribeTo(browser, rig.service.subscription());
  const page = await browser.visit("/settings");
  await page.getByRole("button", { name: "Turn on" }).click();
  await page.getByText("On for this device").waitFor();
  await untilControlled(page);
  return page;
}

browserTest("a push shows the command, Allow runs it, and a late or lost tap says so", async () => {
  await using rig = await PhoneRig.open();
  await using browser = await TestBrowser.open(rig.daemon, PHONE_WITH_PROFILE);
  const worker = new TestWorker(browser, rig.daemon.url);
  const page = await turnOn(rig, browser);
  await page.goto("about:blank");

  const id = await rig.start({ prompt: "@two" });
  const { message } = await rig.service.push(/needs you/);
  const { title } = message.notification;
  assert.deepEqual(await worker.deliver(message), {
    title: "shop / fix-cart needs you",
    body: "Run a command\ntouch first.txt",
    buttons: ["Allow", "Deny"],
  });
  await worker.tap(title, "Allow");
  const isSecond = ({ dialog }: { dialog: { detail: string } | null }) => dialog?.detail === "touch second.txt";
  await rig.daemon.untilSession(null, isSecond);

  await worker.deliver(message);
  await worker.tap(title, "Allow");
  await worker.until((shown) => shown.some((each) => each.title === "Your answer was not taken"));
  await rig.daemon.untilSession(null, isSecond);
  assert.deepEqual([rig.checkout.has("first.txt"), rig.checkout.has("second.txt")], [true, false]);

  await worker.deliver(message);
  await browser.visit("/settings");
  await worker.until((shown) => !shown.some((each) => each.title === title));

  await worker.deliver(message);
  await worker.tap(title);
  await page.waitForURL(`**/sessions/${id}`);
  await page.getByRole("article").getByText("touch second.txt").waitFor();

  await rig.daemon.stop();
  await page.getByText("Reconnecting").waitFor();
  await worker.deliver(message);
  await worker.tap(title, "Deny");
  await worker.until((shown) => shown.some(({ body }) => body.includes("Check your VPN")));
});

browserTest("settings sends a test, shows a refusal, keeps choices, and renews a dropped subscription", async () => {
  await using rig = await PhoneRig.open();
  await using browser = await TestBrowser.open(rig.daemon, PHONE_WITH_PROFILE);
  const page = await turnOn(rig, browser);
  const test = page.getByRole("button", { name: "Send a test" });
  await test.click();
  await page.locator("#notification-log").getByText("Sent", { exact: true }).waitFor();

  rig.service.answers.phone = [new Response("<b>BadJwtToken</b>", { status: 403 }), new Response("", { status: 410 })];
  await test.click();
  await page.getByRole("alert").getByText("403: <b>BadJwtToken</b>").waitFor();
  await Promise.all([
    page.waitForResponse((r) => r.request().method() === "PATCH"),
    page.getByLabel("A turn finishes").uncheck(),
  ]);
  await browser.assertAccessible();

  await test.click();
  await page.getByText("Off for this device").waitFor();
  await page.evaluate(() => sessionStorage.clear());
  await browser.visit("/settings");
  assert.equal(await page.getByLabel("A turn finishes").isChecked(), false);
  await page.getByRole("button", { name: "Turn off" }).click();
  await page.getByText("Off for this device").waitFor();
});

browserTest("a hidden tab is not looking, so the dialog that it shows is pushed after all", async () => {
  await using rig = await PhoneRig.open();
  await using browser = await TestBrowser.open(rig.daemon, PHONE_WITH_PROFILE);
  await rig.daemon.api.post("/push/subscriptions", rig.service.subscription());
  const id = await rig.start();
  const page = await browser.visit(`/sessions/${id}`);
  await page.getByLabel("Prompt", { exact: true }).fill("@bash");
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByRole("button", { name: "Allow", exact: true }).waitFor();
  await until(
    "the push to be held back",
    { on: (look) => rig.daemon.client.watch("notifications", look) },
    async () => JSON.stringify(await rig.daemon.api.get("/push/log")).includes("You were looking at it"),
  );

  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await rig.service.push(/needs you/);
});

browserTest("where push cannot work, the page says why", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const plain = daemon.url.replace("127.0.0.1", PROXY_HOST);
  daemon.options.args = ["--origin", plain];
  await daemon.restart();
  await using browser = await openRemotePhone(daemon, plain);
  const { page } = browser;
  async function reasonAt(origin: string, reason: string) {
    await browser.visit(`${origin}/login`);
    await page.getByLabel("Token or pairing code").fill(daemon.token);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByText(reason).waitFor();
    assert(await page.getByRole("button", { name: "Turn on" }).isDisabled());
  }

  await reasonAt(plain, "Notifications need HTTPS");
  // Over plain HTTP, Chromium complains of a header that needs HTTPS.
  browser.errors.splice(
    0,
    Infinity,
    ...browser.errors.filter((error) => !error.includes("Cross-Origin-Opener-Policy")),
  );
  // Granting a list of permissions denies the rest.
  await browser.context.grantPermissions([], { origin: daemon.url });
  await reasonAt(daemon.url, "Notifications are blocked for this site");
  await page.addInitScript(() => Object.assign(navigator, { standalone: false }));
  await page.reload();
  await page.getByText("Add to Home Screen").waitFor();
});
