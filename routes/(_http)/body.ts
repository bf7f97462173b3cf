// Reads what a request carries, within its limit and to a schema.

import { Buffer } from "node:buffer";
import * as v from "valibot";
import { messageOf, Refusal } from "../../core/platform/refusal.ts";
import { MAX_MESSAGE_BYTES } from "../../protocol/limits.ts";

export async function readBytes(req: Request, maxBytes: number): Promise<Buffer> {
  const tooLarge = (): Refusal =>
    new Refusal("too_large", `The request's body is over the limit of ${maxBytes / 2 ** 20} MiB`);
  if (Number(req.headers.get("content-length")) > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.body ?? []) {
    if ((size += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An empty body counts as `{}`. */
export async function readJson<T>(
  req: Request,
  schema: v.GenericSchema<unknown, T>,
  maxBytes: number = MAX_MESSAGE_BYTES,
): Promise<T> {
  const text = new TextDecoder().decode(await readBytes(req, maxBytes));
  let json: unknown;
  try {
    json = JSON.parse(text || "{}");
  } catch (error) {
    throw new Refusal("invalid", `The request's body is not valid JSON: ${messageOf(error)}`);
  }
  return validate(json, schema);
}

export function readQuery<T>(url: URL, schema: v.GenericSchema<unknown, T>): T {
  return validate(Object.fromEntries(url.searchParams), schema);
}

function validate<T>(input: unknown, schema: v.GenericSchema<unknown, T>): T {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  const problem = issue.input === undefined ? "it is missing" : issue.message.slice(0, 300);
  throw new Refusal("invalid", `Cannot use ${field ? `"${field}"` : "the request's body"}: ${problem}`);
}
