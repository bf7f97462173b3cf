// The link to one other machine: it connects, follows that daemon, and connects again for as long as it is wanted.

import { mkdir } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import * as v from "valibot";
import { ControlSocket } from "../../protocol/control_socket.ts";
import type { Machine, MachineState, NewMachine } from "../../protocol/machines.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { findDataDir, socketIn, whyNoDaemon } from "./locate.ts";
import { Mirror } from "./mirror.ts";
import { RemoteApi } from "./remote_api.ts";
import { NoDaemon, RemoteFeed, type RemoteNews } from "./remote_feed.ts";
import { SshConnection, SshRefusal } from "./ssh.ts";

export const SOCKETS_FOLDER = "machines";
/** Asking for the daemon costs little. Each refusal by ssh counts against the user with tools such as fail2ban. */
const RETRY_MS = { first: 250, daemon: 2000, link: 10_000, refused: 300_000 };
const HELLO_MS = 6000;

const Identity = v.object({ pid: v.number(), url: v.string(), path: v.string() });

export interface LinkOwner {
  onState(link: MachineLink): void;
  onNews(link: MachineLink, news: RemoteNews): void;
  isTaken(id: string): boolean;
  /** The other name under which this daemon is known already, if any. */
  aliasOf(link: MachineLink, identity: string): string | undefined;
}

/** What it takes to talk to a machine that is online. */
export interface Online {
  api: RemoteApi;
  feed: RemoteFeed;
  socket: ControlSocket;
  /** Aborts when it goes offline. */
  lost: AbortSignal;
  /** Returns the path of a socket here that leads to that address there. */
  forward(address: string, port: number): Promise<string>;
}

export class MachineLink implements Disposable {
  readonly mirror: Mirror;
  /** Tells daemons apart, while it is being followed. */
  identity: string | undefined;
  /** It is this machine, or one that was added under another name. */
  isDuplicate = false;
  readonly #context: Context;
  readonly #owner: LinkOwner;
  readonly #closed = new AbortController();
  readonly #files = `${SOCKETS_FOLDER}/${newId().slice(0, 8)}`;
  #status: Pick<Machine, "state" | "problem" | "since"> = { state: "connecting", problem: null, since: Date.now() };
  #online: Online | undefined;
  #failures = 0;
  #waiting = new AbortController();

  constructor(context: Context, readonly settings: NewMachine, owner: LinkOwner) {
    [this.#context, this.#owner] = [context, owner];
    this.mirror = new Mirror(settings.name, (id) => owner.isTaken(id));
    this.#keepConnected();
  }

  get machine(): Machine {
    return { ...this.settings, ...this.#status, home: this.mirror.home, run: this.mirror.run };
  }

  get online(): Online | undefined {
    return this.#online;
  }

  requireOnline(): Online {
    if (this.#online) return this.#online;
    const { problem } = this.#status;
    const message = `${this.settings.name} is offline, so nothing was sent${problem ? `. ${problem}` : ""}`;
    throw new Refusal("unavailable", message, "machine_offline");
  }

  retryNow(): void {
    this.#failures = 0;
    if (!this.#online) this.#setStatus("connecting", null);
    this.#waiting.abort();
  }

  [Symbol.dispose](): void {
    this.#closed.abort();
    this.#waiting.abort();
  }

  async #keepConnected(): Promise<void> {
    while (!this.#closed.signal.aborted) {
      const failure = await this.#connect().catch((error: unknown) => error);
      this.#setStatus("offline", messageOf(failure));
      await this.#wait(failure instanceof SshRefusal || this.isDuplicate ? RETRY_MS.refused : RETRY_MS.link);
    }
  }

  /** The connection stays while the daemon there comes and goes. */
  async #connect(): Promise<never> {
    const { settings } = this;
    const closed = this.#closed.signal;
    await mkdir(SOCKETS_FOLDER, { recursive: true, mode: 0o700 });
    using ssh = await SshConnection.open(settings.destination, `${this.#files}.ssh`, this.#context.options, closed);
    const dataDir = await findDataDir(ssh, settings);
    await ssh.forward(`${this.#files}.sock`, socketIn(dataDir));
    for (let advice: string | undefined;; await this.#wait(RETRY_MS.daemon)) {
      const failure = await this.#follow(ssh).catch((error: unknown) => error);
      const wasOnline = this.#status.state === "online";
      if (!(failure instanceof NoDaemon)) throw failure;
      if (wasOnline) this.#setStatus("offline", `The link to ${settings.name} was lost`);
      if (wasOnline || !advice) advice = await whyNoDaemon(ssh, settings, dataDir);
      for (const signal of [closed, ssh.lost]) signal.throwIfAborted();
      this.#setStatus("offline", advice);
    }
  }

  async #follow(ssh: SshConnection): Promise<never> {
    const { name } = this.settings;
    const ending = new AbortController();
    const lost = AbortSignal.any([ending.signal, ssh.lost, this.#closed.signal]);
    using resources = new DisposableStack();
    resources.defer(() => (this.#online = this.identity = undefined, ending.abort()));
    const socket = resources.use(new ControlSocket(`${this.#files}.sock`));
    const api = new RemoteApi(name, socket, lost);
    await this.#identify(api, lost);

    const forward = async (address: string, port: number): Promise<string> => {
      const path = `${this.#files}-${address.replace(/\W/g, "")}-${port}.sock`;
      return await ssh.forward(path, `[${address}]:${port}`).then(() => path);
    };
    const onNews = (news: RemoteNews): void => {
      // Sessions are announced from the greeting on, and the overview has them all.
      if (!this.#online && news.type !== "overview") return;
      this.#online = { api, feed, socket, lost, forward };
      this.#owner.onNews(this, news);
      if (news.type !== "overview") return;
      this.#failures = 0;
      this.#setStatus("online", null);
    };
    const feed = resources.use(new RemoteFeed(name, socket, onNews, (reason) => ending.abort(reason)));
    await new Promise((resolve) => lost.aborted ? resolve(undefined) : lost.addEventListener("abort", resolve));
    throw lost.reason;
  }

  async #identify(api: RemoteApi, lost: AbortSignal): Promise<void> {
    const startedAt = Date.now();
    const info = await api.json({ method: "GET", path: "/daemon", limitMs: HELLO_MS }, Identity).catch((error) => {
      lost.throwIfAborted();
      if (!(error instanceof Refusal && error.code === "link_lost")) throw error;
      // Where nothing listens, ssh closes the connection at once.
      throw Date.now() - startedAt < HELLO_MS ? new NoDaemon() : new Error(`${this.settings.name} does not answer`);
    });
    const identity = api.run ?? JSON.stringify(info);
    const alias = this.#owner.aliasOf(this, identity);
    this.isDuplicate = alias !== undefined;
    if (alias) throw new Error(`It is the same daemon as ${alias}`);
    this.identity = identity;
  }

  async #wait(mostMs: number): Promise<void> {
    if (this.#closed.signal.aborted) return;
    this.#waiting = new AbortController();
    const firstMs = mostMs === RETRY_MS.refused ? RETRY_MS.link : RETRY_MS.first;
    await delay(Math.min(firstMs * 2 ** this.#failures++, mostMs), null, { signal: this.#waiting.signal })
      .catch(() => {/* The wait was cut short. */});
  }

  #setStatus(state: MachineState, problem: string | null): void {
    const before = this.#status;
    if (this.#closed.signal.aborted || (state === before.state && problem === before.problem)) return;
    this.#status = { state, problem, since: state === before.state ? before.since : Date.now() };
    this.#context.log.record(`machine.${state}`, { machine: this.settings.name, problem });
    this.#owner.onState(this);
  }
}
