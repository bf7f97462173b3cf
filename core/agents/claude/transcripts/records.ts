// Reads the records of Claude Code's transcripts, and skips those that a reader has no use for.

import { type Fields, fields, list } from "../../../history/records.ts";
import type { Line, Transcript } from "../../../history/transcript.ts";
import { isSubagentTranscript } from "./files.ts";

/**
 * Undefined for a line that is damaged, too long, or of a kind that `wants` refuses. `wants` gets the kind as `sniff`
 * names it. A record whose kind does not show is read regardless.
 */
export async function readRecord(
  transcript: Transcript,
  line: Line,
  wants: (kind: string) => boolean,
  chars?: number,
): Promise<Fields | undefined> {
  const isWanted = (opening: string): boolean => {
    const kind = sniff(opening);
    return kind === undefined || wants(kind);
  };
  const record = await transcript.record(line, { wants: isWanted, chars });
  // Old versions wrote a subagent's messages among those of its conversation.
  return record?.isSidechain === true && !isSubagentTranscript(transcript.path) ? {} : record;
}

/** A message's content is a string or a list of blocks. */
export function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : list(content).map(fields);
}

const LEADING_SCALARS = /^\{(?:"(?!type")\w+":(?:"[^"\\]*"|null|true|false),)*/;
const OPENINGS: [RegExp, string][] = [
  [/^"type":"user","message":\{"role":"user","content":\[\{"(?:tool_use_id|type":"tool_result)"/, "tool-result"],
  [/^"message":\{"(?:id|model)"/, "assistant"],
  [/^"attachment":\{"type":"queued_command"/, "user"],
  [/^"attachment":/, "attachment"],
];

/**
 * What kind of record a line holds, where its opening tells: its `type`, or "tool-result". Most of a transcript's bytes
 * are in records that a given reader has no use for, and this spares parsing them.
 */
export function sniff(opening: string): string | undefined {
  const rest = opening.replace(LEADING_SCALARS, "");
  return OPENINGS.find(([pattern]) => pattern.test(rest))?.[1] ?? /^"type":"(?!attachment)([\w-]+)"/.exec(rest)?.[1];
}
