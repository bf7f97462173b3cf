// What is made of each answer of a push service, and which services are asked at all.

import assert from "node:assert/strict";
import { checkEndpoint } from "../../../core/attention/push/endpoints.ts";
import { contactOf } from "../../../core/attention/push/sender.ts";
import { permission, PushRig } from "../../support/push_rig.ts";

const answer = (status: number, body = "", headers = {}) => new Response(body, { status, headers });

Deno.test("gone is dropped, busy is retried, a refusal is shown, and a redirect is not followed", async () => {
  await using rig = await PushRig.open();
  const { service } = rig;
  Object.assign(service.answers, {
    gone: [answer(410)],
    unknown: [answer(404)],
    busy: [answer(429, "", { "retry-after": "1" }), answer(503)],
    strict: [answer(403, '{"reason":"BadJwtToken"}')],
    moved: [answer(307, "", { location: `${service.origin}/elsewhere` })],
  });
  for (const name of Object.keys(service.answers)) await rig.device(name);
  rig.set("shop", { dialog: permission() });

  await rig.logged(/busy \| retrying \| The push service answered 429/);
  await rig.logged(/busy \| sent/);
  await rig.logged(/gone \| refused \| .*410.*turn notifications on again/);
  await rig.logged(/strict \| refused \| .*403.*BadJwtToken/);
  await rig.logged(/moved \| refused \| .*Redirects are not followed/);
  assert.deepEqual(service.received.map(({ to }) => to).sort(), "busy busy busy gone moved strict unknown".split(" "));
  assert.deepEqual(rig.push.subscriptions.list().map(({ device }) => device.name), ["busy", "strict", "moved"]);
  assert.equal(new Set(service.received.map(({ headers }) => headers.get("authorization"))).size, 1);
});

Deno.test("retries stop for a dialog that was answered, and for a device that was revoked", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const stolen = await rig.device("stolen");
  Object.assign(rig.service.answers, { phone: [answer(500)], stolen: [answer(500)] });
  rig.set("shop", { dialog: permission() });
  await Promise.all([rig.logged(/phone \| retrying/), rig.logged(/stolen \| retrying/)]);
  rig.set("shop");
  await rig.devices.revoke(stolen);

  await rig.logged(/phone \| held \| It was dealt with/);
  await rig.logged(/stolen \| held \| The device stopped/);
  assert.equal(rig.service.received.length, 2);
});

Deno.test("a test is tried once, and only while its service is still declared", async () => {
  await using rig = await PushRig.open();
  const phone = await rig.device();
  rig.service.answers.phone = [answer(503, "Try later")];
  assert.equal((await rig.push.test(phone))[0]!.reason, "The push service answered 503: Try later");
  assert.equal((await rig.push.test(phone))[0]!.result, "sent");
  rig.context.options.pushOrigins = [];
  assert.match((await rig.push.test(phone))[0]!.reason!, /--allow-push-origin/);
  assert.equal(rig.service.received.length, 2);
});

Deno.test("a browser's new subscription replaces its old one, and bad keys are refused", async () => {
  await using rig = await PushRig.open();
  const phone = await rig.device();
  const { subscriptions } = rig.push;
  const { endpoint, keys } = rig.service.subscription("renewed");
  const offCurve = new Uint8Array(65).fill(4).toBase64({ alphabet: "base64url", omitPadding: true });
  for (const p256dh of ["", "AAAA", offCurve]) {
    await assert.rejects(subscriptions.add(phone, { endpoint, keys: { ...keys, p256dh } }, null), /p256dh/);
  }
  await assert.rejects(subscriptions.add(phone, { endpoint, keys: { ...keys, auth: "AAAA" } }, null), /keys.auth/);
  await subscriptions.add(phone, { endpoint, keys }, null);
  assert.deepEqual(subscriptions.list().map((each) => each.endpoint), [endpoint]);
});

Deno.test("an endpoint is HTTPS at a known service, or at a declared origin", () => {
  const declared = ["http://127.0.0.1:8080"];
  for (
    const endpoint of [
      "https://fcm.googleapis.com/fcm/send/x",
      "https://updates.push.services.mozilla.com/wpush/v2/x",
      "https://web.push.apple.com/x",
      "https://wns2-par02p.notify.windows.com/w/?token=x",
      "http://127.0.0.1:8080/x",
    ]
  ) assert.doesNotThrow(() => checkEndpoint(endpoint, declared), endpoint);
  for (
    const endpoint of [
      "http://fcm.googleapis.com/x",
      "https://fcm.googleapis.com:8443/x",
      "https://fcm.googleapis.com.example.com/x",
      "https://fcm.googleapis.com@example.com/x",
      "https://example.com/.push.apple.com",
      "https://notpush.apple.com/x",
      "http://127.0.0.1:8081/x",
      "blob:http://127.0.0.1:8080/x",
      "not a URL",
    ]
  ) assert.throws(() => checkEndpoint(endpoint, declared), /Cannot push to/, endpoint);
});

Deno.test("the token's contact is a public HTTPS name", () => {
  const unfit = ["http://desk.example.com", "https://localhost", "https://desk.local", "https://10.0.0.2:8443"];
  assert.equal(contactOf([...unfit, "https://desk.example.ts.net"]), "https://desk.example.ts.net");
  assert.match(contactOf(unfit), /^https:\/\/jsr\.io\//);
});
