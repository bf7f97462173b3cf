// Listening sockets and processes, from /proc.

import { Buffer } from "node:buffer";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { SocketAddress } from "node:net";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Listener, loopbackAddress, type ProcessInfo, type ProcessTable, type System, treeOf } from "./system.ts";

/** A row of /proc/net/tcp in state 0A, which is LISTEN: its address, port and inode. */
const LISTENING_ROW = /^ *\d+: (\w+):(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;

interface Descriptor {
  pid: number;
  path: string;
}

export class LinuxSystem implements System {
  /** By listener. Finding one means reading every descriptor of every process, so it is done once for each socket. */
  #holders = new Map<string, Descriptor | null>();

  async listeners(): Promise<Listener[]> {
    const read = (name: string): Promise<string> => readFile(`/proc/net/${name}`, "utf8").catch(() => "");
    const sockets = parseSocketTable((await Promise.all([read("tcp"), read("tcp6")])).join("\n"));
    const unknown = sockets.filter((it) => this.#holders.get(it.id) !== null && !this.isOpen(it)).map(({ id }) => id);
    const found = await findHolders(new Set(unknown));
    this.#holders = new Map(
      sockets.map(({ id }) => [id, (unknown.includes(id) ? found : this.#holders).get(id) ?? null]),
    );
    return sockets.map((socket) => ({ ...socket, pid: this.#holders.get(socket.id)?.pid }));
  }

  isOpen({ id }: Listener): boolean {
    const holder = this.#holders.get(id);
    return !!holder && attempt(() => readlinkSync(holder.path)) === id;
  }

  processes(): Promise<ProcessTable> {
    let all: ProcessInfo[] | undefined;
    return Promise.resolve({
      get: readProcess,
      tree: (pid) => treeOf(pid, all ??= allPids().flatMap((it) => readProcess(it) ?? [])),
      memoryBytes: (pid) => Number(readOf(pid, "status").match(/^VmRSS:\s*(\d+) kB/m)?.[1] ?? 0) * 1024,
    });
  }

  async hasVariable(pid: number, entry: string): Promise<boolean> {
    return (await readFile(`/proc/${pid}/environ`, "utf8").catch(() => "")).split("\0").includes(entry);
  }

  workingDirectory(pid: number): Promise<string | undefined> {
    return Promise.resolve(attempt(() => readlinkSync(`/proc/${pid}/cwd`)));
  }
}

/** A listener's id is what a descriptor's link reads. */
export function parseSocketTable(table: string): Listener[] {
  return [...table.matchAll(LISTENING_ROW)].flatMap(([, bound = "", port = "", inode]) => {
    const address = loopbackAddress(decodeAddress(bound));
    return address ? [{ id: `socket:[${inode}]`, port: parseInt(port, 16), address }] : [];
  });
}

/** The kernel prints each 32-bit word in the machine's order, which is little-endian wherever Deno runs. */
function decodeAddress(hex: string): string {
  const bytes = Buffer.from(hex, "hex").swap32();
  if (bytes.length === 4) return bytes.join(".");
  const groups = bytes.toString("hex").match(/.{4}/g)!;
  const { address } = new SocketAddress({ family: "ipv6", address: groups.join(":") });
  // Java binds an IPv4 address in this form.
  return groups.slice(0, 6).join("") === "ffff".padStart(24, "0") ? bytes.subarray(12).join(".") : address;
}

/** Where workers share a socket with the process that started them, that process holds it. */
async function findHolders(ids: Set<string>): Promise<Map<string, Descriptor>> {
  const holders = new Map<string, Descriptor>();
  for (const pid of ids.size > 0 ? allPids() : []) {
    const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
    for (const descriptor of descriptors) {
      const path = `/proc/${pid}/fd/${descriptor}`;
      const id = attempt(() => readlinkSync(path)) ?? "";
      const other = holders.get(id);
      if (ids.has(id) && (!other || readProcess(other.pid)?.parent === pid)) holders.set(id, { pid, path });
    }
    // Terminals stay responsive meanwhile.
    if (descriptors.length > 0) await setImmediate();
  }
  return holders;
}

/** The fields are counted from the last parenthesis, because the program's name before it can hold anything. */
function readProcess(pid: number): ProcessInfo | undefined {
  const stat = readOf(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, , session] = fields;
  const start = fields[19];
  if (state === "Z" || !start) return;
  return {
    ...{ pid, parent: Number(parent), session, start },
    // The name in `stat` is the thread's, which Node calls "MainThread".
    get name(): string {
      return basename(readOf(pid, "cmdline").split(/[\0 ]/)[0]!);
    },
  };
}

function allPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

function readOf(pid: number, file: string): string {
  return attempt(() => readFileSync(`/proc/${pid}/${file}`, "utf8")) ?? "";
}

/** A process can exit at any moment, or be another user's. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
