// How a session's latest turn ended, and whether the user has seen that.

import type { Outcome } from "../../protocol/sessions.ts";
import type { LastReply } from "../history/history.ts";
import type { HookEvent } from "../agents/claude/hooks/events.ts";
import type { SessionRow } from "./session_row.ts";

/** Last words go to every client with every change. The whole reply is in the conversation. */
const MAX_MESSAGE_CHARS = 2000;
const LIMIT = /(usage|rate|session|weekly|spend\w*)[ _]limit|hit your|limit reached|credit balance|\b429\b/i;

export interface OutcomeRecord {
  outcome: Outcome;
  unread: boolean;
  /** A turn has begun since. The record stays, so that the same reply is not news twice. */
  superseded: boolean;
}

/** A hook tells at once. The transcript tells a moment later, and also when hooks are off or the daemon was down. */
export class Outcomes {
  readonly #slot: SessionRow<OutcomeRecord>;
  /** From a hook that ran before Claude said that it is idle. */
  #announced: Outcome | undefined;
  #isIdle = true;

  constructor(slot: SessionRow<OutcomeRecord>) {
    this.#slot = slot;
  }

  get state(): { outcome: Outcome | null; unread: boolean } {
    const record = this.#slot.get();
    return record && !record.superseded
      ? { outcome: record.outcome, unread: record.unread }
      : { outcome: null, unread: false };
  }

  follow(isIdle: boolean): void {
    const record = this.#slot.get();
    if (isIdle && this.#announced) this.#record(this.#announced);
    else if (!isIdle && record && !record.superseded) this.#slot.keep({ ...record, superseded: true });
    if (isIdle) this.#announced = undefined;
    this.#isIdle = isIdle;
  }

  hear({ hook_event_name: name, agent_id, last_assistant_message, error }: HookEvent): void {
    if (agent_id) return;
    const failed = name === "StopFailure";
    const message = last_assistant_message ?? (failed ? String(error ?? "The turn failed") : "");
    this.#announced = failed || name === "Stop" ? outcomeOf(message, failed, Date.now(), String(error)) : undefined;
  }

  /** A reply from before `since` belongs to the conversation's past, and not to this process. */
  read(reply: LastReply | undefined, since: number): void {
    if (!this.#isIdle || !reply || reply.at < since) return;
    const record = this.#slot.get();
    const isNews = !record || reply.at > record.outcome.at;
    if (isNews) this.#record(outcomeOf(reply.text, reply.isError, reply.at));
    // A slash command is busy for a moment, and is no turn.
    else if (record.superseded && record.outcome.message === shorten(reply.text)) {
      this.#slot.keep({ ...record, superseded: false });
    }
  }

  markRead(): void {
    const record = this.#slot.get();
    if (record?.unread) this.#slot.keep({ ...record, unread: false });
  }

  #record(outcome: Outcome): void {
    const current = this.state.outcome;
    if (current?.kind === outcome.kind && current.message === outcome.message) return;
    this.#slot.keep({ outcome, unread: true, superseded: false });
  }
}

export function outcomeOf(text: string, failed: boolean, at: number, code = ""): Outcome {
  const kind = !failed ? "finished" : LIMIT.test(`${code} ${text}`) ? "limit" : "error";
  return { kind, message: shorten(text), at };
}

function shorten(text: string): string {
  const whole = text.trim();
  return whole.length <= MAX_MESSAGE_CHARS ? whole : `${whole.slice(0, MAX_MESSAGE_CHARS - 1).toWellFormed()}…`;
}
