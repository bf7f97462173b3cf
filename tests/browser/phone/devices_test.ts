import assert from "node:assert/strict";
import type { Device } from "../../../protocol/devices.ts";
import type { List } from "../../../protocol/rest.ts";
import { browserTest, PHONE, TestBrowser } from "../../support/browser.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";

browserTest("two phones of one kind get different names, and a device can be renamed", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const signIn = async (): Promise<Device> => {
    const headers = { "user-agent": "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0 Mobile" };
    const body = JSON.stringify({ token: daemon.token });
    return (await daemon.fetch("/api/v1/auth/login", { method: "POST", headers, body })).json();
  };
  const phones = await Promise.all([signIn(), signIn()]);
  assert.deepEqual(phones.map(({ name }) => name).sort(), ["Chrome on Android", "Chrome on Android (2)"]);

  await using browser = await TestBrowser.open(daemon, PHONE);
  const page = await browser.visit("/settings");
  await page.getByRole("button", { name: "Rename Chrome on Android (2)" }).tap();
  const name = page.getByRole("dialog").getByLabel("Name", { exact: true });
  await name.fill("Chrome on Android");
  await name.press("Enter");
  await page.getByText('Another device is already called "Chrome on Android"').waitFor();
  await name.fill("<b>Work</b> phone");
  await name.press("Enter");
  await page.getByRole("button", { name: "Revoke <b>Work</b> phone" }).waitFor();
  await browser.assertAccessible();

  for (const name of [" ", "two\nlines", "x".repeat(61)]) {
    await assert.rejects(daemon.api.patch(`/devices/${phones[0].id}`, { name }), { status: 400 });
  }
  await assert.rejects(daemon.api.patch("/devices/nobody", { name: "Tablet" }), { status: 404 });
  await daemon.restart();
  const { items } = await daemon.api.get<List<Device>>("/devices");
  assert.equal(items.find(({ name }) => name === "<b>Work</b> phone")?.originalName, "Chrome on Android (2)");
});
