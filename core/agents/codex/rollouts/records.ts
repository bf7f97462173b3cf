// The records of a rollout, which is Codex's name for a session file.

import { type Fields, fields, list, text, timeOf } from "../../../history/records.ts";
import type { Line, Transcript } from "../../../history/transcript.ts";

export interface RolloutRecord {
  /** The type of its payload, such as `task_started`, or else its own, such as `turn_context`. */
  kind: string;
  at: number;
  payload: Fields;
}

/** Only a line whose start holds one of `kinds` is parsed: most of a file is instructions for the model. */
export async function readRecord(
  transcript: Transcript,
  line: Line,
  kinds: string[],
  chars?: number,
): Promise<RolloutRecord | undefined> {
  const wants = (opening: string): boolean => kinds.some((kind) => opening.includes(`"${kind}"`));
  const record = await transcript.record(line, { wants, chars });
  const payload = fields(record?.payload);
  const kind = text(payload.type) || text(record?.type);
  return record && kinds.includes(kind) ? { kind, at: timeOf(record), payload } : undefined;
}

/** What the user said, if the record is a prompt. */
export function promptIn({ payload }: RolloutRecord): string | undefined {
  const item = fields(payload.item);
  return item.type === "UserMessage" ? textOfParts(item.content) : undefined;
}

export function textOfParts(parts: unknown): string {
  return list(parts).map((part) => text(part) || text(fields(part).text)).filter(Boolean).join("\n").trim();
}

/** The error that ended a turn. A provider's refusal comes as its own JSON, whose message is the part to read. */
export function errorIn({ payload }: RolloutRecord): string {
  const message = text(fields(payload.error).message);
  try {
    return text(fields(fields(JSON.parse(message)).error).message) || message;
  } catch {
    return message;
  }
}
