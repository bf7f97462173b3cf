// What the earlier sessions of a conversation leave to the one that resumes it.

import type { SessionSummary } from "../../protocol/sessions.ts";
import type { LaunchRecord, SessionRows, StoredPrompt } from "./session_rows.ts";

export interface Predecessor extends SessionSummary {
  unsent: StoredPrompt[];
  /** Present if it never got as far as a transcript, or the end of a turn. */
  launch?: LaunchRecord;
}

export function asPredecessor(session: SessionSummary, rows: SessionRows): Predecessor {
  // One that ended straight after its first turn may have gone before its transcript was noticed.
  const launch = rows.outcome.get() ? undefined : rows.launch.get();
  const isOwnLaunch = launch?.claudeSessionId === session.claudeSessionId;
  return { ...session, unsent: rows.prompts.get() ?? [], launch: isOwnLaunch ? launch : undefined };
}

/** It crashed, was cut short, or has something left to send. */
export function isUnfinished({ status, stopped, exitCode, cutShort, unsent, launch }: Predecessor): boolean {
  return status === "exited" && (cutShort || (!stopped && exitCode !== 0) || unsent.length > 0 || launch !== undefined);
}
