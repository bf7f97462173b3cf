// The page's copy of the overview, kept current over the WebSocket.

import { batch, type Signal, signal } from "@preact/signals";
import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { AttentionItem } from "../../protocol/attention.ts";
import { Client } from "../../protocol/client.ts";
import type { Overview } from "../../protocol/live.ts";
import { type Machine, machinePrefix } from "../../protocol/machines.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import { Api, ApiError, type ApiOptions } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { NO_USAGE, type Usage } from "../../protocol/usage.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { onWake } from "../shell/pwa/wake.ts";
import { type DaemonApi, daemonApi } from "./api.ts";
import { Connections } from "./connections.ts";
import { RoutedApi, type Router } from "./routing.ts";

/** Outlasts a restart of the daemon, or a phone's change of network. A tap should not act much later than that. */
const RETRY_FOR_MS = 30_000;

/** A change keeps the item's place, and a new item goes last, so that rows stay where they are. */
function put<T extends { id: string }>(list: Signal<T[]>, item: T): void {
  const index = list.value.findIndex(({ id }) => id === item.id);
  list.value = index < 0 ? [...list.value, item] : list.value.with(index, item);
}

/** This machine's come first. The order is the same however they arrived, and in every browser. */
function byName(repos: Repo[]): Repo[] {
  const compare = (a = "", b = ""): number => a.localeCompare(b, "en");
  return repos.toSorted((a, b) => compare(a.machine, b.machine) || compare(a.name, b.name) || compare(a.path, b.path));
}

export class Live implements Router {
  readonly sessions: Signal<SessionSummary[]>;
  readonly repos: Signal<Repo[]>;
  readonly worktrees: Signal<Worktree[]>;
  /** The "Needs you" queue. */
  readonly attention: Signal<AttentionItem[]>;
  readonly usage: Signal<Usage>;
  /** The other machines, whose rows are in the lists above too. */
  readonly machines: Signal<Machine[]>;
  /** The link was lost or could not be made, so what is shown may be stale. */
  readonly offline: Signal<boolean> = signal(false);
  readonly #connections = new Connections();
  /** Each by a machine's name, or by null for this one. */
  readonly #https = new Map<string | null, Api>();
  readonly #apis = new Map<string | null, DaemonApi>();
  readonly #terminalClients = new Map<string, Client>();
  readonly api: DaemonApi = this.apiOn(null);
  readonly #home: string;
  #client?: Client;

  constructor(overview: Overview) {
    const { home, sessions, repos, worktrees, attention, usage = NO_USAGE, machines = [] } = overview;
    this.machines = signal(machines);
    this.#home = home;
    this.#noteRuns(overview);
    this.sessions = signal(sessions);
    this.repos = signal(byName(repos));
    this.worktrees = signal(worktrees);
    this.attention = signal(attention);
    this.usage = signal(usage);
  }

  /** Connects on first use, so only effects and event handlers may ask for it. */
  get client(): Client {
    return this.#client ??= this.#connect();
  }

  /** A request that names a row goes to that row's machine, and any other to `machine`. */
  apiOn(machine?: string | null): DaemonApi {
    const usual = machine || null;
    if (!this.#apis.has(usual)) this.#apis.set(usual, daemonApi(new RoutedApi(this, usual)));
    return this.#apis.get(usual)!;
  }

  httpOf(machine: string | null): Api {
    const fetch: ApiOptions["fetch"] = (url, init) => this.#connections.fetch(url, init);
    const http = this.#https.get(machine) ??
      new Api({ prefix: machinePrefix(machine), retryForMs: RETRY_FOR_MS, fetch });
    this.#https.set(machine, http);
    return http;
  }

  /** `id` may also be a conversation's. */
  machineOf(id: string): string | null | undefined {
    if (this.machines.peek().length === 0) return undefined;
    const row = [...this.sessions.peek(), ...this.worktrees.peek(), ...this.repos.peek()]
      .find((it) => it.id === id || ("claudeSessionId" in it && it.claudeSessionId === id));
    return row && (row.machine ?? null);
  }

  /** Like `client`. Another machine's terminals come over a socket of their own. */
  terminalsOn(machine: string | undefined): Client {
    if (!machine) return this.client;
    const client = this.#terminalClients.get(machine) ?? new Client({ url: location.origin, machine });
    if (!this.#terminalClients.has(machine)) onWake(() => client.probe());
    this.#terminalClients.set(machine, client);
    return client;
  }

  machine(name?: string | null): Machine | undefined {
    return this.machines.value.find((machine) => machine.name === name);
  }

  /** Never true of this machine. */
  isOffline(machine?: string | null): boolean {
    return !!machine && this.machine(machine)?.state !== "online";
  }

  session(id: string | null): SessionSummary | undefined {
    return this.sessions.value.find((session) => session.id === id);
  }

  worktree(id: string | null): Worktree | undefined {
    return this.worktrees.value.find((worktree) => worktree.id === id);
  }

  repo(id: string | undefined): Repo | undefined {
    return this.repos.value.find((repo) => repo.id === id);
  }

  /** The length of the "Needs you" queue, leaving out the session that is open. */
  waiting(besides?: string): number {
    return this.attention.value.filter(({ sessionId }) => sessionId !== besides).length;
  }

  /** The sessions in that queue, in its order. */
  sessionsInQueue(): SessionSummary[] {
    return this.attention.value.flatMap(({ sessionId }) => this.session(sessionId) ?? []);
  }

  /** With `~` for the home directory. */
  shortPath(path: string): string {
    const home = [this.#home, ...this.machines.value.map(({ home }) => home)].find((it) =>
      `${path}/`.startsWith(`${it}/`)
    );
    return home ? `~${path.slice(home.length)}` : path;
  }

  #noteRuns({ run, machines = [] }: Overview): void {
    for (const { name, run: own } of [{ name: null, run }, ...machines]) this.httpOf(name).run = own;
  }

  #connect(): Client {
    const client = new Client({ url: location.origin });
    client.subscribe({ allMachines: true });
    client.message.on((message) => this.#apply(message));
    client.linkChanged.on((connected) => {
      this.offline.value = !connected;
      this.#connections.onLinkChanged(connected);
      if (!connected) this.api.devices.current().catch(leaveIfSignedOut);
    });
    onWake(() => client.probe());
    return client;
  }

  #apply(message: ServerMessage): void {
    switch (message.type) {
      case "overview":
        this.#noteRuns(message);
        return batch(() => {
          this.sessions.value = message.sessions;
          this.repos.value = byName(message.repos);
          this.worktrees.value = message.worktrees;
          this.attention.value = message.attention;
          this.machines.value = message.machines ?? [];
          this.usage.value = message.usage ?? NO_USAGE;
        });
      case "session":
        return put(this.sessions, message.session);
      case "repo":
        return void (this.repos.value = byName([
          ...this.repos.value.filter(({ id }) => id !== message.repo.id),
          message.repo,
        ]));
      case "worktree":
        return put(this.worktrees, message.worktree);
      case "attention":
        return void (this.attention.value = message.items);
      case "usage":
        return void (this.usage.value = message.usage);
      case "removed": {
        const list: Signal<{ id: string }[]> = this[`${message.kind}s`];
        list.value = list.value.filter(({ id }) => id !== message.id);
      }
    }
  }
}

/** A refused upgrade looks like any other lost link, so a revoked device finds out by asking. */
function leaveIfSignedOut(error: unknown): void {
  if (error instanceof ApiError && error.status === 401) location.reload();
}

export const LiveContext: Context<Live | null> = createContext<Live | null>(null);

/** The machine that this part of a page is about, if it is another. */
export const MachineContext: Context<string | undefined> = createContext<string | undefined>(undefined);

export function useLive(): Live {
  const live = useContext(LiveContext);
  if (!live) throw new Error("useLive() works only inside <App>");
  return live;
}

export function useApi(): DaemonApi {
  return useLive().apiOn(useContext(MachineContext));
}
