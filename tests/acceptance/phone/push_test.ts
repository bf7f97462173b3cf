// The real Claude's news, all the way to a push service.

import assert from "node:assert/strict";
import { PhoneRig } from "../../support/phone_rig.ts";

Deno.test("a permission is pushed, signed and encrypted, and answered from what the push says", async () => {
  await using rig = await PhoneRig.open();
  const { daemon, service } = rig;
  const { publicKey } = await daemon.api.get<{ publicKey: string }>("/push/key");
  const body = JSON.stringify({ ...service.subscription(), expirationTime: null });
  const response = await daemon.fetch("/api/v1/push/subscriptions", { method: "POST", body });
  assert.deepEqual([response.status, (await response.json()).subscribed], [201, true]);

  const id = await rig.start({ prompt: "@bash:touch deployed.txt" });
  const { message, signer, headers } = await service.push(/needs you/);
  const { title, body: words, navigate, actions, data } = message.notification;
  assert.equal(signer, publicKey);
  assert.deepEqual([headers.get("urgency"), headers.get("ttl")], ["high", "43200"]);
  assert.deepEqual([title, words], ["shop / fix-cart needs you", "Run a command\ntouch deployed.txt"]);
  assert.deepEqual([new URL(navigate).pathname, message.app_badge], [`/sessions/${id}`, 1]);

  const answer = { dialogId: data.dialogId!, optionId: actions.find(({ title }) => title === "Allow")!.action };
  await daemon.client.answer(data.sessionId!, answer);
  assert.equal((await service.push(/finished/)).message.notification.body, "Done.");
  assert(rig.checkout.has("deployed.txt"));
  await assert.rejects(daemon.client.answer(data.sessionId!, answer), { code: "stale_dialog" });
  assert.equal(service.received.length, 2);
});

Deno.test("a killed daemon keeps its key and repeats nothing, and an error and a death are pushed", async () => {
  await using rig = await PhoneRig.open();
  const { daemon, service } = rig;
  await daemon.api.post("/push/subscriptions", service.subscription());
  const asking = await rig.start({ prompt: "@bash" });
  await service.push(/needs you/);
  await rig.start({ prompt: "@say:All set" });
  await service.push(/finished/);

  await daemon.restart("SIGKILL");
  const { pid } = await daemon.untilSession(asking, ({ dialog }) => dialog);
  await rig.start({ prompt: "@400" });
  assert.match((await service.push(/stopped on an error/)).message.notification.body, /400/);
  Deno.kill(pid!, "SIGKILL");
  assert.equal((await service.push(/died/)).message.notification.body, "Ended by SIGKILL.");
  assert.equal(service.received.length, 4, service.titles().join("\n"));
  assert.equal(new Set(service.received.map(({ signer }) => signer)).size, 1);
});
