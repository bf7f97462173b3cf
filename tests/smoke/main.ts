// Puts a built program through its paces before it is released: deno run -A tests/smoke/main.ts /path/to/arboretum

import assert from "node:assert/strict";
import { Rig } from "../support/claude_rig.ts";
import { runCli } from "../support/daemon.ts";
import { assertHooksWork, assertServesPages, serveWith } from "../support/packages.ts";

async function smoke(program: string[]): Promise<void> {
  await using rig = new Rig();
  await serveWith(rig, program);
  await assertServesPages(rig.daemon);
  const session = await rig.claude();
  await session.idle();
  await rig.daemon.restart("SIGKILL");
  await assertHooksWork(rig, session, "smoke.txt");
  const { code, stdout } = await runCli(rig.sandbox, ["doctor"], { program });
  assert.equal(code, 0, stdout);
}

await smoke(Deno.args);
console.log("The smoke test passed.");
