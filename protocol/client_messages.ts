// The check that every message from a client goes through. Only the daemon loads it.

import * as v from "valibot";
import type { Answer } from "./dialogs.ts";
import { MAX_CHANNELS, MAX_COLS, MAX_PROMPT_BYTES, MAX_ROWS, MAX_TOPICS, MIN_COLS, MIN_ROWS } from "./limits.ts";
import type { Topic } from "./live.ts";
import type { ClientMessage, ErrorMessage, Subject } from "./messages.ts";

const MAX_NAME_CHARS = 200;
/** Questions in a dialog, and choices in one answer. */
const MAX_CHOICES = 50;
const MAX_REASON_CHARS = 300;

const integer = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const list = <T>(item: v.GenericSchema<T>, max: number) => v.pipe(v.array(item), v.maxLength(max));

const name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_NAME_CHARS));
const text = v.pipe(v.string(), v.maxBytes(MAX_PROMPT_BYTES));
const channel = integer(0, 2 ** 32 - 1);
export const Cols: v.GenericSchema<number> = integer(MIN_COLS, MAX_COLS);
export const Rows: v.GenericSchema<number> = integer(MIN_ROWS, MAX_ROWS);
const size = { cols: Cols, rows: Rows };
// A topic that nothing publishes is harmless: it never changes.
const topic = name as v.GenericSchema<string> as v.GenericSchema<Topic>;

const answer = {
  dialogId: name,
  optionId: v.optional(name),
  text: v.optional(text),
  answers: v.optional(v.pipe(v.record(text, list(text, MAX_CHOICES)), v.maxEntries(MAX_CHOICES))),
};

export const AnswerSchema: v.GenericSchema<Answer> = v.object(answer);

const schema: v.GenericSchema<ClientMessage> = v.variant("type", [
  v.object({ type: v.literal("hello"), version: v.number() }),
  v.object({ type: v.literal("attach"), sessionId: name, mode: v.picklist(["interactive", "observer"]), ...size }),
  v.object({ type: v.literal("ack"), channel, bytes: integer(0, Number.MAX_SAFE_INTEGER) }),
  v.object({ type: v.literal("resize"), channel, ...size }),
  v.object({ type: v.literal("fit"), channel }),
  v.object({ type: v.literal("detach"), channel }),
  v.object({ type: v.literal("answer"), sessionId: name, ...answer }),
  v.object({ type: v.literal("subscribe"), allMachines: v.optional(v.boolean()) }),
  v.object({ type: v.literal("watch"), topics: list(topic, MAX_TOPICS) }),
  v.object({
    type: v.literal("attention"),
    sessionIds: list(name, MAX_CHANNELS),
    queue: v.boolean(),
    seen: v.optional(v.array(name)),
  }),
  v.object({ type: v.literal("ping") }),
]);

/** Returns the message, or the error to answer it with. */
export function parseClientMessage(json: string): ClientMessage | ErrorMessage {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), json);
  if (!parsed.success) return { type: "error", code: "invalid", message: "Cannot read the message: it is not JSON" };

  const result = v.safeParse(schema, parsed.output, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const reason = `"${v.getDotPath(issue) ?? "type"}": ${issue.message}`.slice(0, MAX_REASON_CHARS);
  return {
    type: "error",
    code: "invalid",
    message: `Cannot accept the message's ${reason}`,
    ...subjectOf(parsed.output),
  };
}

/** Whatever a message, valid or not, says that it is about. */
export function subjectOf(message: unknown): Subject {
  const fields: Record<string, unknown> = Object(message);
  const valid = <T>(schema: v.GenericSchema<T>, value: unknown): T | undefined =>
    v.is(schema, value) ? value : undefined;
  return {
    request: valid(name, fields.type),
    sessionId: valid(name, fields.sessionId),
    dialogId: valid(name, fields.dialogId),
    channel: valid(channel, fields.channel),
  };
}
