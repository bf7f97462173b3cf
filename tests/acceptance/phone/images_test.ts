// Images for prompts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MAX_IMAGE_BYTES } from "../../../protocol/limits.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { PhoneRig } from "../../support/phone_rig.ts";
import { Sandbox } from "../../support/sandbox.ts";

const PNG = readFileSync(new URL("../../../static/icons/192.png", import.meta.url));
const padded = (bytes: number) => new Blob([PNG, new Uint8Array(bytes - PNG.length)]);

Deno.test("an image is taken up to the limit, by its content, and kept for a month", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const upload = (blob: Blob) => daemon.api.post<{ id: string }>("/images", blob);

  const { id } = await upload(padded(MAX_IMAGE_BYTES));
  const response = await daemon.fetch(`/api/v1/images/${id}`);
  assert.equal(response.headers.get("content-type"), "image/png");
  assert.equal((await response.bytes()).length, MAX_IMAGE_BYTES);
  await assert.rejects(upload(padded(MAX_IMAGE_BYTES + 1)), { status: 413, message: /20 MiB/ });
  await assert.rejects(upload(new Blob(["<svg/>"], { type: "image/png" })), { status: 400, message: /not a PNG/ });
  await assert.rejects(upload(new Blob([])), { status: 400 });
  await assert.rejects(daemon.api.get("/images/..%2Fstore.db"), { status: 404 });

  await Deno.utime(join(sandbox.dataDir, "images", id), 0, 0);
  await upload(new Blob([PNG]));
  await assert.rejects(daemon.api.get(`/images/${id}`), { status: 404 });
});

Deno.test("images reach the model as images, and leave the repository clean", async () => {
  await using rig = await PhoneRig.open();
  const { api } = rig.daemon;
  const upload = async () => (await api.post<{ id: string }>("/images", new Blob([PNG]))).id;
  const path = `/sessions/${await rig.start()}/prompt`;
  await assert.rejects(api.post(path, { text: "Look", images: ["../store.db"] }), { status: 404 });
  await api.post(path, { text: "Compare these", images: [await upload(), await upload()] });
  const { images, prompt } = await rig.model.request("Compare these");
  assert.equal(images, 2, prompt);

  const damaged = await api.post<{ id: string }>("/images", new Blob([PNG.subarray(0, 8), new Uint8Array(6e6)]));
  await api.post(path, { text: "And this one", images: [damaged.id] });
  assert.match((await rig.model.request("And this one")).prompt, new RegExp(damaged.id), "it goes as a path");
  assert.equal(rig.checkout.git("status", "--porcelain", "--ignored"), "");
});
