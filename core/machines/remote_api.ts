// Calling another machine's routes. Its answers are untrusted: only JSON and raster images of a bounded size come back.

import { Buffer } from "node:buffer";
import * as v from "valibot";
import { type ControlSocket, SOCKET_URL } from "../../protocol/control_socket.ts";
import { MAX_IMAGE_BYTES } from "../../protocol/limits.ts";
import { API_PREFIX, ApiError, DEADLINE_HEADER, type ErrorBody, RUN_HEADER } from "../../protocol/rest.ts";
import { imageFormatOf } from "../platform/image_format.ts";
import { Refusal } from "../platform/refusal.ts";

/** More than the largest image, or page of a conversation, that a daemon serves. */
const MAX_ANSWER_BYTES = MAX_IMAGE_BYTES + 4 * 1024 * 1024;
const READ_MS = 30_000;
/** A write can wait for git hooks or a teardown. A link that is lost ends it much sooner. */
const WRITE_MS = 20 * 60_000;
/** A write that a stalled link delivers later than this is refused there. An upload is never too late. */
const DELIVERY_MS = 10_000;

const ErrorSchema: v.GenericSchema<ErrorBody> = v.object({
  error: v.object({ code: v.string(), message: v.string() }),
});

export interface RemoteCall {
  method: string;
  /** Under `/api/v1`, with its query. */
  path: string;
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer> | string;
  limitMs?: number;
}

export type RemoteAnswer =
  & { status: number; run?: string }
  & ({ json: unknown } | { image: Uint8Array<ArrayBuffer>; format: string });

export class RemoteApi {
  /** Its daemon's process, as last heard. An older release names none. */
  run: string | undefined;
  readonly #name: string;
  readonly #socket: ControlSocket;
  readonly #lost: AbortSignal;
  /** What its clock is ahead of ours, to within a second. */
  #clockOffsetMs = 0;

  constructor(name: string, socket: ControlSocket, lost: AbortSignal) {
    [this.#name, this.#socket, this.#lost] = [name, socket, lost];
  }

  async call({ method, path, body, limitMs, ...call }: RemoteCall): Promise<RemoteAnswer> {
    const isRead = method === "GET";
    const deadline = String(Date.now() + this.#clockOffsetMs + DELIVERY_MS);
    const headers = { ...call.headers, ...!isRead && { [DEADLINE_HEADER]: deadline } };
    const signal = AbortSignal.any([this.#lost, AbortSignal.timeout(limitMs ?? (isRead ? READ_MS : WRITE_MS))]);
    try {
      const response = await this.#socket.fetch(SOCKET_URL + API_PREFIX + path, { method, headers, body, signal });
      this.#clockOffsetMs = Date.parse(response.headers.get("date") ?? "") - Date.now() || 0;
      const run = this.run = response.headers.get(RUN_HEADER)?.match(/^\w{1,64}$/)?.[0];
      return { status: response.status, run, ...this.#read(response.status, await this.#bytesOf(response)) };
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const advice = isRead ? "" : ". Check whether this took effect before you try again";
      throw new Refusal("unavailable", `The link to ${this.#name} was lost before it answered${advice}`, "link_lost");
    }
  }

  /** Its refusal is thrown as an `ApiError`. */
  async json<T>(call: RemoteCall, schema: v.GenericSchema<unknown, T>): Promise<T> {
    return jsonOf(this.#name, await this.call(call), schema);
  }

  async #bytesOf({ body }: Response): Promise<Uint8Array<ArrayBuffer>> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      if ((size += chunk.length) > MAX_ANSWER_BYTES) throw badAnswer(this.#name, "it is too large");
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  /** Whatever type it claims for them. */
  #read(status: number, bytes: Uint8Array<ArrayBuffer>): { json: unknown } | { image: typeof bytes; format: string } {
    const format = status === 200 && imageFormatOf(bytes);
    if (format) return { image: bytes, format };
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), new TextDecoder().decode(bytes));
    if (!parsed.success) throw badAnswer(this.#name, "it is neither JSON nor an image");
    // A 401 would tell a page that its own device is signed out.
    const isRefusal = status >= 400 && status !== 401 && v.is(ErrorSchema, parsed.output);
    if (isRefusal || [200, 201, 202].includes(status)) return { json: parsed.output };
    throw badAnswer(this.#name, `its status is ${status}`);
  }
}

export function jsonOf<T>(machine: string, answer: RemoteAnswer, schema: v.GenericSchema<unknown, T>): T {
  if (!("json" in answer)) throw badAnswer(machine, "it is an image");
  if (answer.status >= 400) {
    const { code, message } = (answer.json as ErrorBody).error;
    throw new ApiError(answer.status, code, message);
  }
  const result = v.safeParse(schema, answer.json, { abortEarly: true });
  if (result.success) return result.output;
  throw badAnswer(machine, `"${v.getDotPath(result.issues[0]) ?? "it"}" is not as expected`);
}

export function badAnswer(machine: string, reason: string): Refusal {
  return new Refusal("unavailable", `Cannot use what ${machine} sent: ${reason}`, "bad_answer");
}
