// A client written against the wire format alone. It acknowledges nothing unless it is told to.

import { Emitter } from "../../protocol/emitter.ts";
import { decodeFrame, encodeFrame, type Frame, INPUT } from "../../protocol/frames.ts";
import type { TestDaemon } from "./daemon.ts";
import { until } from "./until.ts";

export class RawSocket implements Disposable {
  readonly messages = [];
  readonly frames: Frame[] = [];
  readonly changed = new Emitter();
  closed = false;
  readonly #socket: WebSocket;

  private constructor(url: string, headers: Record<string, string>) {
    this.#socket = new WebSocket(`${url}/ws`, { headers });
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.changed.emit();
    this.#socket.onclose = () => (this.closed = true, this.changed.emit());
    this.#socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.messages.push(JSON.parse(data));
      else this.frames.push(decodeFrame(new Uint8Array(data))!);
      this.changed.emit();
    };
  }

  static async open(
    daemon: TestDaemon,
    { hello = true, headers = { authorization: `Bearer ${daemon.token}` } } = {},
  ): Promise<RawSocket> {
    const raw = new RawSocket(daemon.url, headers);
    await until("the socket to open", raw.changed, () => raw.#socket.readyState === WebSocket.OPEN);
    if (hello) await raw.ask({ type: "hello", version: 1 });
    return raw;
  }

  /** The payload bytes of every frame so far. */
  get received(): number {
    return this.frames.reduce((sum, { payload }) => sum + payload.length, 0);
  }

  /** Sends a string or bytes as they are, and anything else as JSON. */
  send(data: unknown): void {
    this.#socket.send(typeof data === "string" || data instanceof Uint8Array ? data : JSON.stringify(data));
  }

  type(channel: number, text: string): void {
    this.send(encodeFrame({ type: INPUT, channel, payload: new TextEncoder().encode(text) }));
  }

  /** Takes the oldest message that is not news of a session. */
  async reply() {
    const find = () => this.messages.find(({ type }) => type !== "session");
    const reply = await until("a reply", this.changed, find);
    this.messages.splice(this.messages.indexOf(reply), 1);
    return reply;
  }

  ask(data: unknown) {
    this.send(data);
    return this.reply();
  }

  /** Resolves with the channel, once its snapshot has come. */
  async attach(sessionId: string, mode = "interactive"): Promise<number> {
    const { channel } = await this.ask({ type: "attach", sessionId, mode, cols: 80, rows: 24 });
    await until("a snapshot", this.changed, () => this.frames.some((frame) => frame.channel === channel));
    return channel;
  }

  [Symbol.dispose](): void {
    this.#socket.close();
  }
}
