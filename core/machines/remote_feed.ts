// Another machine's WebSocket, from which its state is followed. It ends at the first sign of trouble.

import * as v from "valibot";
import type { ControlSocket } from "../../protocol/control_socket.ts";
import { Emitter } from "../../protocol/emitter.ts";
import type { Topic } from "../../protocol/live.ts";
import { type ClientMessage, PROTOCOL_VERSION } from "../../protocol/messages.ts";
import { badAnswer } from "./remote_api.ts";
import { Id, ItemsSchema, RepoSchema, SessionSchema, WorktreeSchema } from "./schemas.ts";

/** A link that has died in silence shows as lost after at most the sum of these. */
const HEARTBEAT_MS = 2000;
const ANSWER_MS = 6000;
/** An overview of a hundred sessions and a thousand worktrees is a tenth of this. */
export const MAX_MESSAGE_CHARS: number = 16 * 1024 * 1024;

const text = v.string();
const Envelope = v.pipe(text, v.parseJson(), v.looseObject({ type: text }));
const NEWS = {
  overview: v.object({
    ...{ type: v.literal("overview"), home: text, run: v.optional(Id), attention: v.optional(ItemsSchema) },
    ...{ sessions: v.array(SessionSchema), repos: v.array(RepoSchema), worktrees: v.array(WorktreeSchema) },
  }),
  session: v.object({ type: v.literal("session"), session: SessionSchema }),
  repo: v.object({ type: v.literal("repo"), repo: RepoSchema }),
  worktree: v.object({ type: v.literal("worktree"), worktree: WorktreeSchema }),
  attention: v.object({ type: v.literal("attention"), items: ItemsSchema }),
  removed: v.object({ type: v.literal("removed"), kind: v.picklist(["session", "repo", "worktree"]), id: Id }),
  changed: v.object({ type: v.literal("changed"), topic: text as v.GenericSchema<string> as v.GenericSchema<Topic> }),
  announcement: v.object({
    type: v.literal("announcement"),
    announcement: v.object({
      ...{ place: text, summary: v.pipe(text, v.maxLength(100)), body: text, tag: Id, isTrouble: v.boolean() },
      path: v.pipe(text, v.regex(/^\/(repos\/[\w-]{1,128})?$/)),
    }),
  }),
};

export type RemoteNews = v.InferOutput<typeof NEWS[keyof typeof NEWS]>;

export class RemoteFeed implements Disposable {
  readonly #name: string;
  readonly #socket: ReturnType<ControlSocket["openSocket"]>;
  readonly #end: (reason: Error) => void;
  readonly #onNews: (news: RemoteNews) => void;
  readonly #ponged = new Emitter();
  readonly #heartbeat = setInterval(() => this.#ping(), HEARTBEAT_MS);
  /** Runs while it owes a sign of life. */
  #deadline: ReturnType<typeof setTimeout> | undefined;
  #isGreeted = false;

  constructor(name: string, socket: ControlSocket, onNews: (news: RemoteNews) => void, end: (reason: Error) => void) {
    [this.#name, this.#onNews, this.#end] = [name, onNews, end];
    this.#socket = socket.openSocket();
    this.#socket.onopen = () => this.#socket.send(JSON.stringify({ type: "hello", version: PROTOCOL_VERSION }));
    this.#socket.onclose = () => end(new NoDaemon());
    this.#socket.onmessage = ({ data }: MessageEvent<unknown>) => {
      try {
        this.#receive(data);
      } catch (error) {
        end(error as Error);
      }
    };
    this.#ping();
  }

  send(message: ClientMessage): void {
    if (this.#isGreeted) this.#socket.send(JSON.stringify(message));
  }

  /** Resolves once whatever it had sent by now has arrived. That is never, if the link is lost first. */
  catchUp(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#ping();
    return promise.finally(this.#ponged.on(resolve));
  }

  [Symbol.dispose](): void {
    clearInterval(this.#heartbeat);
    clearTimeout(this.#deadline);
    this.#isGreeted = false;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #ping(): void {
    this.send({ type: "ping" });
    this.#deadline ??= setTimeout(() => this.#end(new Error(`${this.#name} does not answer`)), ANSWER_MS);
  }

  #receive(data: unknown): void {
    if (typeof data !== "string" || data.length > MAX_MESSAGE_CHARS) throw badAnswer(this.#name, "it is too large");
    const message = this.#parse(Envelope, data);
    // The greeting is no sign of life, so that the overview is due by the same deadline.
    if (message.type !== "hello_ok") this.#deadline = void clearTimeout(this.#deadline);
    if (message.type === "pong") this.#ponged.emit();
    else if (message.type === "hello_ok") {
      this.#isGreeted = true;
      this.send({ type: "subscribe" });
    } else if (message.type === "error" && !this.#isGreeted) throw badAnswer(this.#name, String(message.message));
    else if (Object.hasOwn(NEWS, message.type)) {
      this.#onNews(this.#parse(NEWS[message.type as keyof typeof NEWS], message));
    }
  }

  #parse<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
    const result = v.safeParse(schema, input, { abortEarly: true });
    if (result.success) return result.output;
    const field = v.getDotPath(result.issues[0]) ?? "a message";
    throw badAnswer(this.#name, `"${field}" is not as expected. If it runs a newer release, upgrade this machine`);
  }
}

/** ssh got through, and nothing listens on the other side. */
export class NoDaemon extends Error {}
