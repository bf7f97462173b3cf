// Landings that are with their agents: delivers each request once, and returns the fix to the user.

import { agentName } from "../../protocol/agents.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { conflictsWithBase, isAtWork } from "../../protocol/to_review.ts";
import type { Log } from "../platform/log.ts";
import { messageOf } from "../platform/refusal.ts";
import { handBack } from "../worktrees/hand_back.ts";
import { versionOf } from "../worktrees/review/changed_files.ts";
import type { LandingServices } from "./dependencies.ts";
import type { LandingRecord } from "./records.ts";

type Fixing = LandingRecord & Required<Pick<LandingRecord, "fix">>;

export class FixTracker extends DisposableStack {
  readonly #log: Log;
  readonly #services: LandingServices;
  /** The requests with a step under way. */
  readonly #busy = new Set<string>();
  /** Those that were delivered by an earlier daemon, which may have seen their turn end. */
  readonly #inherited: Set<string>;

  constructor(log: Log, services: LandingServices) {
    super();
    [this.#log, this.#services] = [log, services];
    const { landings, sessions } = services;
    this.#inherited = new Set(this.#fixing().filter(({ fix }) => fix.sessionId).map(({ fix }) => fix.requestId));
    this.defer(landings.changed.on(() => this.#followAll()));
    this.defer(sessions.changed.on(() => this.#followAll()));
    this.defer(sessions.turns.on(({ session, event }) => {
      const record = this.#fixing().find(({ fix }) => fix.sessionId === session.id);
      if (!record || event.type !== "TurnEnded") return;
      landings.amend(record.id, { fix: { ...record.fix, hasTurnEnded: true } }).catch(log.failure("landing.fix"));
    }));
    this.#followAll();
  }

  #fixing(): Fixing[] {
    return this.#services.landings.list().filter((it): it is Fixing => it.state === "fixing" && !!it.fix);
  }

  #followAll(): void {
    for (const record of this.#fixing()) {
      const { requestId, sessionId } = record.fix;
      if (this.disposed || this.#busy.has(requestId) || (sessionId && !this.#isOver(record))) continue;
      this.#busy.add(requestId);
      (sessionId ? this.#returnToUser(record) : this.#deliver(record))
        .finally(() => this.#busy.delete(requestId))
        .then(() => this.#followAll(), this.#log.failure("landing.fix"));
    }
  }

  #isOver({ worktreeId, fix }: Fixing): boolean {
    const { sessions, worktreeSessions } = this.#services;
    if (worktreeSessions.liveIn(worktreeId).some(isAtWork)) return false;
    const session = sessions.list().find(({ id }) => id === fix.sessionId);
    return !!fix.hasTurnEnded || this.#inherited.has(fix.requestId) || hasStopped(session, fix.at);
  }

  async #deliver(record: Fixing): Promise<void> {
    const { worktreeId, fix, reason, cause } = record;
    await handBack(this.#services, worktreeId, fix.text, fix.requestId).then(
      async ({ sessionId }) => {
        if (this.#isCurrent(record)) await this.#services.landings.amend(record.id, { fix: { ...fix, sessionId } });
      },
      (error: unknown) =>
        this.#end(record, { state: "failed", cause, reason: `${reason}. No agent was told: ${messageOf(error)}` }),
    );
  }

  async #returnToUser(record: Fixing): Promise<void> {
    const { worktreeId, version, reason, cause, fix } = record;
    const { reading, worktree } = await this.#services.worktrees.tryInspect(worktreeId).catch(() => undefined) ?? {};
    const stillConflicts = cause === "conflict" && worktree && conflictsWithBase(worktree);
    const isUnchanged = reading && versionOf(reading) === version && (cause === "check" || reading.behind > 0);
    const session = this.#services.sessions.list().find(({ id }) => id === fix.sessionId);
    const name = session ? agentName(session.command) : "The agent";
    const outcome = isUnchanged
      ? `${name} was told, and changed nothing`
      : `${name} has worked on it${stillConflicts ? ", and has not resolved that" : ". See what changed"}`;
    await this.#end(record, {
      state: "needs_review",
      cause: isUnchanged || stillConflicts ? cause : "changed",
      reason: `${reason}. ${outcome}`,
    });
  }

  async #end(record: Fixing, change: Pick<LandingRecord, "state" | "cause" | "reason">): Promise<void> {
    if (!this.#isCurrent(record)) return;
    await this.#services.landings.mark(record.id, { ...change, needsUser: true, fix: undefined });
  }

  #isCurrent({ fix }: Fixing): boolean {
    return !this.disposed && this.#fixing().some((it) => it.fix.requestId === fix.requestId);
  }
}

function hasStopped(session: SessionSummary | undefined, since: number): boolean {
  return !session || session.status === "exited" || (session.outcome?.at ?? 0) > since;
}
