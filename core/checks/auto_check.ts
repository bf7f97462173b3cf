// What follows a turn: its check, and sending a failure back to the agent, by a tap or for a set number of rounds.

import { agentName } from "../../protocol/agents.ts";
import type { Delivery } from "../../protocol/changes.ts";
import type { Emitter } from "../../protocol/emitter.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { hasLandableWork, isAtWork } from "../../protocol/to_review.ts";
import type { RepoSettings } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { handBack, type HandBackServices } from "../worktrees/hand_back.ts";
import { countOf } from "../worktrees/names.ts";
import { refuse } from "../worktrees/refuse.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import type { Checks } from "./checks.ts";
import { describeFailure } from "./failure_prompt.ts";

export interface TurnSource {
  turns: Pick<Emitter<{ session: { id: string }; event: { type: string } }>, "on">;
  list(): SessionSummary[];
}

interface FollowUp {
  /** When the last turn ended that this has seen. */
  turnEndedAt: number;
  /** Set from the end of that turn until its verdict has been acted on. */
  due?: { sessionId: string; requestId: string };
  /** The files whose failure the agent was sent, until its turn about them has ended. */
  sentSubject?: string;
  /** How often in a row a failure was sent back with nobody asking. */
  rounds: number;
}

export class AutoCheck extends DisposableStack {
  readonly #context: Context;
  readonly #deps: HandBackServices & { checks: Checks; sessions: TurnSource };
  readonly #records: Table<FollowUp>;
  readonly #beginning = new Set<string>();

  constructor(context: Context, deps: HandBackServices & { checks: Checks; sessions: TurnSource }) {
    super();
    [this.#context, this.#deps] = [context, deps];
    this.#records = context.store.table("check_follow_ups");
    const { sessions, checks, worktrees } = deps;
    this.defer(sessions.turns.on(({ session, event }) => event.type === "TurnEnded" && this.#onTurnEnded(session.id)));
    this.defer(checks.runner.changed.on((id) => {
      const run = checks.runner.find(id);
      // One that `#begin` stops to make way for its own is not the end of anything.
      if (!this.#beginning.has(id) && (!run || run.ended)) this.#follow(id, () => this.#conclude(id));
    }));
    this.defer(worktrees.removed.on((id) => this.#records.get(id) && this.#save(id, undefined)));

    for (const [id, record] of this.#records.entries()) {
      if (record.due) worktrees.annotate(id, { isVerdictDue: true });
      if (!checks.runner.isPending(id)) this.#follow(id, () => this.#begin(id));
    }
    for (const { id, worktreeId, outcome, unread } of sessions.list()) {
      const wasMissed = unread && outcome && outcome.at > (this.#records.get(worktreeId ?? "")?.turnEndedAt ?? 0);
      if (wasMissed) this.#onTurnEnded(id);
    }
  }

  /** Hands the failure to the conversation that wrote the work. */
  async send(id: string, requestId?: string): Promise<Delivery> {
    const { checks, worktrees, repos } = this.#deps;
    const report = await checks.report(id);
    const worktree = worktrees.get(id);
    const script = repos.tracker(worktree.repoId).hook("check");
    if (report.state !== "failed" || typeof script !== "string") {
      const reason = report.state === "stale" ? "the files have changed since. Run it again" : "it has not failed";
      return refuse(`send the check of ${labelOf(worktree)}`, reason, "not_failed");
    }
    const sentSubject = checks.subjectOf(id);
    const delivery = await handBack(this.#deps, id, describeFailure(script, report), requestId);
    await this.#amend(id, { sentSubject });
    checks.dismiss(id);
    return delivery;
  }

  #onTurnEnded(sessionId: string): void {
    const id = this.#session(sessionId)?.worktreeId;
    if (!id || !this.#deps.worktrees.find(id)) return;
    if (!this.#settingsOf(id).autoCheck && !this.#records.get(id)?.sentSubject) return;
    this.#amend(id, { turnEndedAt: Date.now(), due: { sessionId, requestId: newId() } });
    this.#follow(id, () => this.#begin(id));
  }

  async #begin(id: string): Promise<void> {
    const { checks, worktrees, repos } = this.#deps;
    this.#beginning.add(id);
    try {
      const { worktree } = await worktrees.inspect(id);
      const isWanted = this.#settingsOf(id).autoCheck && repos.tracker(worktree.repoId).hook("check") !== "";
      const isUnchecked = !["passed", "failed"].includes(checks.stateOf(id) ?? "") ||
        checks.runner.find(id)?.ended?.wasInterrupted;
      if (isWanted && isUnchecked && hasLandableWork(worktree) && !this.#hasAgentAtWork(id)) {
        await checks.runner.request(id).catch((error: unknown) => checks.alert(id, messageOf(error)));
      }
    } finally {
      this.#beginning.delete(id);
    }
    if (!checks.runner.isPending(id)) await this.#conclude(id);
  }

  async #conclude(id: string): Promise<void> {
    const { checks } = this.#deps;
    const { due, sentSubject, rounds: earlier, turnEndedAt } = this.#records.get(id)!;
    // The turn that is under way will be followed in its turn.
    if (this.#hasAgentAtWork(id)) return await this.#amend(id, { due: undefined });
    const { ended, isForLanding, requestedAt = 0 } = checks.runner.find(id) ?? {};
    const rounds = sentSubject ? earlier : 0;
    const session = this.#session(due?.sessionId);
    const { autoCheck, autoFixRounds } = this.#settingsOf(id);
    const hasFailed = checks.stateOf(id) === "failed" && !ended?.wasInterrupted;
    const isNew = hasFailed && !isForLanding && requestedAt >= turnEndedAt;
    const stopWith = async (reason: string): Promise<void> =>
      checks.alert(id, `${(await checks.report(id)).error}. ${reason}`);

    const name = agentName(session?.command ?? this.#deps.worktreeSessions.agentOf(id));
    let sent: string | undefined;
    if (hasFailed && sentSubject === checks.subjectOf(id)) {
      await stopWith(`${name} was told, and changed nothing`);
    } else if (isNew && autoCheck && session?.managed && session.outcome?.kind === "finished" && autoFixRounds > 0) {
      if (rounds >= autoFixRounds) await stopWith(`${name} has had ${countOf(rounds, "round")} to fix it`);
      else {
        sent = await this.send(id, due?.requestId).then(() => this.#records.get(id)?.sentSubject)
          .catch(async (error: unknown) => void await stopWith(`It was not sent back: ${messageOf(error)}`));
      }
    }
    const isOvertaken = this.#records.get(id)?.turnEndedAt !== turnEndedAt;
    await this.#amend(id, { sentSubject: sent, rounds: sent ? rounds + 1 : 0, ...!isOvertaken && { due: undefined } });
  }

  /** Takes a step only while a verdict is due. One that fails must not hold a notification back for good. */
  #follow(id: string, step: () => Promise<void>): void {
    if (!this.#records.get(id)?.due || this.disposed) return;
    step().catch((error: unknown) => {
      this.#context.log.failure("check.follow", { worktreeId: id })(error);
      return this.#amend(id, { due: undefined });
    });
  }

  #hasAgentAtWork(id: string): boolean {
    return this.#deps.worktreeSessions.liveIn(id).some(isAtWork);
  }

  #session(sessionId?: string): SessionSummary | undefined {
    return this.#deps.sessions.list().find(({ id }) => id === sessionId);
  }

  #settingsOf(id: string): RepoSettings {
    return this.#deps.repos.tracker(this.#deps.worktrees.get(id).repoId).record.settings;
  }

  async #amend(id: string, change: Partial<FollowUp>): Promise<void> {
    if (!this.#deps.worktrees.find(id)) return;
    await this.#save(id, { turnEndedAt: 0, rounds: 0, ...this.#records.get(id), ...change });
  }

  async #save(id: string, record: FollowUp | undefined): Promise<void> {
    if (this.disposed) return;
    const saved = this.#records.keep(id, record).catch(this.#context.log.failure("check.save"));
    this.#deps.worktrees.annotate(id, { isVerdictDue: record?.due && true });
    await saved;
  }
}
