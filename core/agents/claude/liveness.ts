// Whether a process is still the one that it was. A pid alone proves nothing, since pids are used again.

import { readFileSync } from "node:fs";

/** Given one pid above this, as from a registry shared with a Linux container, ps reports on none. */
const MACOS_MAX_PID = 99_999;

export interface ProcessInfo {
  /** In the form of the registry's `procStart`. */
  start: string;
  parent: number;
  group: number;
}

/** Those of `pids` that are running. A zombie is not. */
export function inspectProcesses(pids: number[]): Map<number, ProcessInfo> {
  if (Deno.build.os === "darwin") return parsePs(runPs(pids));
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
  const possible = pids.filter((pid) => Number.isInteger(pid) && pid > 0 && pid <= MACOS_MAX_PID);
  if (possible.length === 0) return "";
  // One -o for each column: BSD's ps may take all that follows an equals sign for that column's heading.
  const columns = ["pid", "ppid", "pgid", "state", "lstart"].flatMap((column) => ["-o", `${column}=`]);
  const args = [...columns, "-p", possible.join(",")];
  const { stdout } = new Deno.Command("/bin/ps", { args, env: { LC_ALL: "C", TZ: "UTC" } }).outputSync();
  return new TextDecoder().decode(stdout);
}

export function parsePs(output: string): Map<number, ProcessInfo> {
  const rows = output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*\S)/gm);
  return new Map(rows.map(([, pid, parent, group, start = ""]) => {
    return [Number(pid), { start, parent: Number(parent), group: Number(group) }];
  }));
}
