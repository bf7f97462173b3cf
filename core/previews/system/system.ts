// What finding servers needs to know from the operating system.

/** A listening TCP socket that can be reached on loopback. */
export interface Listener {
  /** Differs from that of an earlier socket on the same port. */
  id: string;
  port: number;
  /** The loopback address that reaches this socket. Another program may have the same port on another address. */
  address: string;
  /** Missing if the process belongs to another user. */
  pid?: number;
}

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Names its terminal session, which it keeps when its parent exits. */
  session?: string;
  /** Tells it from a later process with the same pid. */
  start: string;
  name: string;
}

export interface ProcessTable {
  get(pid: number): ProcessInfo | undefined;
  /** The process and its descendants. */
  tree(pid: number): ProcessInfo[];
  memoryBytes(pid: number): number;
}

export interface System {
  listeners(): Promise<Listener[]>;
  /** Quick enough to ask before every connection. */
  isOpen(listener: Listener): boolean;
  processes(): Promise<ProcessTable>;
  /** Whether its environment has that `NAME=value`. */
  hasVariable(pid: number, entry: string): Promise<boolean>;
  workingDirectory(pid: number): Promise<string | undefined>;
}

/** The address to connect to, for a socket that is bound to `bound`. Undefined if loopback does not reach it. */
export function loopbackAddress(bound: string): string | undefined {
  if (bound === "0.0.0.0") return "127.0.0.1";
  if (bound === "::" || bound === "::1") return "::1";
  return bound.startsWith("127.") ? bound : undefined;
}

export function treeOf(pid: number, all: ProcessInfo[]): ProcessInfo[] {
  const children = Map.groupBy(all, ({ parent }) => parent);
  const tree = new Set(all.filter((it) => it.pid === pid));
  for (const member of tree) for (const child of children.get(member.pid) ?? []) tree.add(child);
  return [...tree];
}
