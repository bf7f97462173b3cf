// Pairing codes.

import assert from "node:assert/strict";
import { Devices } from "../../../core/auth/devices.ts";
import { Limiter } from "../../../core/auth/limiter.ts";
import { Pairing } from "../../../core/auth/pairing.ts";
import { Sandbox } from "../../support/sandbox.ts";

async function open(sandbox: Sandbox) {
  const context = await sandbox.context();
  const devices = new Devices(context);
  return { context, devices, pairing: new Pairing(context, devices, new Limiter()) };
}

Deno.test("a code works once however it is typed, and stays out of the log", async () => {
  await using sandbox = new Sandbox();
  const { context, devices, pairing } = await open(sandbox);
  const { code } = await pairing.offer("desk", null);
  const typed = code.toLowerCase().replace("-", " ").replaceAll("0", "o").replaceAll("1", "l");
  const tries = await Promise.allSettled([pairing.redeem(typed, "Phone"), pairing.redeem(code, "Other")]);
  assert.deepEqual(tries.map(({ status }) => status), ["fulfilled", "rejected"]);
  assert.deepEqual(devices.list().map(({ name }) => name), ["Phone"]);
  assert.doesNotMatch(Deno.readTextFileSync(context.log.path), new RegExp(code.replace("-", ".?"), "i"));
});

Deno.test("a code ends after five minutes, with the next code, and with the device that made it", async () => {
  await using sandbox = new Sandbox();
  const { devices, pairing } = await open(sandbox);
  const desk = await devices.add("Desk", "browser");
  const replaced = await pairing.offer(desk.id, null, 0);
  const { code } = await pairing.offer(desk.id, null, 0);
  await assert.rejects(pairing.redeem(replaced.code, "Phone", 1), /pairing code is wrong/);
  await assert.rejects(pairing.redeem(code, "Phone", 300_000), /pairing code is wrong/);
  await pairing.redeem(code, "Phone", 299_999);

  const last = await pairing.offer(desk.id, null);
  await devices.revoke(desk.id);
  await assert.rejects(pairing.redeem(last.code, "Phone"), /pairing code is wrong/);
});

Deno.test("guessing is slowed down", async () => {
  await using sandbox = new Sandbox();
  const { pairing } = await open(sandbox);
  const { code } = await pairing.offer("desk", null, 0);
  for (let n = 0; n < 5; n++) await assert.rejects(pairing.redeem("guess", "Stranger", 0), /pairing code is wrong/);
  await assert.rejects(pairing.redeem(code, "Phone", 0), /Too many failed attempts/);
});

Deno.test("the link leads to a declared origin, and never to loopback", async () => {
  await using sandbox = new Sandbox();
  const { context, pairing } = await open(sandbox);
  const bare = await pairing.offer("desk", "http://127.0.0.1:7317");
  assert.deepEqual([bare.url, bare.qr], [null, null]);

  context.options.origins.push("https://a.example.ts.net", "https://b.example.com");
  const first = await pairing.offer("desk", "http://127.0.0.1:7317");
  assert.equal(first.url, `https://a.example.ts.net/login#${first.code}`);
  assert.match(first.qr!, /^<svg/);
  assert.match((await pairing.offer("desk", "https://b.example.com")).url!, /^https:\/\/b\./);
});
