// A transcript's records. Their format is Claude Code's own and undocumented, so no field is trusted to have its type.

export type Fields = Record<string, unknown>;

export function fields(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value as Fields : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function count(value: unknown): number {
  return Number.isSafeInteger(value) ? Math.max(0, value as number) : 0;
}

/** Epoch milliseconds, or 0. */
export function timeOf(record: Fields): number {
  return Date.parse(text(record.timestamp)) || 0;
}

/** A message's content is a string or a list of blocks. */
export function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : list(content).map(fields);
}

/** At most `limit` characters on one line. It is a copy, since a slice would keep all of a huge string in memory. */
export function oneLine(value: string, limit: number): string {
  const line = value.slice(0, limit * 4).replace(/\s+/g, " ").trim();
  return structuredClone(line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line);
}

export function parseRecord(line: string): Fields | undefined {
  try {
    return fields(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Enough of a line for `sniff`. */
export const SNIFF_BYTES = 400;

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
