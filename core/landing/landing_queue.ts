// Moves each repository's landings on, one at a time for each base branch, whenever something they wait for happens.

import { Emitter } from "../../protocol/emitter.ts";
import { hasEnded, isInLine, type LandingCause, type LandingState } from "../../protocol/landings.ts";
import { branchName } from "../../protocol/standing.ts";
import { newId } from "../platform/ids.ts";
import type { Log } from "../platform/log.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { fingerprintOf } from "../repos/reading.ts";
import { concludeMove, removeLanded } from "./after_landing.ts";
import { Attempt, Overtaken } from "./attempt.ts";
import type { LandingServices } from "./dependencies.ts";
import { Fixable } from "./fixes.ts";
import { Obstacle, obstacleTo } from "./obstacles.ts";
import type { LandingRecord } from "./records.ts";

/** For what no event tells, such as an ignored file that is moved out of the way. The wait doubles each time. */
const RETRY_MS = { first: 1000, most: 60_000 };

const STATE_AFTER: Partial<Record<LandingCause, LandingState>> = {
  busy: "waiting",
  in_the_way: "waiting",
  diverged: "waiting",
  script: "waiting",
  changed: "needs_review",
  setup: "needs_review",
};

/** By the code of a refusal. Any other fails the landing. */
const OBSTACLES: Record<string, [LandingCause, holdsQueue: boolean]> = {
  busy: ["busy", false],
  session_busy: ["busy", false],
  in_the_way: ["in_the_way", true],
  unapproved: ["script", true],
  broken_config: ["script", true],
  remote_ahead: ["changed", false],
};

/** An obstacle that only git shows. The landing is tried again when its repository changes, or after a while. */
interface Retry {
  obstacle: Obstacle;
  fingerprint?: string;
  delayMs: number;
  timer: ReturnType<typeof setTimeout>;
}

export class LandingQueue implements AsyncDisposable {
  /** With the id of a repository whose landings have gone as far as they can for now. */
  readonly paused: Emitter<string> = new Emitter();
  readonly #log: Log;
  readonly #services: LandingServices;
  readonly #listeners = new DisposableStack();
  /** By repository. */
  readonly #passes = new Map<string, { isStale: boolean; done?: Promise<void> }>();
  /** By landing. */
  readonly #retries = new Map<string, Retry>();
  readonly #removals = new Set<string>();

  constructor(log: Log, services: LandingServices) {
    [this.#log, this.#services] = [log, services];
    const { repos, worktrees, sessions, checks, landings } = services;
    const events = [repos.refreshed, worktrees.changed, worktrees.removed, sessions.changed, checks.runner.changed];
    for (const event of [...events, landings.changed]) this.#listeners.defer(event.on(() => this.#wake()));
    this.#wake();
  }

  isBusy(repoId: string): boolean {
    return this.#passes.has(repoId);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#listeners.dispose();
    await Promise.all(this.#passes.values().map(({ done }) => done));
    for (const { timer } of this.#retries.values()) clearTimeout(timer);
  }

  #wake(): void {
    const open = this.#services.landings.list().filter((it) => !hasEnded(it) || this.#isRemovalDue(it));
    for (const repoId of new Set(open.map(({ repoId }) => repoId))) {
      const pass = this.#passes.get(repoId) ?? { isStale: true };
      this.#passes.set(repoId, pass);
      pass.isStale = true;
      pass.done ??= this.#repeat(repoId, pass);
    }
  }

  async #repeat(repoId: string, pass: { isStale: boolean }): Promise<void> {
    // Whoever raised the event finishes first.
    await Promise.resolve();
    try {
      while (pass.isStale && !this.#listeners.disposed) {
        pass.isStale = false;
        if (await this.#takeOneStep(repoId)) pass.isStale = true;
      }
    } catch (error) {
      this.#log.failure("landing", { repoId })(error);
    }
    this.#passes.delete(repoId);
    this.paused.emit(repoId);
  }

  async #takeOneStep(repoId: string): Promise<boolean> {
    const { landings } = this.#services;
    const held = new Set<string>();
    // The landing that has begun goes before one that was passed over and is now ready.
    for (const { id } of landings.list(repoId).sort((a, b) => +(a.state === "waiting") - +(b.state === "waiting"))) {
      const record = landings.find(id);
      const outcome = record && await this.#advance(record, held.has(record.target));
      if (outcome === "moved") return true;
      if (record && outcome === "holds") held.add(record.target);
    }
    return false;
  }

  /** Says whether it took a step, keeps those behind it waiting, or lets them pass. */
  async #advance(record: LandingRecord, isBehind: boolean): Promise<"moved" | "holds" | "yields"> {
    const { landings, worktrees, repos, checks } = this.#services;
    const { id, repoId, worktreeId, state } = record;
    if (this.#isRemovalDue(record)) this.#remove(record);
    if (!isInLine(record)) this.#forgetRetry(id);
    // The worktrees of a repository that cannot be read are not listed, and may well be back.
    const repo = repos.list().find((it) => it.id === repoId);
    if (hasEnded(record) || repo?.problem) return "yields";
    if (repo && record.move && isInLine(record)) return await concludeMove(this.#services, record).then(() => "moved");
    if (!worktrees.find(worktreeId)) {
      if (repo && worktrees.records.get(worktreeId)) return "yields";
      await landings.mark(id, { state: "cancelled", reason: "Its worktree was removed" });
      return "moved";
    }
    const name = branchName(worktrees.get(worktreeId));
    if (name !== record.name) return await landings.amend(id, { name }).then(() => "moved");
    landings.show(worktreeId);
    if (!isInLine(record) || isBehind) return "yields";
    if (
      state === "checking"
        ? checks.runner.isPending(worktreeId)
        : state === "updating" && worktrees.get(worktreeId).setup === "running"
    ) {
      return "holds";
    }

    const retry = this.#retries.get(id);
    const isUnchanged = retry?.fingerprint === this.#fingerprint(record);
    const obstacle = obstacleTo(this.#services, record) ?? (isUnchanged ? retry.obstacle : await this.#attempt(record));
    if (!obstacle || !isInLine(landings.get(id))) return "moved";
    await this.#stopAt(id, obstacle);
    return obstacle.holdsQueue ? "holds" : "yields";
  }

  async #attempt(record: LandingRecord): Promise<Obstacle | undefined> {
    const { worktrees, landings } = this.#services;
    const delayMs = Math.min(2 * (this.#retries.get(record.id)?.delayMs ?? RETRY_MS.first / 2), RETRY_MS.most);
    this.#forgetRetry(record.id);
    try {
      await worktrees.claim(record.worktreeId, "being landed", () => new Attempt(this.#services, record).run());
    } catch (error) {
      if (error instanceof Overtaken) return;
      const tried = landings.get(record.id);
      if (tried.move) await concludeMove(this.#services, tried);
      const obstacle = asObstacle(error);
      if (STATE_AFTER[obstacle.cause] !== "waiting") return obstacle;
      const timer = setTimeout(() => (retry.fingerprint = undefined, this.#wake()), delayMs);
      const retry: Retry = { obstacle, fingerprint: this.#fingerprint(record), delayMs, timer };
      this.#retries.set(record.id, retry);
      return obstacle;
    }
  }

  #stopAt(id: string, obstacle: Obstacle): Promise<void> {
    const { landings } = this.#services;
    const { cause, message: reason } = obstacle;
    if (obstacle instanceof Fixable && landings.get(id).mayFix) {
      const fix = { requestId: newId(), text: obstacle.prompt, at: Date.now() };
      return landings.mark(id, { state: "fixing", cause, reason, fix });
    }
    return landings.mark(id, { state: STATE_AFTER[cause] ?? "failed", cause, reason, needsUser: cause !== "busy" });
  }

  /** Of the task, its base, the base's checkout and the check script. */
  #fingerprint({ repoId, worktreeId, target }: LandingRecord): string {
    const tracker = this.#services.repos.tracker(repoId);
    const readings = [...tracker.state.worktrees.values()]
      .flatMap(({ id, reading }) => reading && (id === worktreeId || reading.branch === target) ? [reading] : []);
    return JSON.stringify([readings.map((it) => [fingerprintOf(it), it.base.tips]), tracker.hook("check")]);
  }

  #forgetRetry(id: string): void {
    clearTimeout(this.#retries.get(id)?.timer);
    this.#retries.delete(id);
  }

  #isRemovalDue({ id, state, removesWorktree }: LandingRecord): boolean {
    return state === "landed" && !!removesWorktree && !this.#removals.has(id);
  }

  /** Beside the queue, since a teardown can take long. */
  #remove(record: LandingRecord): void {
    this.#removals.add(record.id);
    removeLanded(this.#services, record).then(
      () => this.#removals.delete(record.id),
      this.#log.failure("landing.remove"),
    );
  }
}

function asObstacle(error: unknown): Obstacle {
  if (error instanceof Obstacle) return error;
  const [cause, holdsQueue] = error instanceof Refusal && OBSTACLES[error.code] || ["error", false];
  return new Obstacle(cause, messageOf(error), holdsQueue);
}
