import assert from "node:assert/strict";
import { Rig } from "../../support/claude_rig.ts";

Deno.test("attaching to a session in another terminal says so", async () => {
  await using rig = await Rig.start();
  await rig.byHand("claude");
  const { id } = await rig.external();
  const refusal = await new Promise<string>((failed) =>
    rig.daemon.client.attach(id, { mode: "observer", cols: 80, rows: 24, write() {}, resized() {}, failed })
  );
  assert.match(refusal, /runs in another terminal/);
});
