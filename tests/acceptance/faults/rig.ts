// The real Claude under a daemon whose surroundings a test has spoilt.

import { prepareClaude } from "../../support/claude.ts";
import { Rig } from "../../support/claude_rig.ts";
import { type DaemonOptions, TestDaemon } from "../../support/daemon.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

/** `spoil` runs before the daemon starts, and says how to start it. */
export async function rigWith<T extends DaemonOptions>(spoil: (sandbox: Sandbox) => T | Promise<T>) {
  const rig = new Rig();
  const setting = await spoil(rig.sandbox);
  await Deno.mkdir(rig.project);
  rig.model = rig.use(new ScriptedModel());
  await prepareClaude(rig.sandbox, rig.model, { trusted: [rig.project] });
  rig.daemon = rig.use(await TestDaemon.start(rig.sandbox, setting));
  return Object.assign(rig, { setting });
}
