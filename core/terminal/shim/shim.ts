// The process that keeps one program alive between daemons, and serves it on a Unix socket.

import { Buffer } from "node:buffer";
import { rmSync } from "node:fs";
import { INPUT } from "../../../protocol/frames.ts";
import { MAX_COLS, MAX_ROWS, MIN_COLS, MIN_ROWS } from "../../../protocol/limits.ts";
import type { Size } from "../../../protocol/terminal.ts";
import { Program } from "./program.ts";
import { type FromShim, type Request, type Results, SHIM_VERSION, type ShimConfig, type ToShim } from "./protocol.ts";
import { Viewer } from "./viewer.ts";
import { type Receiver, Wire } from "./wire.ts";

const ACCEPT_RETRY_MS = 100;

type Peer = Wire<ToShim, FromShim>;

export class Shim {
  readonly #config: ShimConfig;
  readonly #listener: Deno.Listener;
  readonly #program: Program;
  readonly #peers = new Set<Peer>();
  /** Peers whose last screen is still current. */
  readonly #upToDate = new Set<Peer>();
  #released = false;

  constructor(config: ShimConfig) {
    this.#config = config;
    this.#listener = Deno.listen({ transport: "unix", path: config.socket });
    this.#program = new Program(config);
    this.#program.revised.on(() => {
      for (const peer of this.#upToDate) peer.send({ type: "changed" });
      this.#upToDate.clear();
    });
  }

  get pid(): number {
    return this.#program.pty.pid;
  }

  /** Resolves once the program has exited, a daemon has saved how, and every viewer has its last screen. */
  async serve(): Promise<void> {
    // Nothing that goes wrong with a connection may end the session, not even running out of descriptors.
    while (!this.#released) {
      const connection = await this.#listener.accept().catch(() => undefined);
      if (connection) this.#servePeer(new Wire(connection)).catch(() => {});
      else if (!this.#released) await new Promise((resolve) => setTimeout(resolve, ACCEPT_RETRY_MS));
    }
    await Promise.all([this.#program.pty.settled(), ...this.#peers.values().map((peer) => peer.flushed())]);
  }

  abandon(): void {
    this.#program.pty.kill();
    this.#release();
  }

  #release(): void {
    if (this.#released) return;
    this.#released = true;
    this.#listener.close();
    rmSync(this.#config.socket, { force: true });
  }

  async #servePeer(peer: Peer): Promise<void> {
    using cleanup = new DisposableStack();
    this.#peers.add(peer);
    cleanup.defer(() => [this.#peers, this.#upToDate].forEach((peers) => peers.delete(peer)));

    let role: Receiver<ToShim> | undefined;
    await peer.receive({
      message: (message) => {
        if (role) role.message(message);
        else if (message.type === "control") role = this.#controller(peer, cleanup);
        else if (message.type === "view") role = this.#viewer(peer, message, cleanup);
      },
      data: (type, payload) => role?.data?.(type, payload),
    });
  }

  #controller(peer: Peer, cleanup: DisposableStack): Receiver<ToShim> {
    const sendStatus = (): void => {
      const { size, exit } = this.#program;
      const identity = { version: SHIM_VERSION, shimPid: Deno.pid, pid: this.pid, meta: this.#config.meta };
      peer.send({ type: "status", ...identity, ...size, exit });
    };
    cleanup.defer(this.#program.statusChanged.on(sendStatus));
    sendStatus();
    return {
      message: (message) => {
        if ("id" in message) peer.send({ type: "reply", id: message.id, result: this.#answer(peer, message) });
        else if (message.type === "release" && this.#program.exit) this.#release();
      },
    };
  }

  #answer(peer: Peer, request: Request): Results[keyof Results] {
    if (request.type === "screen") {
      const screen = this.#program.screen();
      this.#upToDate.add(peer);
      return screen;
    }
    if (request.type === "write") {
      const { text, revision, deadline } = request;
      if (Date.now() > deadline) return false;
      const input = Buffer.from(text);
      return revision === undefined ? this.#program.write(input) : this.#program.writeIf(revision, input);
    }
    if (request.type === "snapshot") return this.#program.printed();
    if (request.type === "end") this.#program.pty.end();
    return null;
  }

  #viewer(peer: Peer, view: ToShim & { type: "view" }, cleanup: DisposableStack): Receiver<ToShim> {
    const { viewers } = this.#program;
    const viewer = new Viewer(this.#program, peer, view.mode, checkedSize(view));
    cleanup.defer(() => viewers.leave(viewer));
    viewers.join(viewer);
    return {
      message: (message) => {
        if (message.type === "resize") viewers.setPreferredSize(viewer, checkedSize(message));
        else if (message.type === "fit") viewers.follow(viewer);
        else if (message.type === "ack") {
          viewer.acknowledge(message.bytes, performance.now());
          viewers.advance();
        }
      },
      data: (type, input) => {
        if (type !== INPUT || viewer.mode !== "interactive" || this.#program.exit) return;
        viewers.typed(viewer, input);
        if (!this.#program.write(input)) peer.send({ type: "input_full" });
        else if (input.length === 1) this.#program.pty.awaitEcho();
      },
    };
  }
}

function checkedSize({ cols, rows }: Size): Size {
  const within = (count: number, min: number, max: number): boolean =>
    Number.isInteger(count) && count >= min && count <= max;
  if (within(cols, MIN_COLS, MAX_COLS) && within(rows, MIN_ROWS, MAX_ROWS)) return { cols, rows };
  throw new RangeError(`Cannot make a terminal of ${cols} by ${rows}`);
}
