// Sums up a run of the queue in one notification, when nothing in it is moving any more.

import { Emitter } from "../../protocol/emitter.ts";
import type { Announcement } from "../../protocol/push.ts";
import type { Log } from "../platform/log.ts";
import type { LandingServices } from "./dependencies.ts";
import type { LandingQueue } from "./landing_queue.ts";
import type { LandingRecord } from "./records.ts";

/** Time for the user to land the next task, which then belongs to the same run. */
const QUIET_MS = 2000;

export class RunReporter extends DisposableStack {
  readonly announced: Emitter<Announcement> = new Emitter();
  readonly #services: LandingServices;
  readonly #queue: LandingQueue;
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(log: Log, services: LandingServices, queue: LandingQueue) {
    super();
    [this.#services, this.#queue] = [services, queue];
    const schedule = (repoId: string): void => {
      if (this.#timers.has(repoId) || this.#newsOf(repoId).length === 0) return;
      const report = (): unknown => this.#report(repoId).catch(log.failure("landing.report"));
      this.#timers.set(repoId, setTimeout(report, QUIET_MS));
    };
    this.defer(queue.paused.on(schedule));
    this.defer(services.landings.changed.on(({ repoId }) => schedule(repoId)));
    this.defer(() => this.#timers.forEach(clearTimeout));
    for (const { id } of services.repos.list()) schedule(id);
  }

  /** None while the run goes on. */
  #newsOf(repoId: string): LandingRecord[] {
    const all = this.#services.landings.list(repoId);
    const isMoving = all.some(({ state }) => ["updating", "checking", "fixing"].includes(state));
    return isMoving ? [] : all.filter(({ isNews }) => isNews);
  }

  async #report(repoId: string): Promise<void> {
    const { landings, repos } = this.#services;
    this.#timers.delete(repoId);
    const news = this.#queue.isBusy(repoId) ? [] : this.#newsOf(repoId);
    const repo = repos.list().find(({ id }) => id === repoId);
    if (repo && news.length > 0) this.announced.emit(summarize(repo, news));
    await Promise.all(news.map(({ id }) => landings.amend(id, { isNews: false })));
  }
}

function summarize(repo: { id: string; name: string }, news: LandingRecord[]): Announcement {
  const [landed, stuck] = [news.filter(({ state }) => state === "landed"), news.filter(({ needsUser }) => needsUser)];
  const counts = [
    landed.length > 0 && `${landed.length} landed`,
    stuck.length > 0 && `${stuck.length} ${stuck.length === 1 ? "needs" : "need"} you`,
  ];
  const lines = [
    ...stuck.map(({ name, reason }) => `${name}: ${reason}`),
    ...Map.groupBy(landed, ({ target }) => target).entries()
      .map(([target, all]) => `On ${target}: ${all.map(({ name }) => name).join(", ")}.`),
    ...new Set(landed.flatMap(({ needsUser, reason }) => !needsUser && reason || [])),
  ];
  return {
    ...{ place: repo.name, summary: counts.filter(Boolean).join(", "), body: lines.join("\n") },
    ...{ tag: `landings-${repo.id}`, path: stuck.length > 0 ? "/" : `/repos/${repo.id}`, isTrouble: stuck.length > 0 },
  };
}
