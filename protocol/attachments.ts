// A client's terminals. Each stays attached across reconnections, and acknowledges what it has really processed.

import { ACK_EVERY_BYTES } from "./flow.ts";
import { type Frame, HEADER_BYTES, INPUT } from "./frames.ts";
import { MAX_COLS, MAX_MESSAGE_BYTES, MAX_ROWS, MIN_COLS, MIN_ROWS } from "./limits.ts";
import type { Link } from "./link.ts";
import type { ServerMessage } from "./messages.ts";
import type { Size, ViewerMode } from "./terminal.ts";

/** Less than `ACK_EVERY_BYTES` is acknowledged after this, so that a quiet viewer is not taken for a stalled one. */
const TRAILING_ACK_MS = 1000;
const MAX_INPUT_BYTES = MAX_MESSAGE_BYTES - HEADER_BYTES;

export interface Viewer extends Size {
  mode: ViewerMode;
  /** Like xterm.js's `write`: calls `processed`, in order, once the bytes are parsed. They may be none. */
  write(bytes: Uint8Array, processed: () => void): void;
  /** Called once everything written for the old size is processed, so resize at once. */
  resized(cols: number, rows: number): void;
  /** The daemon refused the attach, or some input. */
  failed?(message: string): void;
}

export interface Attachment {
  /** Dropped while offline: a key that arrives late may answer something else. */
  input(data: string | Uint8Array): void;
  /** Says which size this viewer would like. */
  resize(cols: number, rows: number): void;
  /** Makes the terminal take that size now. */
  fit(): void;
  detach(): void;
}

interface Terminal {
  sessionId: string;
  viewer: Viewer;
  preferredSize: Size;
  channel?: Channel;
  /** What was done while the attach was on its way. Undefined at any other time. */
  early?: ((channel: number) => void)[];
}

interface Channel {
  id: number;
  processed: number;
  acked: number;
  trailingAck?: ReturnType<typeof setTimeout>;
}

export class Attachments {
  readonly #link: Link;
  readonly #terminals = new Set<Terminal>();
  readonly #byChannel = new Map<number, Terminal>();
  /** The daemon answers attaches in the order that they were sent. */
  #awaited: Terminal[] = [];

  constructor(link: Link) {
    this.#link = link;
  }

  add(sessionId: string, viewer: Viewer): Attachment {
    const terminal: Terminal = { sessionId, viewer, preferredSize: withinLimits(viewer.cols, viewer.rows) };
    const onChannel = (act: (channel: number) => void): void => {
      if (terminal.channel) act(terminal.channel.id);
      else terminal.early?.push(act);
    };
    this.#terminals.add(terminal);
    if (this.#link.connected) this.#request(terminal);
    return {
      input: (data) => onChannel((channel) => this.#type(channel, data)),
      resize: (cols, rows) => {
        terminal.preferredSize = withinLimits(cols, rows);
        onChannel((channel) => this.#link.send({ type: "resize", channel, ...terminal.preferredSize }));
      },
      fit: () => onChannel((channel) => this.#link.send({ type: "fit", channel })),
      detach: () => {
        this.#terminals.delete(terminal);
        onChannel((channel) => {
          this.#link.send({ type: "detach", channel });
          this.#unbind(terminal);
        });
      },
    };
  }

  linkChanged(connected: boolean): void {
    this.#awaited = [];
    for (const terminal of this.#terminals) {
      if (connected) this.#request(terminal);
      else this.#unbind(terminal);
    }
  }

  message(message: ServerMessage): void {
    if (message.type === "attached") this.#bind(this.#awaited.shift(), message.channel, message);
    else if (message.type === "resized") this.#resize(this.#byChannel.get(message.channel), message);
    else if (message.type === "error" && message.request === "attach") {
      const terminal = this.#awaited.shift();
      if (!terminal) return;
      this.#unbind(terminal);
      if (this.#terminals.has(terminal)) terminal.viewer.failed?.(message.message);
    } else if (message.type === "error" && message.channel !== undefined) {
      this.#byChannel.get(message.channel)?.viewer.failed?.(message.message);
    }
  }

  frame({ channel: id, payload }: Frame): void {
    const terminal = this.#byChannel.get(id);
    const channel = terminal?.channel;
    if (!channel) return;
    terminal.viewer.write(payload, () => {
      if (terminal.channel !== channel) return;
      channel.processed += payload.length;
      if (channel.processed - channel.acked >= ACK_EVERY_BYTES) this.#acknowledge(channel);
      else channel.trailingAck ??= setTimeout(() => this.#acknowledge(channel), TRAILING_ACK_MS);
    });
  }

  #request(terminal: Terminal): void {
    terminal.early = [];
    this.#awaited.push(terminal);
    this.#link.send({
      type: "attach",
      sessionId: terminal.sessionId,
      mode: terminal.viewer.mode,
      ...terminal.preferredSize,
    });
  }

  #bind(terminal: Terminal | undefined, id: number, size: Size): void {
    if (!terminal) return;
    const { early = [] } = terminal;
    terminal.early = undefined;
    terminal.channel = { id, processed: 0, acked: 0 };
    this.#byChannel.set(id, terminal);
    for (const act of early) act(id);
    this.#resize(this.#byChannel.get(id), size);
  }

  #unbind(terminal: Terminal): void {
    if (terminal.channel) this.#byChannel.delete(terminal.channel.id);
    clearTimeout(terminal.channel?.trailingAck);
    terminal.channel = terminal.early = undefined;
  }

  #resize(terminal: Terminal | undefined, { cols, rows }: Size): void {
    terminal?.viewer.write(new Uint8Array(), () => {
      if (this.#terminals.has(terminal)) terminal.viewer.resized(cols, rows);
    });
  }

  #acknowledge(channel: Channel): void {
    clearTimeout(channel.trailingAck);
    channel.trailingAck = undefined;
    channel.acked = channel.processed;
    this.#link.send({ type: "ack", channel: channel.id, bytes: channel.acked });
  }

  #type(channel: number, data: string | Uint8Array): void {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    for (let at = 0; at < bytes.length; at += MAX_INPUT_BYTES) {
      this.#link.sendFrame({ type: INPUT, channel, payload: bytes.subarray(at, at + MAX_INPUT_BYTES) });
    }
  }
}

function withinLimits(cols: number, rows: number): Size {
  return { cols: Math.min(Math.max(cols, MIN_COLS), MAX_COLS), rows: Math.min(Math.max(rows, MIN_ROWS), MAX_ROWS) };
}
