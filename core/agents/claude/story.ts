// Which conversation a session holds, its title, and how its latest turn ended. All of it outlives the process.

import type { Activity, AgentState } from "../../../protocol/sessions.ts";
import type { Context } from "../../context.ts";
import { CoalescingTimer } from "../../platform/coalescing_timer.ts";
import type { History } from "../../history/history.ts";
import { Outcomes } from "../../sessions/outcomes.ts";
import type { RegistryEntry } from "./registry.ts";
import { SessionRow } from "../../sessions/session_row.ts";

/** The transcript is written a little after the registry, so a change has it read at once, and again at these intervals. */
const REREAD_AFTER_MS = [200, 800, 3000];

export type Identity = Pick<AgentState, "claudeSessionId" | "title">;

/** How a conversation was started. Until it has a transcript, this is all that there is to resume. */
export interface Opening {
  claudeSessionId: string;
  prompt?: string;
  permissionMode?: string;
  /** The conversation that it is a copy of. */
  resume?: string;
}

export class Story implements Disposable {
  readonly outcomes: Outcomes;
  readonly #identity: SessionRow<Identity>;
  readonly #opening: SessionRow<Opening>;
  readonly #history: History;
  readonly #alarm: CoalescingTimer;
  #entry: RegistryEntry | undefined;
  #activity: Activity | null = null;
  #rereads: number[] = [];
  #disposed = false;

  constructor(context: Context, history: History, sessionId: string, onChange: () => void) {
    this.outcomes = new Outcomes(new SessionRow(context, "outcomes", sessionId));
    this.#identity = new SessionRow(context, "identities", sessionId);
    this.#opening = new SessionRow(context, "openings", sessionId);
    this.#history = history;
    this.#alarm = new CoalescingTimer(() =>
      this.#readTranscript().then(onChange, context.log.failure("claude.transcript", { sessionId }))
    );
  }

  get state(): Pick<AgentState, "claudeSessionId" | "title" | "outcome" | "unread"> {
    return { claudeSessionId: null, title: null, ...this.#identity.get(), ...this.outcomes.state };
  }

  /** `activity` is null once the process has exited. */
  follow(entry: RegistryEntry | undefined, activity: Activity | null, isSeen: boolean): void {
    const { claudeSessionId, title } = this.state;
    // Until it has a status, a process that resumes a conversation may still go by another id.
    if (entry && (entry.status || !claudeSessionId)) {
      const isSame = entry.sessionId === claudeSessionId;
      this.#name(entry.sessionId, nameOf(entry) ?? (isSame ? title : null));
      if (!isSame) this.outcomes.follow(false);
    }
    // With no entry, a process that is not idle is starting or ending, and neither is a turn.
    if (entry || activity === "idle") this.outcomes.follow(activity === "idle");
    if (isSeen) this.outcomes.markRead();

    if (entry !== this.#entry || activity !== this.#activity) {
      this.#rereads = [...REREAD_AFTER_MS];
      this.#alarm.set(0);
    }
    [this.#entry, this.#activity] = [entry, activity];
  }

  [Symbol.dispose](): void {
    this.#disposed = true;
    this.#alarm[Symbol.dispose]();
  }

  async #readTranscript(): Promise<void> {
    const next = this.#rereads.shift();
    if (next !== undefined) this.#alarm.set(next);
    const entry = this.#entry;
    if (!entry || entry.sessionId !== this.state.claudeSessionId) return;

    const past = nameOf(entry) && !this.#opening.get() ? undefined : await this.#history.find(entry.sessionId);
    const reply = this.#activity === "idle" ? await this.#history.lastReply(entry.sessionId) : undefined;
    if (this.#disposed || this.#entry !== entry) return;
    if (past && this.#opening.get()) this.#opening.keep(undefined);
    if (past?.title && !nameOf(entry)) this.#name(entry.sessionId, past.title);
    this.outcomes.read(reply, entry.startedAt);
  }

  #name(claudeSessionId: string, title: string | null): void {
    const before = this.state;
    if (before.claudeSessionId !== claudeSessionId || before.title !== title) {
      this.#identity.keep({ claudeSessionId, title });
    }
  }
}

/** A derived name, such as "shop-53", says nothing about the conversation. */
function nameOf({ name, nameSource }: RegistryEntry): string | undefined {
  return nameSource === "derived" ? undefined : name || undefined;
}
