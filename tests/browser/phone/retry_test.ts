// A phone whose requests arrive, and whose answers are lost on the way back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { PairingOffer } from "../../../protocol/devices.ts";
import { browserTest } from "../../support/browser.ts";
import { PhoneRig } from "../../support/phone_rig.ts";
import { TlsProxy } from "../../support/proxy.ts";
import { Sandbox } from "../../support/sandbox.ts";

const PNG = readFileSync(new URL("../../../static/icons/192.png", import.meta.url));
/** More than Chromium sends again by itself, which is once for each connection that it has open. */
const LOSSES = 7;

browserTest("a tap whose answer is lost acts once, and does not show as failed", async (t) => {
  await using sandbox = new Sandbox();
  using proxy = new TlsProxy(sandbox);
  await using rig = await PhoneRig.open(["--origin", proxy.origin]);
  await using phone = await proxy.openPhone(rig.daemon);
  const { daemon, model } = rig;
  const { page } = phone;
  const id = await rig.start();
  await page.goto((await daemon.api.post<PairingOffer>("/pairing")).url!);
  await page.waitForURL(`${proxy.origin}/`);
  await phone.visit(`/sessions/${id}`);

  const prompt = page.getByLabel("Prompt", { exact: true });
  async function send(text: string): Promise<void> {
    await prompt.fill(text);
    await page.getByRole("button", { name: "Send" }).tap();
    await page.waitForFunction((box) => !(box as HTMLTextAreaElement).value, await prompt.elementHandle());
    await daemon.untilSession(id, ({ outcome, queue }) => outcome?.message.includes(text) && queue.length === 0);
    await page.getByRole("alert").filter({ hasText: /./ }).waitFor({ state: "detached" });
  }
  const timesSent = (text: string) => model.requests.filter(({ prompt }) => prompt.includes(text)).length;
  const attach = (name: string) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "image/png", buffer: PNG });

  await t.step("a prompt, also when the daemon is killed before the retry", async () => {
    proxy.loseAnswers(/^POST \S+\/prompt /, LOSSES);
    await send("Only once");
    proxy.loseAnswers(/^POST \S+\/prompt /, 1, async () => {
      await daemon.untilSession(id, ({ outcome }) => outcome?.message.includes("Across a restart"));
      await daemon.restart();
    });
    await send("Across a restart");
    await send("The last");
    assert.deepEqual(["Only once", "Across a restart"].map(timesSent), [1, 1]);
  });

  await t.step("an upload, which can also be cancelled while it hangs", async () => {
    proxy.loseAnswers(/^POST \S+\/images /, 3);
    await attach("cut.png");
    await page.getByLabel("Remove image 1").waitFor();

    await page.route("**/images", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/images"), attach("hung.png")]);
    await page.getByLabel("Cancel the upload of hung.png").tap();

    await page.route("**/images", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/images"), attach("silent.png")]);
    proxy.goSilent();
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await page.getByLabel("Remove image 2").waitFor();
    await send("With pictures");
    assert.equal((await model.request("With pictures")).images, 2);
  });

  await t.step("a new session", async () => {
    proxy.loseAnswers(/^POST \S+\/sessions /, 3);
    await page.getByRole("button", { name: "Session actions" }).tap();
    await page.getByText("New shell").tap();
    await page.waitForURL((url) => !url.pathname.endsWith(id));
    assert.equal((await daemon.sessions()).length, 2);
  });
});
