// Which of the machine's listening sockets belong to which worktree.

import { setTimeout as delay } from "node:timers/promises";
import type { Server } from "../../protocol/servers.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { LinuxSystem } from "./system/linux.ts";
import { MacosSystem } from "./system/macos.ts";
import type { Listener, ProcessInfo, ProcessTable, System } from "./system/system.ts";

/** How long a server has to exit by itself, before it is killed. */
const GRACE_MS = 2000;
const EXIT_POLL_MS = 50;
/** Finding a server's children means reading every process, which costs several times the rest of a scan. */
const TREE_REUSE_MS = 30_000;

interface Owner {
  worktreeId: string;
  startedBy: Server["startedBy"];
}

/** The program of a session or a script. */
export interface Root {
  pid: number;
  /** Null if its servers are not to be listed, as a check's are not. */
  owner: Owner | null;
  /** It has a terminal of its own, so whatever else is on that terminal comes from it. */
  ownsTerminal: boolean;
  /** An agent's own ports, as for a sign-in, are no application's. */
  isAgent: boolean;
  /** The `NAME=value` that only this program and what it starts have. */
  variable?: string;
}

export interface FoundServer extends Owner, Pick<Server, "name" | "memoryBytes"> {
  process: Pick<ProcessInfo, "pid" | "start">;
  listeners: Listener[];
}

export interface Scan {
  servers: FoundServer[];
  /** Every loopback port that is listened on, by anyone. */
  portsInUse: Set<number>;
}

type WorktreeAt = (path: string) => Pick<Worktree, "id" | "path"> | undefined;

export class ServerFinder {
  readonly #system: System;
  readonly #worktreeAt: WorktreeAt;
  /** By pid and start. A server stays its worktree's when the session that started it ends. */
  #owners = new Map<string, Owner>();
  /** The pids whose memory counts as each server's. */
  #trees = new Map<string, number[]>();
  #treesAt = 0;

  constructor(worktreeAt: WorktreeAt, system?: System) {
    this.#worktreeAt = worktreeAt;
    this.#system = system ?? (Deno.build.os === "darwin" ? new MacosSystem() : new LinuxSystem());
  }

  async scan(currentRoots: () => Root[]): Promise<Scan> {
    const all = await this.#system.listeners();
    const table = await this.#system.processes();
    const roots = currentRoots();
    if (Date.now() - this.#treesAt > TREE_REUSE_MS) [this.#trees, this.#treesAt] = [new Map(), Date.now()];
    const owners = new Map<string, Owner>();
    const servers: FoundServer[] = [];
    for (const [pid, listeners] of Map.groupBy(all, ({ pid }) => pid)) {
      const info = pid === undefined || pid === Deno.pid ? undefined : table.get(pid);
      if (!info || roots.some((root) => root.isAgent && root.pid === pid)) continue;
      const key = `${pid} ${info.start}`;
      const root = rootOf(info, roots, table);
      const owner = root ? root.owner : this.#owners.get(key) ?? await this.#ownerOfDetached(info, roots);
      if (!owner) continue;
      owners.set(key, owner);
      const pids = this.#trees.get(key) ?? table.tree(info.pid).map(({ pid }) => pid);
      this.#trees.set(key, pids);
      const memoryBytes = pids.reduce((sum, member) => sum + table.memoryBytes(member), 0);
      servers.push({ ...owner, process: info, name: info.name, memoryBytes, listeners });
    }
    this.#owners = owners;
    return { servers, portsInUse: new Set(all.map(({ port }) => port)) };
  }

  isOpen(listener: Listener): boolean {
    return this.#system.isOpen(listener);
  }

  /** Ends the server's process and its descendants. Resolves once they are gone, or have been sent SIGKILL. */
  async end({ process }: FoundServer): Promise<void> {
    const stillAlive = (members: FoundServer["process"][], table: ProcessTable): FoundServer["process"][] =>
      members.filter(({ pid, start }) => table.get(pid)?.start === start);
    const table = await this.#system.processes();
    let members: FoundServer["process"][] = stillAlive([process], table).flatMap(({ pid }) => table.tree(pid));
    for (const name of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.allSettled(members.map(({ pid }) => Promise.try(() => Deno.kill(pid, name))));
      for (const deadline = Date.now() + GRACE_MS; members.length > 0 && Date.now() < deadline;) {
        await delay(EXIT_POLL_MS);
        members = stillAlive(members, await this.#system.processes());
      }
    }
  }

  /**
   * An agent's `npm run dev &` has left both its parent and its terminal. Its environment alone would not do as proof:
   * an editor that was opened from a session hands that on to everything that it starts, in any project.
   */
  async #ownerOfDetached({ pid }: ProcessInfo, roots: Root[]): Promise<Owner | null | undefined> {
    const directory = await this.#system.workingDirectory(pid);
    const worktree = directory && this.#worktreeAt(directory);
    if (!worktree || !await this.#system.hasVariable(pid, `ARBORETUM_WORKTREE=${worktree.path}`)) return;
    for (const { variable, owner } of roots) {
      if (variable && await this.#system.hasVariable(pid, variable)) return owner;
    }
    return { worktreeId: worktree.id, startedBy: "session" };
  }
}

/** The nearest one among the process and its ancestors. */
function rootOf(start: ProcessInfo, roots: Root[], table: ProcessTable): Root | undefined {
  const terminals = new Map(roots.filter((it) => it.ownsTerminal).map((it) => [table.get(it.pid)?.session, it]));
  const line = new Map([[start.pid, start]]);
  for (const { pid, parent, session } of line.values()) {
    const root = roots.find((it) => it.pid === pid) ?? (session ? terminals.get(session) : undefined);
    if (root) return root;
    const next = parent === Deno.pid ? undefined : table.get(parent);
    if (next) line.set(parent, next);
  }
}
