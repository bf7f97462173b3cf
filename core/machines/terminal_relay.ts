// Carries one client's terminals to another machine and back. Its other news comes through the mirror instead.

import * as v from "valibot";
import { Cols, Rows } from "../../protocol/client_messages.ts";
import { MAX_MESSAGE_BYTES } from "../../protocol/limits.ts";
import type { Online } from "./machine_link.ts";
import { MAX_MESSAGE_CHARS } from "./remote_feed.ts";
import { Id } from "./schemas.ts";

/** A client waits for the answer to its greeting, so that is all that comes before the other side is open. */
const MAX_EARLY_MESSAGES = 100;
/** Keys that wait behind more than this would be typed too late. */
const MAX_UNSENT_BYTES = 8 * MAX_MESSAGE_BYTES;

const [text, channel] = [v.string(), v.number()];
const Passed = v.pipe(
  text,
  v.parseJson(),
  v.variant("type", [
    v.object({ type: v.literal("hello_ok"), version: v.number() }),
    v.object({ type: v.literal("attached"), sessionId: Id, channel, cols: Cols, rows: Rows }),
    v.object({ type: v.literal("resized"), channel, cols: Cols, rows: Rows }),
    v.object({ type: v.literal("answered"), sessionId: Id, dialogId: text }),
    v.object({ type: v.literal("session"), session: v.looseObject({ id: Id, status: text }) }),
    v.object({ type: v.literal("pong") }),
    v.object({
      ...{ type: v.literal("error"), code: text, message: text, request: v.optional(text) },
      ...{ sessionId: v.optional(text), dialogId: v.optional(text), channel: v.optional(channel) },
    }),
  ]),
);

type Data = string | Uint8Array<ArrayBuffer>;

interface Client {
  send(data: Data): void;
  close(reason: string): void;
}

export class TerminalRelay extends DisposableStack {
  readonly #client: Client;
  readonly #remote: ReturnType<Online["socket"]["openSocket"]>;
  #early: Data[] | undefined = [];

  constructor({ socket, lost }: Online, client: Client) {
    super();
    this.#client = client;
    const remote = this.#remote = socket.openSocket();
    const close = (): void => client.close("The link to that machine was lost");
    lost.addEventListener("abort", close);
    remote.binaryType = "arraybuffer";
    remote.onclose = close;
    remote.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => this.#passBack(data);
    remote.onopen = () => {
      for (const data of this.#early ?? []) remote.send(data);
      this.#early = undefined;
    };
    this.defer(() => {
      lost.removeEventListener("abort", close);
      remote.onopen = remote.onmessage = remote.onclose = null;
      remote.close();
    });
  }

  receive(data: Data): void {
    const isBehind = this.#remote.bufferedAmount > MAX_UNSENT_BYTES || (this.#early?.length ?? 0) > MAX_EARLY_MESSAGES;
    if (isBehind || data.length > MAX_MESSAGE_BYTES) this.#client.close("Too much is unsent");
    else if (this.#early) this.#early.push(data);
    else this.#remote.send(data);
  }

  #passBack(data: string | ArrayBuffer): void {
    const size = typeof data === "string" ? data.length : data.byteLength;
    if (size > MAX_MESSAGE_CHARS) return this.#client.close("That machine sent too much at once");
    if (typeof data !== "string") return this.#client.send(new Uint8Array(data));
    const message = v.safeParse(Passed, data);
    if (message.success) this.#client.send(JSON.stringify(message.output));
  }
}
