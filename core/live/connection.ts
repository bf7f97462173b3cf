// One client's conversation with the daemon, over whatever carries its messages.

import { Buffer } from "node:buffer";
import { parseClientMessage, subjectOf } from "../../protocol/client_messages.ts";
import { decodeFrame, INPUT } from "../../protocol/frames.ts";
import { MAX_MESSAGE_BYTES } from "../../protocol/limits.ts";
import type { Attention } from "../../protocol/live.ts";
import {
  type ClientMessage,
  type ErrorMessage,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Subject,
} from "../../protocol/messages.ts";
import type { Log } from "../platform/log.ts";
import type { Presence } from "../presence.ts";
import { Refusal } from "../platform/refusal.ts";
import type { SessionService } from "../sessions/session_service.ts";
import { Channels } from "./channels.ts";
import { Feed, type FeedSources } from "./feed.ts";

interface Device {
  id: string;
  name: string;
}

export interface Services extends FeedSources {
  sessions: SessionService;
  presence: Presence;
  log: Log;
}

export interface Transport {
  send(data: string | Uint8Array<ArrayBuffer>): void;
  close(reason: string): void;
}

export class Connection implements Disposable {
  readonly #services: Services;
  readonly #device: Device;
  readonly #transport: Transport;
  readonly #channels: Channels;
  /** Exists from the handshake on. */
  #feed: Feed | undefined;
  #attention: Attention | undefined;
  #closed = false;

  constructor(services: Services, device: Device, transport: Transport) {
    this.#services = services;
    this.#device = device;
    this.#transport = transport;
    this.#channels = new Channels({
      message: (message) => this.#send(message),
      frame: (frame) => transport.send(frame),
    });
  }

  /** Everything but an answer takes effect, and is replied to, before this returns. */
  receive(data: string | Uint8Array): void {
    if (this.#closed) return;
    if (Buffer.byteLength(data) > MAX_MESSAGE_BYTES) {
      return this.#refuse(new Refusal("too_large", `Cannot read a message of more than ${MAX_MESSAGE_BYTES} bytes`));
    }
    if (typeof data !== "string") return this.#receiveFrame(data);

    const message = parseClientMessage(data);
    if (message.type === "error") return this.#sendError(message);
    try {
      if (this.#feed) this.#handle(message, this.#feed);
      else this.#greet(message);
    } catch (error) {
      this.#refuse(error, subjectOf(message));
    }
  }

  [Symbol.dispose](): void {
    this.#closed = true;
    this.#channels[Symbol.dispose]();
    this.#feed?.[Symbol.dispose]();
    this.#services.presence.leave(this);
  }

  #greet(message: ClientMessage): void {
    if (message.type !== "hello") throw new Refusal("invalid", `The first message must be "hello"`);
    if (message.version !== PROTOCOL_VERSION) {
      const reason = `Cannot speak version ${message.version}: this daemon speaks version ${PROTOCOL_VERSION}`;
      throw new Refusal("invalid", reason, "unsupported_version");
    }
    this.#feed = new Feed(this.#services, (news) => this.#send(news));
    this.#send({ type: "hello_ok", version: PROTOCOL_VERSION });
  }

  #handle(message: ClientMessage, feed: Feed): void {
    switch (message.type) {
      case "hello":
        throw new Refusal("conflict", `Only the first message may be "hello"`);
      case "attach":
        return this.#channels.attach(this.#services.sessions.terminal(message.sessionId), message);
      case "ack":
        return this.#channels.acknowledge(message.channel, message.bytes);
      case "resize":
        return this.#channels.resize(message.channel, message);
      case "fit":
        return this.#channels.fit(message.channel);
      case "detach":
        return this.#channels.detach(message.channel);
      case "answer":
        return this.#answer(message);
      case "subscribe":
        return feed.subscribe(message);
      case "watch":
        return feed.watch(message.topics);
      case "attention":
        return this.#reportPresence(this.#attention = message);
      case "ping":
        if (this.#attention && !this.#attention.seen) this.#reportPresence(this.#attention);
        return this.#send({ type: "pong" });
    }
  }

  /** A client that does not say what it has drawn is taken to have everything, since it has just been heard from. */
  #reportPresence({ sessionIds, queue, seen }: Attention): void {
    const { presence, attention } = this.#services;
    presence.report(this, { sessionIds, queue, seen: seen ?? attention.items.map(({ id }) => id) });
  }

  #receiveFrame(data: Uint8Array): void {
    const frame = decodeFrame(data);
    try {
      if (frame?.type !== INPUT) throw new Refusal("invalid", "Cannot read the frame: a client sends only INPUT");
      this.#channels.input(frame.channel, frame.payload);
    } catch (error) {
      this.#refuse(error, { request: "input", channel: frame?.channel });
    }
  }

  #answer({ type, sessionId, ...answer }: ClientMessage & { type: "answer" }): void {
    const about = { sessionId, dialogId: answer.dialogId };
    this.#services.sessions.answerDialog(sessionId, answer, this.#device).then(
      () => this.#send({ type: "answered", ...about }),
      (error: unknown) => this.#refuse(error, { request: type, ...about }),
    );
  }

  #refuse(error: unknown, subject: Subject = {}): void {
    const expected = error instanceof Refusal;
    if (!expected) this.#services.log.failure("connection.request", { request: subject.request })(error);
    const { code, message } = expected ? error : { code: "internal", message: "The daemon failed. Its log says why" };
    this.#sendError({ type: "error", code, message, ...subject });
  }

  #sendError(error: ErrorMessage): void {
    this.#send(error);
    if (!this.#feed) this.#transport.close("The handshake failed");
  }

  #send(message: ServerMessage): void {
    this.#transport.send(JSON.stringify(message));
  }
}
