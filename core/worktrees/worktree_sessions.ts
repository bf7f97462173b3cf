// The sessions that work in a worktree.

import type { Delivery } from "../../protocol/changes.ts";
import type { Dialog } from "../../protocol/dialogs.ts";
import type { NewPrompt, NewSession, SessionSummary } from "../../protocol/sessions.ts";
import { Refusal } from "../platform/refusal.ts";
import type { TaskStart } from "../repos/records.ts";

/** A session that waits at one of these goes on with its turn once it is answered. */
const MID_TURN = new Set<Dialog["kind"] | undefined>(["permission", "question", "plan"]);

export interface SessionAccess {
  sessions: {
    list(): SessionSummary[];
    create(request: NewSession): Promise<SessionSummary>;
    end(id: string): Promise<void>;
    prompt(sessionId: string, prompt: NewPrompt): Promise<{ queued: boolean }>;
  };
}

export class WorktreeSessions {
  readonly #deps: SessionAccess;

  constructor(deps: SessionAccess) {
    this.#deps = deps;
  }

  liveIn(worktreeId: string): SessionSummary[] {
    return this.#deps.sessions.list().filter((it) => it.worktreeId === worktreeId && it.status !== "exited");
  }

  /** The newest one that Arboretum can type into. */
  claudeIn(worktreeId: string): SessionSummary | undefined {
    const ours = this.liveIn(worktreeId).filter(({ command, managed }) => command === "claude" && managed);
    return ours.sort((a, b) => b.createdAt - a.createdAt)[0];
  }

  refuseIfBusy(action: string, { id, path }: { id: string; path: string }): void {
    const busy = this.liveIn(id).find(({ activity, dialog }) => activity === "busy" || MID_TURN.has(dialog?.kind));
    if (!busy) return;
    const reason = `the session "${busy.title ?? busy.command}" is busy in "${path}"`;
    throw new Refusal("conflict", `Cannot ${action}: ${reason}. Wait for it, or interrupt it`, "session_busy");
  }

  async endAllIn(worktreeId: string): Promise<void> {
    await Promise.all(this.liveIn(worktreeId).map(({ id }) => this.#deps.sessions.end(id)));
  }

  async startClaude(worktreeId: string, task: TaskStart): Promise<string> {
    return (await this.#deps.sessions.create({ command: "claude", worktreeId, ...task })).id;
  }

  /** Starts a Claude if the worktree has none. */
  async tell(worktreeId: string, text: string): Promise<Delivery> {
    const session = this.claudeIn(worktreeId);
    if (!session) return { sessionId: await this.startClaude(worktreeId, { prompt: text }), queued: false };
    return { sessionId: session.id, ...await this.#deps.sessions.prompt(session.id, { text }) };
  }
}
