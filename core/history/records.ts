// A transcript's records. Their format is the agent's own and undocumented, so no field is trusted to have its type.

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
