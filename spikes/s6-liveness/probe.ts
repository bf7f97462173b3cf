// Does a registry file mean that its process is alive?

import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { inspectProcesses } from "../../core/agents/claude/liveness.ts";
import { Rig } from "../../tests/support/claude_rig.ts";

await using rig = await Rig.start();
for (const signal of ["SIGTERM", "SIGHUP", "SIGKILL"] as const) {
  const pid = (await (await rig.claude()).until(({ pid }) => pid)).pid!;
  const path = `${rig.sandbox.claudeDir}/sessions/${pid}.json`;
  while (!existsSync(path)) await delay(100);
  await delay(500);
  const { procStart } = JSON.parse(await Deno.readTextFile(path));
  const isAlive = (): boolean => inspectProcesses([pid]).get(pid)?.start === procStart;

  const before = isAlive();
  Deno.kill(pid, signal);
  await delay(2000);
  console.log(
    `${signal}: procStart matches before ${before}, after ${isAlive()}; file left behind ${existsSync(path)}`,
  );
}
