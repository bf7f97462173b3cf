// What the earlier sessions of a conversation leave to the one that resumes it.

import type { ProcessState } from "../../protocol/sessions.ts";
import type { Context } from "../context.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { StoredPrompt } from "./prompt_queue.ts";
import { SessionRow } from "./session_row.ts";
import type { Identity, Opening } from "../agents/claude/story.ts";

export interface Predecessor extends ProcessState {
  unsent: StoredPrompt[];
  /** Present if it never got as far as a transcript, or the end of a turn. */
  opening?: Opening;
}

/** Oldest first. */
export function predecessorsOf(context: Context, sessions: TerminalService, claudeSessionId: string): Predecessor[] {
  return sessions.list().flatMap(({ state }) => {
    if (new SessionRow<Identity>(context, "identities", state.id).get()?.claudeSessionId !== claudeSessionId) return [];
    const unsent = new SessionRow<StoredPrompt[]>(context, "prompts", state.id).get() ?? [];
    // One that ended straight after its first turn may have gone before its transcript was noticed.
    const hadTurn = new SessionRow(context, "outcomes", state.id).get() !== undefined;
    const opening = hadTurn ? undefined : new SessionRow<Opening>(context, "openings", state.id).get();
    return { ...state, unsent, opening: opening?.claudeSessionId === claudeSessionId ? opening : undefined };
  });
}

/** It crashed, was cut short, or has something left to send. */
export function isUnfinished({ status, stopped, exitCode, cutShort, unsent, opening }: Predecessor): boolean {
  return status === "exited" &&
    (cutShort || (!stopped && exitCode !== 0) || unsent.length > 0 || opening !== undefined);
}
