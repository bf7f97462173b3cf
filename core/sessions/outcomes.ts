// How a session's latest turn ended, and whether the user has seen that.

import type { Outcome } from "../../protocol/sessions.ts";
import type { Row } from "../platform/store/row.ts";
import type { OutcomeRecord } from "./session_rows.ts";

/** Last words go to every client with every change. The whole reply is in the conversation. */
const MAX_MESSAGE_CHARS = 2000;
/** A driver can learn of one ending twice, from sources whose times differ by less than this. */
const SAME_ENDING_MS = 5000;
/** No subscription has a window of more than a month. */
const MAX_RESET_MS = 32 * 24 * 3_600_000;

/** A reset that had passed when the limit was hit is unknown: going on at once would only hit it again, without end. */
export function withUsableReset(outcome: Outcome): Outcome {
  if (outcome.kind !== "limit") return outcome;
  const { at, resetsAt } = outcome;
  return { ...outcome, resetsAt: resetsAt && resetsAt > at && resetsAt - at < MAX_RESET_MS ? resetsAt : null };
}

export class Outcomes {
  readonly #row: Row<OutcomeRecord>;

  constructor(row: Row<OutcomeRecord>) {
    this.#row = row;
  }

  get state(): { outcome: Outcome | null; unread: boolean } {
    const record = this.#row.get();
    return record && !record.superseded
      ? { outcome: withUsableReset(record.outcome), unread: record.unread }
      : { outcome: null, unread: false };
  }

  /** False for an ending that has been recorded before. */
  isNews(outcome: Outcome): boolean {
    const record = this.#row.get();
    if (!record) return true;
    const wasClockSetBack = record.outcome.at > Date.now() + SAME_ENDING_MS && outcome.at <= Date.now();
    if (wasClockSetBack) return true;
    const isRepeat = !record.superseded && record.outcome.message === shorten(outcome.message);
    return outcome.at > record.outcome.at + (isRepeat ? SAME_ENDING_MS : 0);
  }

  record(outcome: Outcome): void {
    const [record, message] = [this.#row.get(), shorten(outcome.message)];
    if (this.isNews(outcome)) this.#row.keep({ outcome: { ...outcome, message }, unread: true, superseded: false });
    // A slash command looks like a turn for a moment, and then the one before it is still the latest.
    else if (record?.superseded && record.outcome.message === message) this.#row.keep({ ...record, superseded: false });
  }

  supersede(): void {
    const record = this.#row.get();
    if (record && !record.superseded) this.#row.keep({ ...record, superseded: true });
  }

  markRead(): void {
    const record = this.#row.get();
    if (record?.unread) this.#row.keep({ ...record, unread: false });
  }
}

function shorten(text: string): string {
  const whole = text.trim();
  return whole.length <= MAX_MESSAGE_CHARS ? whole : `${whole.slice(0, MAX_MESSAGE_CHARS - 1).toWellFormed()}…`;
}
