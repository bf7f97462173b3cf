// What the landing queue works with.

import type { Emitter } from "../../protocol/emitter.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { TurnSource } from "../checks/auto_check.ts";
import type { Checks } from "../checks/checks.ts";
import type { WorktreeServices } from "../worktrees/mod.ts";
import type { LandingRecords } from "./records.ts";

export interface LandingSources extends WorktreeServices {
  checks: Checks;
  sessions: TurnSource & {
    changed: Pick<Emitter<SessionSummary>, "on">;
    agent(id: string): { markRead(): void } | undefined;
  };
}

export interface LandingServices extends LandingSources {
  landings: LandingRecords;
}

/** A tap on Land, or a landing's own card, takes the place of the cards of the turns that wrote it. */
export function markTurnsRead({ sessions }: LandingSources, worktreeId: string): void {
  for (const { id, worktreeId: where, unread, outcome } of sessions.list()) {
    if (where === worktreeId && unread && outcome?.kind === "finished") sessions.agent(id)?.markRead();
  }
}
