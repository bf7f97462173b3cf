// The terminals that one client has attached.

import { encodeFrame, type Frame } from "../../protocol/frames.ts";
import { MAX_CHANNELS } from "../../protocol/limits.ts";
import type { ServerMessage } from "../../protocol/messages.ts";
import type { Size, ViewerMode } from "../../protocol/terminal.ts";
import { Refusal } from "../platform/refusal.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";
import type { View, ViewRequest } from "../terminal/view.ts";

export interface Outlet {
  message(message: ServerMessage): void;
  frame(frame: Uint8Array<ArrayBuffer>): void;
}

interface Channel {
  session: TerminalProcess;
  mode: ViewerMode;
  view: View;
  /** Payload bytes passed to the client. */
  sent: number;
}

export class Channels implements Disposable {
  readonly #outlet: Outlet;
  readonly #channels = new Map<number, Channel>();
  /** Never reused, so that a late message cannot reach another terminal. */
  #lastId = 0;

  constructor(outlet: Outlet) {
    this.#outlet = outlet;
  }

  attach(session: TerminalProcess, request: ViewRequest): void {
    if (this.#channels.size >= MAX_CHANNELS) {
      const message = `Cannot attach another terminal: this connection has ${MAX_CHANNELS}. Detach one first`;
      throw new Refusal("conflict", message, "too_many_channels");
    }
    const id = ++this.#lastId;
    const view = session.view(request, {
      sendData: (type, payload) => {
        channel.sent += payload.length;
        this.#outlet.frame(encodeFrame({ type: type as Frame["type"], channel: id, payload }));
      },
      resized: (size) => this.#outlet.message({ type: "resized", channel: id, ...size }),
      refused: ({ code, message }) => this.#outlet.message({ type: "error", code, message, channel: id }),
    });
    const channel: Channel = { session, mode: request.mode, view, sent: 0 };
    this.#channels.set(id, channel);
    this.#outlet.message({ type: "attached", sessionId: session.state.id, channel: id, ...view.size });
  }

  input(id: number, bytes: Uint8Array): void {
    const { session, mode, view } = this.#get(id);
    if (mode === "observer") throw new Refusal("forbidden", `Cannot type on channel ${id}: it only observes`);
    session.assertLive();
    view.input(bytes);
  }

  acknowledge(id: number, bytes: number): void {
    const { view, sent } = this.#get(id);
    if (bytes > sent) throw new Refusal("invalid", `Cannot acknowledge ${bytes} bytes: channel ${id} was sent ${sent}`);
    view.send({ type: "ack", bytes });
  }

  resize(id: number, { cols, rows }: Size): void {
    this.#get(id).view.send({ type: "resize", cols, rows });
  }

  fit(id: number): void {
    this.#get(id).view.send({ type: "fit" });
  }

  detach(id: number): void {
    this.#get(id).view[Symbol.dispose]();
    this.#channels.delete(id);
  }

  [Symbol.dispose](): void {
    for (const id of this.#channels.keys()) this.detach(id);
  }

  #get(id: number): Channel {
    const channel = this.#channels.get(id);
    if (!channel) throw new Refusal("not_found", `Channel ${id} is not attached`);
    return channel;
  }
}
