// The daemon's control connection to one shim: its news, requests to it, and whether it still answers.

import { Refusal } from "../platform/refusal.ts";
import type { FromShim, Request, Results, Status, ToShim } from "./shim/protocol.ts";
import { Wire } from "./shim/wire.ts";
import { isShimGone, type SessionFiles } from "./files.ts";

/** Far above the longest snapshot on a busy machine. */
export const ANSWER_MS = 5000;
const HEARTBEAT_MS = 15_000;
const RECONNECT_MS = 100;

export interface ControlEvents {
  status(status: Status): void;
  screenChanged(): void;
  responsive(responsive: boolean): void;
  /** Nothing listens on the socket any more. */
  gone(): void;
}

export class Control implements Disposable {
  readonly #files: SessionFiles;
  readonly #events: ControlEvents;
  /** Each is settled with its result, or with undefined when none will come. */
  readonly #pending = new Map<number, (result: unknown) => void>();
  readonly #heartbeat = setInterval(() => this.probe(), HEARTBEAT_MS);
  #wire!: Wire<FromShim, ToShim>;
  #reconnect: ReturnType<typeof setTimeout> | undefined;
  #lastId = 0;
  #responsive = true;
  #shimPid: number | undefined;
  #disposed = false;

  constructor(files: SessionFiles, events: ControlEvents) {
    this.#files = files;
    this.#events = events;
    this.#connect();
  }

  async request<R extends Request>(request: R): Promise<Results[R["type"]]> {
    const result = this.#responsive && !this.#disposed ? await this.#ask(request) : undefined;
    if (result !== undefined) return result as Results[R["type"]];
    const which = this.#shimPid === undefined ? "" : ` (its shim has pid ${this.#shimPid})`;
    throw new Refusal(
      "conflict",
      `This session is not responding${which}. It will reconnect by itself if it recovers`,
      "unresponsive",
    );
  }

  /** Finds out whether the shim answers. One that is known not to has a question waiting already. */
  probe(): void {
    if (this.#responsive && !this.#disposed) this.#ask({ type: "ping" });
  }

  /** Lets the shim of an exited program go, and hangs up. */
  async release(): Promise<void> {
    this.#wire.send({ type: "release" });
    await this.#wire.flushed();
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#disposed = true;
    clearInterval(this.#heartbeat);
    clearTimeout(this.#reconnect);
    this.#wire.close();
    for (const settle of this.#pending.values()) settle(undefined);
  }

  #ask(request: Request): Promise<unknown> {
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers<unknown>();
    const timer = setTimeout(() => {
      this.#setResponsive(false);
      // The request may have gone with a broken connection, and any answer at all shows that the shim is back.
      this.#wire.send({ type: "ping", id: ++this.#lastId });
      resolve(undefined);
    }, ANSWER_MS);
    this.#pending.set(id, resolve);
    this.#wire.send({ ...request, id });
    return promise.finally(() => {
      clearTimeout(timer);
      this.#pending.delete(id);
    });
  }

  async #connect(): Promise<void> {
    this.#wire = new Wire(this.#files.connect());
    this.#wire.send({ type: "control" });
    this.probe();
    const error: unknown = await this.#wire.receive({ message: (message) => this.#onMessage(message) }).catch((e) => e);
    if (this.#disposed) return;
    if (isShimGone(error)) {
      this[Symbol.dispose]();
      this.#events.gone();
    } else this.#reconnect = setTimeout(() => this.#connect(), error ? ANSWER_MS : RECONNECT_MS);
  }

  #onMessage(message: FromShim): void {
    this.#setResponsive(true);
    if (message.type === "reply") this.#pending.get(message.id)?.(message.result);
    else if (message.type === "changed") this.#events.screenChanged();
    else if (message.type === "status") {
      this.#shimPid = message.shimPid;
      this.#events.status(message);
    }
  }

  #setResponsive(responsive: boolean): void {
    if (responsive !== this.#responsive) this.#events.responsive(this.#responsive = responsive);
  }
}
