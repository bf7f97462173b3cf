// The processor time and memory that a daemon and its shims use, as Linux tells it under /proc.

import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { TestDaemon } from "../support/daemon.ts";
import { shimsOf } from "../support/processes.ts";

/** V8 collects what starting up left behind within this time, once. */
const SETTLE_MS = 32_000;
/** One round of the heartbeat between daemon and shims. */
const WINDOW_MS = 15_000;
const TICK_MS = 10;

export function procField(pid: number, file: string, name: string): number {
  return Number(readFileSync(`/proc/${pid}/${file}`, "utf8").match(new RegExp(`^${name}:\\s+(\\d+)`, "m"))![1]);
}

export const rssMiB = (pid: number): number => procField(pid, "smaps_rollup", "Rss") / 1024;
export const pssMiB = (pid: number): number => procField(pid, "smaps_rollup", "Pss") / 1024;

/** With that of the children that it has waited for, which is where git's time goes. */
export function cpuMs(pid: number): number {
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 15);
  return ticks.reduce((sum, count) => sum + Number(count), 0) * TICK_MS;
}

/** Of one core: the daemon, its git and its shims together. */
export async function idleCpuPercent({ pid, sandbox }: TestDaemon, windows = 1): Promise<number> {
  const pids = [pid, ...shimsOf(sandbox.dataDir)];
  const total = () => pids.reduce((sum, each) => sum + cpuMs(each), 0);
  await setTimeout(SETTLE_MS);
  const before = total();
  await setTimeout(windows * WINDOW_MS);
  return 100 * (total() - before) / (windows * WINDOW_MS);
}
