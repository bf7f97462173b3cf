// Ends a Claude Code process that Arboretum did not start.

import { setTimeout as delay } from "node:timers/promises";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { inspectProcesses } from "./liveness.ts";
import type { RegistryEntry } from "./registry.ts";

/** Claude exits within 200 ms of SIGTERM. */
const GRACE_MS = 3000;
/** Only a parent is told of an exit. */
const POLL_MS = 25;

/** Resolves once it has exited. Each signal goes only to a pid that has just been seen to be the same process. */
export async function endProcess({ pid, procStart }: RegistryEntry): Promise<void> {
  const isAlive = (): boolean => inspectProcesses([pid]).get(pid)?.start === procStart;
  const refusal = (reason: string): Refusal => new Refusal("conflict", `Cannot end process ${pid}: ${reason}`);
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    try {
      if (isAlive()) Deno.kill(pid, signal);
    } catch (error) {
      if (isAlive()) throw refusal(messageOf(error));
    }
    for (const deadline = Date.now() + GRACE_MS; isAlive() && Date.now() < deadline;) await delay(POLL_MS);
  }
  if (isAlive()) throw refusal("it is still running after SIGKILL");
}
