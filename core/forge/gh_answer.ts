// Reads what `gh api --include` prints.

import { fields, list, parseRecord, text } from "../history/records.ts";

export interface HttpAnswer {
  status: number;
  headers: Map<string, string>;
  body: string;
}

export interface GraphqlResult<T> {
  data?: T | null;
  errors?: { type?: string; message: string }[];
}

/** The status is 0 if no answer came. */
export function parseAnswer(output: string): HttpAnswer {
  const [all = "", status = "0", head = ""] = /^HTTP\/\S+ (\d+).*\r?\n((?:.+\r?\n)*)\r?\n/.exec(output) ?? [];
  const headers = head.matchAll(/^([^:\n]+): (.*)/gm).map(([, name = "", value = ""]) =>
    [name.toLowerCase(), value] as const
  );
  return { status: Number(status), headers: new Map(headers), body: output.slice(all.length) };
}

/** A proxy may answer in GitHub's place, with JSON of any shape or with none. */
export function parseResult<T>(body: string): GraphqlResult<T> & { message?: string } {
  const { data, errors, message } = parseRecord(body) ?? {};
  const listed = list(errors).map(fields).map((it) => ({
    type: text(it.type),
    message: text(it.message) || "no reason",
  }));
  return {
    data: data as T | undefined,
    errors: listed.length > 0 ? listed : undefined,
    message: text(message) || undefined,
  };
}

/** GraphQL reports its own limit with status 200. */
export function isRateLimited({ status, headers, body }: HttpAnswer): boolean {
  const { errors = [], message = "" } = parseResult(body);
  if (status === 429 || errors.some(({ type }) => type?.startsWith("RATE_LIMIT"))) return true;
  const isSpent = headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0";
  return status === 403 && (isSpent || /rate limit/i.test(message));
}
