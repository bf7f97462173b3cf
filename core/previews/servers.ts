// The servers of every worktree, kept current in its row. It looks for them only after something has happened.

import pLimit, { type LimitFunction } from "p-limit";
import { isAgent } from "../../protocol/agents.ts";
import type { Server } from "../../protocol/servers.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { HOOK_NAMES } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { CoalescingTimer } from "../platform/coalescing_timer.ts";
import { isReachable } from "../platform/paths.ts";
import { Refusal } from "../platform/refusal.ts";
import type { ScriptRunner } from "../scripts/script_runner.ts";
import type { SessionService } from "../sessions/session_service.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import { labelOf, type Worktrees } from "../worktrees/worktrees.ts";
import type { FoundServer, Root, Scan, ServerFinder } from "./server_finder.ts";
import type { Listener } from "./system/system.ts";

/** From a sign of activity to the next scan. A run script is expected to open a port, so it is looked at sooner. */
const AFTER_ACTIVITY_MS = 1500;
const AFTER_RUN_OUTPUT_MS = 300;
/** A server may open its port this long after the last sign of activity. */
const WATCH_MS = 10_000;
/** While a server or a run script lives. */
const POLL_MS = 5000;
/** A scan serves readers for this many times its own duration, which bounds the share of time spent scanning. */
const REUSE_FACTOR = 10;
/** Memory is rounded, so that a row is not sent again after every scan. */
const MEMORY_STEP_BYTES = 1e6;

interface Sources {
  worktrees: Worktrees;
  scripts: ScriptRunner;
  sessions: Pick<SessionService, "list" | "changed">;
  terminals: Pick<TerminalService, "find">;
}

export class Servers extends DisposableStack {
  readonly #context: Context;
  readonly #deps: Sources;
  readonly #timer: CoalescingTimer;
  readonly #oneScan: LimitFunction = pLimit(1);
  /** Stops listening to a shell's screen, by its session. */
  readonly #shells = new Map<string, () => void>();
  #finder: ServerFinder | undefined;
  #last: Scan = { servers: [], portsInUse: new Set() };
  /** Of the worktrees that have servers. */
  #paths = new Map<string, string>();
  #scannedAt = 0;
  #reusableUntil = 0;
  #watchUntil = 0;
  /** Nothing is scanned or loaded until a worktree has had a session or a script. */
  #isNeeded: boolean;

  constructor(context: Context, deps: Sources) {
    super();
    this.#context = context;
    this.#deps = deps;
    const { sessions, scripts, worktrees } = deps;
    this.#timer = this.use(new CoalescingTimer(() => this.refresh()));
    this.defer(sessions.changed.on(({ worktreeId }) => worktreeId && this.#noteActivity(AFTER_ACTIVITY_MS)));
    this.defer(scripts.changed.on(({ name, worktreeId }) => {
      const isStarting = name === "run" && !this.of(worktreeId).some(({ startedBy }) => startedBy === "run");
      if (name === "run" || name === "setup") this.#noteActivity(isStarting ? AFTER_RUN_OUTPUT_MS : AFTER_ACTIVITY_MS);
    }));
    this.defer(worktrees.removed.on((id) => this.#endLeftovers(id)));
    this.defer(() => this.#shells.forEach((stop) => stop()));
    this.#isNeeded = sessions.list().some(({ worktreeId }) => worktreeId) || this.#roots().length > 0;
    if (this.#isNeeded) this.#timer.set(AFTER_ACTIVITY_MS);
  }

  /** As of the last scan. */
  of(worktreeId: string): FoundServer[] {
    return this.#last.servers.filter((it) => it.worktreeId === worktreeId);
  }

  /** By anyone, as of the last scan. */
  isInUse(port: number): boolean {
    return this.#last.portsInUse.has(port);
  }

  /** The worktree's socket on that port. It is still open, so the port has not passed to another program. */
  async listenerOn(worktreeId: string, port: number): Promise<Listener | undefined> {
    const find = (): Listener | undefined =>
      this.of(worktreeId).flatMap(({ listeners }) => listeners).find((it) =>
        it.port === port && this.#finder?.isOpen(it)
      );
    if (!find()) await this.refresh();
    return find();
  }

  /** Scans, unless that was done a moment ago. */
  async catchUp(): Promise<void> {
    if (this.#isNeeded && performance.now() > this.#reusableUntil) await this.refresh();
  }

  /** Resolves after a scan that began after this call. Callers that wait together share one. */
  refresh(): Promise<void> {
    const askedAt = performance.now();
    return this.#oneScan(async () => {
      if (this.#scannedAt < askedAt && !this.disposed) await this.#scan();
    }).catch(this.#context.log.failure("servers.scan"));
  }

  /** The worktree's server on that port, as it is now. */
  async get(worktreeId: string, port: number): Promise<FoundServer> {
    const worktree = this.#deps.worktrees.get(worktreeId);
    await this.refresh();
    const server = this.of(worktreeId).find(({ listeners }) => listeners.some((it) => it.port === port));
    if (!server) throw new Refusal("not_found", `${labelOf(worktree)} has no server on port ${port}`);
    return server;
  }

  async end(servers: FoundServer[]): Promise<void> {
    await Promise.all(servers.map((server) => this.#finder?.end(server)))
      .catch(this.#context.log.failure("servers.end"));
    await this.refresh();
  }

  async #scan(): Promise<void> {
    const { worktrees } = this.#deps;
    this.#finder ??= new (await import("./server_finder.ts")).ServerFinder((path) => worktrees.holding(path));
    const startedAt = this.#scannedAt = performance.now();
    const before = this.#last.servers;
    const { servers, portsInUse } = await this.#finder.scan(() => this.#roots());
    this.#last = { servers: servers.filter(({ worktreeId }) => worktrees.find(worktreeId)), portsInUse };
    this.#paths = new Map(this.#last.servers.map(({ worktreeId }) => [worktreeId, worktrees.get(worktreeId).path]));
    this.#reusableUntil = startedAt + (performance.now() - startedAt) * REUSE_FACTOR;
    for (const id of new Set([...before, ...servers].map(({ worktreeId }) => worktreeId))) {
      const shown = this.of(id).map(describe).sort((a, b) => a.ports[0]! - b.ports[0]!);
      const ports = ascending(shown.flatMap(({ ports }) => ports));
      worktrees.annotate(id, { ports, servers: shown.length > 0 ? shown : undefined });
    }
    if (!this.disposed) this.#planNextScan();
  }

  #planNextScan(): void {
    const sessions = this.#liveSessions().filter(({ worktreeId }) => worktreeId);
    const isBusy = sessions.some(({ activity }) => activity === "busy");
    const hasRun = this.#roots().some(({ owner }) => owner?.startedBy === "run");
    if (Date.now() < this.#watchUntil) this.#timer.set(AFTER_ACTIVITY_MS);
    else if (isBusy || hasRun || this.#last.servers.length > 0) this.#timer.set(POLL_MS);
    this.#watchShells(sessions.filter(({ command }) => !isAgent(command)).map(({ id }) => id));
  }

  /** A shell reports no activity, so its screen stands in. A terminal tells of one change after each read of it. */
  #watchShells(ids: string[]): void {
    for (const stop of this.#shells.values()) stop();
    this.#shells.clear();
    for (const id of ids) {
      const terminal = this.#deps.terminals.find(id);
      if (!terminal) continue;
      this.#shells.set(id, terminal.screenChanged.on(() => this.#noteActivity(AFTER_ACTIVITY_MS)));
      terminal.screen().catch(() => {});
    }
  }

  #noteActivity(scanAfterMs: number): void {
    this.#isNeeded = true;
    this.#watchUntil = Date.now() + WATCH_MS;
    this.#timer.set(scanAfterMs);
  }

  /** What setup started is left to teardown. */
  async #endLeftovers(worktreeId: string): Promise<void> {
    const path = this.#paths.get(worktreeId);
    const leftovers = this.of(worktreeId).filter(({ startedBy }) => startedBy !== "setup");
    // A repository that is only forgotten keeps its files, and its sessions.
    if (path && !await isReachable(path)) this.end(leftovers);
  }

  #liveSessions(): SessionSummary[] {
    return this.#deps.sessions.list().filter(({ status }) => status !== "exited");
  }

  #roots(): Root[] {
    const { worktrees, scripts } = this.#deps;
    const ofSessions = this.#liveSessions().flatMap(({ pid, worktreeId, managed, command }): Root[] => {
      const owner = worktreeId ? { worktreeId, startedBy: "session" } as const : null;
      return pid ? [{ pid, owner, ownsTerminal: managed, isAgent: isAgent(command) }] : [];
    });
    const ofScripts = worktrees.list().flatMap(({ id: worktreeId }) =>
      HOOK_NAMES.flatMap((name): Root[] => {
        const process = scripts.processOf({ worktreeId, name });
        const owner = name === "run" || name === "setup" ? { worktreeId, startedBy: name } : null;
        return process ? [{ ...process, owner, ownsTerminal: true, isAgent: false }] : [];
      })
    );
    return [...ofSessions, ...ofScripts];
  }
}

function describe({ name, listeners, memoryBytes, startedBy }: FoundServer): Server {
  const rounded = Math.ceil(memoryBytes / MEMORY_STEP_BYTES) * MEMORY_STEP_BYTES;
  return { name, ports: ascending(listeners.map(({ port }) => port)), memoryBytes: rounded, startedBy };
}

function ascending(ports: number[]): number[] {
  return [...new Set(ports)].sort((a, b) => a - b);
}
