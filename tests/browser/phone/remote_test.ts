// A phone that reaches the daemon through a TLS proxy.

import assert from "node:assert/strict";
import { textKey } from "../../../components/session/composer/drafts.ts";
import type { PairingOffer } from "../../../protocol/devices.ts";
import { browserTest, TestBrowser } from "../../support/browser.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { PhoneRig } from "../../support/phone_rig.ts";
import { TlsProxy } from "../../support/proxy.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { TestTerminal } from "../../support/terminal.ts";

browserTest("a second browser pairs through the proxy, types in a terminal, and is revoked", async () => {
  await using sandbox = new Sandbox();
  using proxy = new TlsProxy(sandbox);
  await using daemon = await TestDaemon.start(sandbox, { args: ["--origin", proxy.origin] });
  await using desk = await TestBrowser.open(daemon);
  await using phone = await proxy.openPhone(daemon);
  const { id } = await daemon.startSession({ command: "bash" });

  await desk.visit("/settings");
  await desk.page.getByRole("button", { name: "Pair a device" }).click();
  await desk.page.getByAltText("QR code").waitFor();
  await desk.assertAccessible();
  const code = await desk.page.getByText(/^\w{4}-\w{4}$/).innerText();
  await phone.visit(`/sessions/${id}`);
  await phone.page.getByLabel("Token or pairing code").fill(code.toLowerCase());
  await phone.page.getByRole("button", { name: "Sign in" }).click();
  await desk.page.getByText("Paired Chrome on Android").waitFor();
  assert.deepEqual((await phone.context.cookies()).map(({ secure }) => secure), [true]);

  await phone.page.getByLabel("Type in the terminal").fill("echo $((6 * 7))");
  await phone.page.keyboard.press("Enter");
  await new TestTerminal(daemon.client, id, { mode: "observer" }).untilLine("42");
  await phone.page.locator(".xterm-rows").getByText("42", { exact: true }).waitFor();

  await phone.page.evaluate((key) => localStorage.setItem(key, '"Unsent"'), textKey(id));
  await desk.page.getByRole("button", { name: "Revoke Chrome on Android" }).click();
  await desk.page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await phone.page.getByRole("heading", { name: "Sign in to Arboretum" }).waitFor();
  await phone.page.waitForFunction(() => localStorage.length === 0);
  await phone.visit(`/login#${code}`);
  await phone.page.getByText("That pairing code is wrong, used or over five minutes old").waitFor();
  assert.doesNotMatch(
    phone.page.url() + daemon.stdout + Deno.readTextFileSync(`${sandbox.dataDir}/daemon.log`),
    new RegExp(code),
  );
});

browserTest("with no origin, pairing explains Tailscale Serve, and signing out leads to the sign-in page", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  await using desk = await TestBrowser.open(daemon);
  const page = await desk.visit("/settings");
  await page.getByRole("button", { name: "Pair a device" }).click();
  await page.getByText(`tailscale serve --bg ${new URL(daemon.url).port}`).waitFor();
  assert.doesNotMatch(await page.getByRole("dialog").innerHTML(), /127\.0\.0\.1|localhost|QR code/);

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in to Arboretum" }).waitFor();
});

browserTest("a page whose connections died in silence catches up when it wakes", async () => {
  await using sandbox = new Sandbox();
  using proxy = new TlsProxy(sandbox);
  await using rig = await PhoneRig.open(["--origin", proxy.origin]);
  await using phone = await proxy.openPhone(rig.daemon);
  const id = await rig.start({ prompt: "@say:Before the tunnel" });
  const { page } = phone;
  // With no heartbeat, only waking can tell the page.
  await page.addInitScript(() => Object.assign(globalThis, { setInterval: () => 0 }));
  await page.goto((await rig.daemon.api.post<PairingOffer>("/pairing")).url!);
  await page.waitForURL(`${proxy.origin}/`);
  await phone.visit(`/sessions/${id}`);
  await page.getByText("Before the tunnel", { exact: true }).waitFor();
  await rig.daemon.untilSession(id, ({ outcome, unread }) => outcome && !unread);

  assert(proxy.goSilent() > 1, "the WebSocket and idle HTTP connections");
  // These leave reads hanging. They may use up the dead connections, so the write is held back as one of those would.
  await page.route("**/prompt", () => {}, { times: 1 });
  for (const name of ["Changes", "Conversation"]) await page.getByRole("tab", { name }).tap();
  await page.getByLabel("Prompt", { exact: true }).fill("@say:Sent again");
  await page.getByRole("button", { name: "Send" }).tap();
  await rig.daemon.api.post(`/sessions/${id}/prompt`, { text: "@bash:touch after-the-tunnel" });
  await rig.daemon.untilSession(id, ({ dialog }) => dialog);
  assert.equal(await page.getByText("after-the-tunnel").count(), 0);

  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.getByRole("article").getByText("after-the-tunnel").waitFor();
  await page.getByRole("tabpanel").getByText("@bash:touch after-the-tunnel").waitFor();
  await rig.daemon.untilSession(id, ({ queue }) => queue.length === 1);
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  await page.getByRole("tabpanel").getByText("Done.").waitFor();
  assert(rig.checkout.has("after-the-tunnel"));
  await page.getByRole("tabpanel").getByText("Sent again", { exact: true }).waitFor();
  assert.equal(await page.getByLabel("Prompt", { exact: true }).inputValue(), "");
});
