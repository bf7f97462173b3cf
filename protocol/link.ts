// A WebSocket to the daemon that keeps itself open: the handshake, a heartbeat, and reconnection with backoff.

import { decodeFrame, encodeFrame, type Frame } from "./frames.ts";
import { type ClientMessage, PROTOCOL_VERSION, type ServerMessage } from "./messages.ts";

const FIRST_RETRY_MS = 100;
/** The longest that a page goes on saying "offline" after the daemon is back. */
const MAX_RETRY_MS = 3000;
const HEARTBEAT_MS = 15_000;
/** For the handshake and for a heartbeat, over a poor mobile link. */
const ANSWER_MS = 10_000;
/** For a user who has just come back, and is waiting. */
const PROBE_MS = 700;

type Timer = ReturnType<typeof setTimeout> | undefined;

export interface LinkEvents {
  /** Also says false when a first attempt fails. */
  changed(connected: boolean): void;
  message(message: ServerMessage): void;
  frame(frame: Frame): void;
}

export class Link {
  connected = false;
  readonly #open: () => WebSocket;
  readonly #events: LinkEvents;
  readonly #heartbeat: Timer = setInterval(() => this.#ping(ANSWER_MS), HEARTBEAT_MS);
  #socket: WebSocket | undefined;
  #failures = 0;
  #retry: Timer;
  /** Runs while the daemon owes a sign of life. */
  #deadline: Timer;
  #closed = false;

  constructor(open: () => WebSocket, events: LinkEvents) {
    this.#open = open;
    this.#events = events;
    this.#connect();
  }

  /** Dropped while offline. */
  send(message: ClientMessage): void {
    if (this.connected) this.#socket?.send(JSON.stringify(message));
  }

  sendFrame(frame: Frame): void {
    if (this.connected) this.#socket?.send(encodeFrame(frame));
  }

  probe(): void {
    this.#failures = 0;
    if (this.connected) this.#ping(PROBE_MS);
    else this.#connect();
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#heartbeat);
    this.#disconnect();
  }

  #connect(): void {
    this.#disconnect();
    if (this.#closed) return;
    const socket = this.#socket = this.#open();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", version: PROTOCOL_VERSION }));
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => this.#receive(data);
    socket.onclose = () => this.#lose();
    this.#deadline = setTimeout(() => this.#lose(), ANSWER_MS);
  }

  #receive(data: string | ArrayBuffer): void {
    clearTimeout(this.#deadline);
    if (typeof data !== "string") {
      const frame = decodeFrame(new Uint8Array(data));
      if (frame) this.#events.frame(frame);
      return;
    }
    const message = JSON.parse(data) as ServerMessage;
    if (message.type === "hello_ok") {
      this.#failures = 0;
      this.#events.changed(this.connected = true);
    }
    this.#events.message(message);
  }

  #ping(patienceMs: number): void {
    if (!this.connected) return;
    this.send({ type: "ping" });
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#connect(), patienceMs);
  }

  #lose(): void {
    if (!this.connected && this.#failures === 0) this.#events.changed(false);
    this.#disconnect();
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, MAX_RETRY_MS);
    if (!this.#closed) this.#retry = setTimeout(() => this.#connect(), delay);
  }

  /** Does not wait for the socket's `close` event, which a dead network delays for minutes. */
  #disconnect(): void {
    clearTimeout(this.#retry);
    clearTimeout(this.#deadline);
    const socket = this.#socket;
    this.#socket = undefined;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    socket?.close();
    if (this.connected) this.#events.changed(this.connected = false);
  }
}
