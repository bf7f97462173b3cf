// What the earlier sessions of a conversation leave to the one that resumes it.

import type { SessionSummary } from "../../protocol/sessions.ts";
import type { LaunchRecord, SessionRows, StoppedTurn, StoredPrompt } from "./session_rows.ts";

export interface Predecessor extends SessionSummary {
  unsent: StoredPrompt[];
  stoppedTurn?: StoppedTurn;
  /** Present if it never got as far as a transcript, or the end of a turn. */
  launch?: LaunchRecord;
}

export function asPredecessor(session: SessionSummary, rows: SessionRows): Predecessor {
  // One that ended straight after its first turn may have gone before its transcript was noticed.
  const launch = rows.outcome.get() ? undefined : rows.launch.get();
  const isOwnLaunch = launch?.claudeSessionId === session.claudeSessionId;
  const stoppedTurn = rows.stoppedTurn.get();
  return { ...session, stoppedTurn, unsent: rows.prompts.get() ?? [], launch: isOwnLaunch ? launch : undefined };
}

/** It crashed, was cut short, or has something left to send. */
export function isUnfinished(
  { status, stopped, exitCode, cutShort, unsent, launch, stoppedTurn }: Predecessor,
): boolean {
  const hasMore = unsent.length > 0 || launch !== undefined || stoppedTurn !== undefined;
  return status === "exited" && (cutShort || (!stopped && exitCode !== 0) || hasMore);
}
