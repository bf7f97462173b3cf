// The WebSocket client that pages, the CLI and tests share. What it was asked for holds across reconnections.

import { type Attachment, Attachments, type Viewer } from "./attachments.ts";
import type { Answer } from "./dialogs.ts";
import { Emitter } from "./emitter.ts";
import { Link } from "./link.ts";
import type { Attention, Topic } from "./live.ts";
import { machinePrefix } from "./machines.ts";
import type { ServerMessage, Subject } from "./messages.ts";
import { API_PREFIX, ApiError } from "./rest.ts";

export type { Attachment, Viewer };

export interface ClientOptions {
  /** Such as `http://127.0.0.1:7317`. */
  url: string;
  /** Left out where a cookie or the control socket authenticates. A browser cannot send one. */
  token?: string;
  /** Connects to that machine instead, through this daemon. Only terminals work there. */
  machine?: string;
  openSocket?: (url: string) => WebSocket;
}

/** Deno's and Node's constructor, which the DOM's types do not know. */
type SocketWithHeaders = new (url: string, options?: { headers: Record<string, string> }) => WebSocket;

export class Client {
  readonly linkChanged: Emitter<boolean> = new Emitter();
  readonly message: Emitter<ServerMessage> = new Emitter();
  readonly #link: Link;
  readonly #attachments: Attachments;
  readonly #watchers = new Set<{ topic: Topic; onChange: () => void }>();
  readonly #answers = new Map<string, PromiseWithResolvers<void>>();
  #subscription: { allMachines?: boolean } | undefined;
  #attention: Attention | undefined;

  constructor({ url, token, machine, openSocket }: ClientOptions) {
    const address = new URL(machine ? `${API_PREFIX}${machinePrefix(machine)}/ws` : "/ws", url).href.replace(
      /^http/,
      "ws",
    );
    const options = token === undefined ? undefined : { headers: { authorization: `Bearer ${token}` } };
    const open = (): WebSocket =>
      openSocket?.(address) ?? new (WebSocket as unknown as SocketWithHeaders)(address, options);
    this.#link = new Link(open, {
      changed: (connected) => this.#onLinkChanged(connected),
      message: (message) => this.#onMessage(message),
      frame: (frame) => this.#attachments.frame(frame),
    });
    this.#attachments = new Attachments(this.#link);
  }

  get connected(): boolean {
    return this.#link.connected;
  }

  /** Asks for an `overview`, and then every change to it. */
  subscribe({ allMachines }: { allMachines?: boolean } = {}): void {
    this.#subscription = { allMachines };
    this.#link.send({ type: "subscribe", allMachines });
  }

  /** `onChange` also runs at each connection, since a change may have been missed. Returns the function that stops it. */
  watch(topic: Topic, onChange: () => void): () => void {
    const watcher = { topic, onChange };
    this.#watchers.add(watcher);
    this.#sendTopics();
    return () => {
      if (this.#watchers.delete(watcher)) this.#sendTopics();
    };
  }

  attend(attention: Attention): void {
    this.#attention = attention;
    this.#link.send({ type: "attention", ...attention });
  }

  /** Rejects with an `ApiError`. An answer is never kept for later. */
  answer(sessionId: string, answer: Answer): Promise<void> {
    const key = answerKey({ sessionId, ...answer });
    if (!this.connected) return Promise.reject(new ApiError(0, "unreachable", "Cannot answer while offline"));
    if (this.#answers.has(key)) {
      return Promise.reject(new ApiError(409, "stale_dialog", "That dialog is being answered already"));
    }
    const pending = Promise.withResolvers<void>();
    this.#answers.set(key, pending);
    this.#link.send({ type: "answer", sessionId, ...answer });
    return pending.promise.finally(() => this.#answers.delete(key));
  }

  attach(sessionId: string, viewer: Viewer): Attachment {
    return this.#attachments.add(sessionId, viewer);
  }

  /** For a device that has just woken: reconnects at once, unless the socket proves that it still works. */
  probe(): void {
    this.#link.probe();
  }

  close(): void {
    this.#link.close();
  }

  #sendTopics(): void {
    this.#link.send({ type: "watch", topics: [...new Set([...this.#watchers].map(({ topic }) => topic))] });
  }

  #onLinkChanged(connected: boolean): void {
    this.#attachments.linkChanged(connected);
    if (connected) {
      if (this.#subscription) this.subscribe(this.#subscription);
      if (this.#attention) this.attend(this.#attention);
      if (this.#watchers.size > 0) this.#sendTopics();
      for (const { onChange } of [...this.#watchers]) onChange();
    } else {
      const lost = new ApiError(0, "unreachable", "The connection was lost. Check whether your answer arrived");
      for (const { reject } of this.#answers.values()) reject(lost);
    }
    this.linkChanged.emit(connected);
  }

  #onMessage(message: ServerMessage): void {
    this.#attachments.message(message);
    this.#confirm(message);
    if (message.type === "answered") this.#answers.get(answerKey(message))?.resolve();
    else if (message.type === "error" && message.request === "answer") {
      const status = message.code === "invalid" ? 400 : 409;
      this.#answers.get(answerKey(message))?.reject(new ApiError(status, message.code, message.message));
    } else if (message.type === "changed") {
      for (const { topic, onChange } of [...this.#watchers]) if (topic === message.topic) onChange();
    }
    this.message.emit(message);
  }

  /** A caller that does not list what it has drawn has seen whatever has reached it. */
  #confirm(message: ServerMessage): void {
    const attention = this.#attention;
    if (!attention || attention.seen) return;
    const isAttended = message.type === "session" && attention.sessionIds.includes(message.session.id);
    if (isAttended || message.type === "attention") this.attend(attention);
  }
}

function answerKey({ sessionId, dialogId }: Subject): string {
  return `${sessionId} ${dialogId}`;
}
