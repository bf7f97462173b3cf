// How a turn ended, from the hook that says so or from the end of the transcript.

import type { Entry } from "../../../protocol/conversation.ts";
import type { Outcome } from "../../../protocol/sessions.ts";
import type { HookEvent } from "./hooks/events.ts";

const LIMIT = /(usage|rate|session|weekly|spend\w*)[ _]limit|hit your|limit reached|credit balance|\b429\b/i;

export function outcomeOf(message: string, failed: boolean, at: number, code = ""): Outcome {
  return { kind: !failed ? "finished" : LIMIT.test(`${code} ${message}`) ? "limit" : "error", message, at };
}

/** Undefined for any hook but the two that end a turn. */
export function outcomeOfHook(
  { hook_event_name: name, last_assistant_message, error }: HookEvent,
): Outcome | undefined {
  const failed = name === "StopFailure";
  if (!failed && name !== "Stop") return undefined;
  const message = last_assistant_message ?? (failed ? String(error ?? "The turn failed") : "");
  return outcomeOf(message, failed, Date.now(), String(error));
}

/** The last reply of `turn`, unless it is from before `since`, and so belongs to an earlier process. */
export function outcomeOfTurn(turn: Entry[], since: number): Outcome | null {
  const last = turn.findLast(({ kind }) => kind === "reply" || kind === "error");
  return last && last.kind !== "call" && last.at >= since ? outcomeOf(last.text, last.kind === "error", last.at) : null;
}

/** Whether the transcript has caught up with the end of the turn that began at `startedAt`. */
export function hasEnded(turn: Entry[], startedAt: number): boolean {
  const last = turn.findLast(({ kind }) => kind !== "notice" && kind !== "thinking");
  return last !== undefined && last.at >= startedAt && ["reply", "error", "interruption", "output"].includes(last.kind);
}
