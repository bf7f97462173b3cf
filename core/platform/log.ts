// The daemon's log: one JSON object a line, bounded in size. Callers pass no tokens, prompts or terminal bytes.

import { appendFileSync, renameSync, statSync, truncateSync } from "node:fs";
import { messageOf } from "./refusal.ts";

/** The log and its one predecessor each stop at about this size. */
const ROTATE_BYTES = 1024 * 1024;
const MAX_FIELD_CHARS = 2000;

type Fields = Record<string, string | number | boolean | null | undefined>;

export class Log {
  constructor(readonly path: string) {}

  /** `event` is a dotted name, such as `dialog.answered`. */
  record(event: string, fields: Fields = {}): void {
    const line = JSON.stringify(
      { at: new Date().toISOString(), event, ...fields },
      (_, value: unknown) => typeof value === "string" ? value.slice(0, MAX_FIELD_CHARS) : value,
    );
    try {
      if (appendWhole(this.path, line + "\n") > ROTATE_BYTES) renameSync(this.path, `${this.path}.1`);
    } catch {
      // A full disk must not turn logging into one more failure.
      console.error(line);
    }
  }

  /** For work that nobody awaits: `work().catch(log.failure("worktree.refresh"))`. */
  failure(event: string, fields: Fields = {}): (error: unknown) => void {
    return (error) => this.record(`${event}.failed`, { ...fields, error: messageOf(error) });
  }
}

/** Returns the file's new size. Half a line would spoil the next one too, so it is taken back. */
function appendWhole(path: string, line: string): number {
  const before = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  try {
    appendFileSync(path, line, { mode: 0o600 });
  } catch (error) {
    truncateSync(path, before);
    throw error;
  }
  return statSync(path).size;
}
