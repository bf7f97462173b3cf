// Listening sockets and processes, from lsof and ps. Untested on macOS: the tests run it with Linux's lsof and ps.

import { execFile } from "node:child_process";
import { basename } from "node:path";
import process from "node:process";
import { type Listener, loopbackAddress, type ProcessTable, type System, treeOf } from "./system.ts";

const OPTIONS = { env: { PATH: "/usr/sbin:/usr/bin:/bin", LC_ALL: "C" }, timeout: 10_000, maxBuffer: 2 ** 24 };
/** The pid, parent, terminal, memory in KiB, start and program of a process that is no zombie. */
const PS_ROW = /^ *(\d+) +(\d+) +[^Z\s]\S* +(\S+) +(\d+) +(\S+ +\S+ +\d+ [\d:]+ \d+) +(.*)$/gm;

export class MacosSystem implements System {
  async listeners(): Promise<Listener[]> {
    return parseLsof(await output("lsof", ["-nPw", "-iTCP", "-sTCP:LISTEN", "-Fptdn"]));
  }

  /** lsof is too slow to ask, so a socket counts as open while its process lives. */
  isOpen({ pid }: Listener): boolean {
    try {
      return pid !== undefined && process.kill(pid, 0);
    } catch {
      return false;
    }
  }

  async processes(): Promise<ProcessTable> {
    // One -o for each column: BSD's ps may take all that follows an equals sign for that column's heading.
    const columns = ["pid", "ppid", "state", "tty", "rss", "lstart", "comm"].flatMap((column) => ["-o", `${column}=`]);
    const rows = (await output("ps", ["-A", "-ww", ...columns])).matchAll(PS_ROW);
    const all = [...rows].map(([, pid, parent, tty = "", rss, start = "", program = ""]) => ({
      ...{ pid: Number(pid), parent: Number(parent), start, name: basename(program) },
      // macOS prints no session ids, and a session has one terminal.
      session: tty.startsWith("?") ? undefined : tty,
      memoryBytes: Number(rss) * 1024,
    }));
    const byPid = new Map(all.map((it) => [it.pid, it]));
    return {
      get: (pid) => byPid.get(pid),
      tree: (pid) => treeOf(pid, all),
      memoryBytes: (pid) => byPid.get(pid)?.memoryBytes ?? 0,
    };
  }

  async hasVariable(pid: number, entry: string): Promise<boolean> {
    return `${(await output("ps", ["eww", "-o", "command=", "-p", String(pid)])).trim()} `.includes(` ${entry} `);
  }

  async workingDirectory(pid: number): Promise<string | undefined> {
    return (await output("lsof", ["-nPw", "-a", "-p", String(pid), "-d", "cwd", "-Fn"])).match(/^n(.+)$/m)?.[1];
  }
}

/** Each line is one field: `p` begins a process, and `t`, `d` and `n` are a socket's family, id and address. */
export function parseLsof(printed: string): Listener[] {
  const fields: Record<string, string> = {};
  const listeners = new Map<string, Listener>();
  for (const line of printed.split("\n")) {
    fields[line.charAt(0)] = line.slice(1);
    const [, bound, port] = line.match(/^n\[?(?:::ffff:)?(.+?)\]?:(\d+)$/) ?? [];
    const address = bound && loopbackAddress(bound !== "*" ? bound : fields.t === "IPv6" ? "::" : "0.0.0.0");
    const id = `${fields.d} ${line}`;
    if (address && !listeners.has(id)) listeners.set(id, { id, port: Number(port), address, pid: Number(fields.p) });
  }
  return [...listeners.values()];
}

/** Both programs exit with 1 when they find nothing. */
function output(program: string, args: string[]): Promise<string> {
  return new Promise((resolve, reject) =>
    execFile(program, args, OPTIONS, (error, stdout) => error && error.code !== 1 ? reject(error) : resolve(stdout))
  );
}
