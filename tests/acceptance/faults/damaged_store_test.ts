// A store that cannot be read stops the start, stays as it is, and costs no session.

import assert from "node:assert/strict";
import { join } from "node:path";
import { PROGRAM, runCli, TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { atPrompt } from "../stream/shell.ts";

const PAGE_BYTES = 4096;

const DAMAGE: Record<string, (store: Uint8Array) => Uint8Array> = {
  "overwritten": (store) => new Uint8Array(store.length).fill(0x78),
  "cut off": (store) => store.slice(0, 2.5 * PAGE_BYTES),
  "emptied": () => new Uint8Array(),
  "zeroed behind its header": (store) => store.slice().fill(0, PAGE_BYTES),
};

Deno.test("a damaged store is named and kept, and its sessions are there with a backup or without", async (test) => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const { id, pid } = await daemon.startSession({ command: "bash" });
  await daemon.stop();
  const path = join(sandbox.dataDir, "store.db");
  const backup = await Deno.readFile(path);

  for (const [name, damage] of Object.entries(DAMAGE)) {
    await test.step(name, async () => {
      await Deno.writeFile(path, damage(backup));
      // A daemon that took no notice would run for ever.
      const program = ["timeout", "30", ...PROGRAM];
      const { code, stdout, stderr } = await runCli(sandbox, ["--port", "0"], { program });
      assert.deepEqual([code, stdout], [1, ""]);
      assert.match(stderr, /^.*Cannot open the store ".*store\.db", left as it is: .*move it aside.*\n$/);
      assert.deepEqual(await Deno.readFile(path), damage(backup));
    });
  }

  await Deno.writeFile(path, backup);
  await daemon.start();
  assert.doesNotMatch(daemon.stdout, /Token/, "the backup's token still holds");
  assert.partialDeepStrictEqual(await daemon.sessions(), [{ id, pid, status: "running" }]);

  await daemon.stop();
  await Deno.rename(path, `${path}.damaged`);
  await daemon.start();
  assert.match(daemon.stdout, /^Token: /);
  await daemon.untilSession(id, (session) => session.pid === pid && session.status === "running");
  await atPrompt(daemon, id);
});
