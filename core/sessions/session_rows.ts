// What the store holds of one agent's session. All of it outlives the process, until the session is forgotten.

import type { ControlChange } from "../../protocol/controls.ts";
import type { Outcome, PauseReason } from "../../protocol/sessions.ts";
import type { ExitExplanation, OutgoingPrompt, StatusReported } from "../agents/adapter.ts";
import type { Context } from "../context.ts";
import { Row } from "../platform/store/row.ts";

export interface Identity {
  claudeSessionId: string | null;
  title: string | null;
  /** Where the agent last worked, if it has said. */
  cwd?: string;
}

/** How a conversation was started. Until it has a transcript, this is all that there is to resume. */
export interface LaunchRecord {
  claudeSessionId: string;
  prompt?: string;
  permissionMode?: string;
  /** The conversation that it is a copy of. */
  resume?: string;
}

export interface OutcomeRecord {
  outcome: Outcome;
  unread: boolean;
  /** A turn has begun since. The record stays, so that the same reply is not news twice. */
  superseded: boolean;
}

export interface StoredPrompt extends OutgoingPrompt {
  pausedBy?: PauseReason;
  /** Why the agent refused it, when it was last sent. */
  refusal?: string;
}

/** A turn that a usage limit stopped, until it has gone on or been given up. */
export interface StoppedTurn {
  at: number;
  resetsAt: number;
  /** It was Arboretum that cancelled the agent's own wait, and not the user. */
  isTakenOver?: boolean;
}

/** The agent's latest report, except that `costUsd` is the total up to which its cost has been dealt with. */
export type StatusRecord = Partial<Omit<StatusReported, "type">>;

export interface ControlChangeRecord extends Omit<ControlChange, "obstacle"> {
  /** Keys are being pressed for it. */
  isUnderWay?: boolean;
}

export interface SessionRows {
  identity: Row<Identity>;
  launch: Row<LaunchRecord>;
  outcome: Row<OutcomeRecord>;
  prompts: Row<StoredPrompt[]>;
  /** The ids of the latest prompts that have left the queue, sent or not. */
  acceptedPrompts: Row<string[]>;
  permissionMode: Row<string>;
  controlChange: Row<ControlChangeRecord>;
  exit: Row<ExitExplanation>;
  readOnly: Row<boolean>;
  stoppedTurn: Row<StoppedTurn>;
  status: Row<StatusRecord>;
}

/** The names that begin with `claude` are those of the store's first format, and hold every agent's sessions. */
const TABLES: Record<keyof SessionRows, string> = {
  identity: "claude.identities",
  launch: "claude.openings",
  outcome: "claude.outcomes",
  prompts: "claude.prompts",
  acceptedPrompts: "session.accepted_prompts",
  permissionMode: "session.permission_modes",
  controlChange: "session.control_changes",
  exit: "session.exits",
  readOnly: "session.read_only",
  stoppedTurn: "session.stopped_turns",
  status: "session.statuses",
};

export function sessionRows({ store, log }: Context, sessionId: string): SessionRows {
  const row = <T>(name: keyof SessionRows): Row<T> =>
    new Row(store.table<T>(TABLES[name]), sessionId, log.failure("session.save", { sessionId }));
  return {
    identity: row("identity"),
    launch: row("launch"),
    outcome: row("outcome"),
    prompts: row("prompts"),
    acceptedPrompts: row("acceptedPrompts"),
    permissionMode: row("permissionMode"),
    controlChange: row("controlChange"),
    exit: row("exit"),
    readOnly: row("readOnly"),
    stoppedTurn: row("stoppedTurn"),
    status: row("status"),
  };
}

/** Deletes the rows of the sessions that `isGone` picks. */
export function dropSessionRows({ store, log }: Context, isGone: (sessionId: string) => boolean): void {
  for (const table of Object.values(TABLES).map((name) => store.table(name))) {
    for (const [id] of table.entries()) if (isGone(id)) table.delete(id).catch(log.failure("session.drop"));
  }
}
