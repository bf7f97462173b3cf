// Whether a process is still the one that it was. A pid alone proves nothing, since pids are used again.

import { readFileSync } from "node:fs";

export interface ProcessInfo {
  /** In the form of the registry's `procStart`. */
  start: string;
  parent: number;
  group: number;
}

/** Those of `pids` that are running. A zombie is not. */
export function inspectProcesses(pids: number[]): Map<number, ProcessInfo> {
  if (Deno.build.os === "darwin") return pids.length > 0 ? parsePs(runPs(pids)) : new Map();
  return new Map(pids.flatMap((pid) => {
    try {
      const info = parseStat(readFileSync(`/proc/${pid}/stat`, "utf8"));
      return info ? [[pid, info] as const] : [];
    } catch {
      return [];
    }
  }));
}

/** The fields are counted from the last parenthesis, because the program's name before it can hold anything. */
export function parseStat(stat: string): ProcessInfo | undefined {
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const start = rest[16];
  return state === "Z" || !start ? undefined : { start, parent: Number(parent), group: Number(group) };
}

/** Untested on macOS, where `procStart` is taken to be the `lstart` of ps, in UTC. */
function runPs(pids: number[]): string {
  const args = ["-o", "pid=,ppid=,pgid=,state=,lstart=", "-p", pids.join(",")];
  const { stdout } = new Deno.Command("/bin/ps", { args, env: { LC_ALL: "C", TZ: "UTC" } }).outputSync();
  return new TextDecoder().decode(stdout);
}

export function parsePs(output: string): Map<number, ProcessInfo> {
  const rows = output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*\S)/gm);
  return new Map(rows.map(([, pid, parent, group, start = ""]) => {
    return [Number(pid), { start, parent: Number(parent), group: Number(group) }];
  }));
}
