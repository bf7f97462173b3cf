// Claude Code processes that Arboretum did not start.

import { createHash } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import type { ProcessState } from "../../../protocol/sessions.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { inspectProcesses } from "./liveness.ts";
import type { RegistryEntry } from "./registry.ts";

/** Claude exits within 200 ms of SIGTERM. */
const GRACE_MS = 3000;
/** Only a parent is told of an exit. */
const POLL_MS = 25;

/** The same for the whole of the process's life, to every daemon, and for no other process. */
export function externalId({ pid, procStart, startedAt }: RegistryEntry): string {
  return createHash("sha256").update([pid, procStart, startedAt].join()).digest("hex").slice(0, 16);
}

export function processStateOf(entry: RegistryEntry): ProcessState {
  const { cwd, pid, startedAt: createdAt } = entry;
  const ending = { exitCode: null, signal: null, endedAt: null, stopped: false, cutShort: false, unresponsive: false };
  return { id: externalId(entry), command: "claude", cwd, pid, status: "running", createdAt, ...ending };
}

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
