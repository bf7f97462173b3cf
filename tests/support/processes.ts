// What processes hold, as Linux tells it under /proc.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const HAS_PROC = Deno.build.os === "linux";

/** The kernel announces none of this, so `until` is given these to look again by. */
export const TICKS = {
  on(look: () => void) {
    const timer = setInterval(look, 100);
    return () => clearInterval(timer);
  },
};

export function descriptors(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}

/** `RssAnon` is the process's own memory now. `VmHWM` is the most that it has ever had resident, shared code included. */
export function mebibytes(pid: number, field: "RssAnon" | "VmHWM"): number {
  const [, kibibytes] = readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`^${field}:\\s+(\\d+)`, "m"));
  return Math.round(Number(kibibytes) / 1024);
}

/** The pids of the shims that run from a data directory. */
export function shimsOf(dataDir: string): number[] {
  return runningFrom(join(dataDir, "shim.mjs"));
}

export function runningFrom(script: string): number[] {
  return readdirSync("/proc").map(Number).filter(Boolean).filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").includes(script);
    } catch {
      return false; // It has just exited.
    }
  });
}
