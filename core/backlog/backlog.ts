// Starts each waiting task when an agent's slot is free, and the task that it waits for has landed.

import { isDeepStrictEqual } from "node:util";
import type { BacklogSettings } from "../../protocol/backlog.ts";
import type { Emitter } from "../../protocol/emitter.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { hasLandableWork, isAtWork } from "../../protocol/to_review.ts";
import type { Task } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import type { WaitingRecord } from "../repos/records.ts";
import type { WorktreeServices } from "../worktrees/mod.ts";
import { refuse } from "../worktrees/refuse.ts";
import { labelOf } from "../worktrees/worktrees.ts";
import { catchUpWithBase } from "./catch_up.ts";

const DEFAULT_MAX_AGENTS = 4;
/** Every page is sent every row. */
const SHOWN_PROMPT_CHARS = 200;

interface Services extends WorktreeServices {
  sessions: { list(): SessionSummary[]; changed: Pick<Emitter<SessionSummary>, "on"> };
}

export class Backlog extends DisposableStack {
  readonly #context: Context;
  readonly #services: Services;
  readonly #settings: Table<number>;
  /** Each holds a slot, until its setup or its session does. */
  readonly #starting = new Map<string, Promise<Task>>();
  #isScheduled = false;

  constructor(context: Context, services: Services) {
    super();
    [this.#context, this.#services] = [context, services];
    this.#settings = context.store.table("backlog");
    const { worktrees, sessions, repos } = services;
    // At once, since a worktree that has landed may be removed in the next moment.
    this.defer(worktrees.changed.on(({ id }) => this.#noteLanding(id)));
    for (const event of [worktrees.changed, worktrees.removed, sessions.changed, repos.refreshed]) {
      this.defer(event.on(() => this.#schedule()));
    }
    this.reconsider();
  }

  get settings(): BacklogSettings {
    const maxAgents = this.#settings.get("maxAgents") ?? DEFAULT_MAX_AGENTS;
    return { maxAgents, order: this.#waiting().map(([id]) => id) };
  }

  /** A task that `order` leaves out goes after those that it names. */
  async change({ maxAgents, order }: Partial<BacklogSettings>): Promise<void> {
    if (maxAgents !== undefined) await this.#settings.set("maxAgents", maxAgents);
    const before = this.#waiting();
    const ids = before.map(([id]) => id);
    const sorted = [...new Set([...order ?? [], ...ids])].filter((id) => ids.includes(id));
    await Promise.all(sorted.map((id, index) => this.#amend(id, { order: before[index]![1].order })));
    this.#context.topics.publish("backlog");
    this.reconsider();
  }

  /** Whatever it waits for. */
  start(id: string): Promise<Task> {
    const worktree = this.#services.worktrees.get(id);
    const starting = this.#starting.get(id);
    if (starting) return starting;
    if (!this.#recordOf(id)) refuse(`start ${labelOf(worktree)}`, "it is not waiting any more", "not_waiting");
    const task = this.#start(id).finally(() => (this.#starting.delete(id), this.#schedule()));
    this.#starting.set(id, task);
    return task;
  }

  isStarting(id: string): boolean {
    return this.#starting.has(id);
  }

  /** Brings the rows up to date, and starts what may start. */
  reconsider(): void {
    if (this.disposed) return;
    for (const [, { after }] of this.#waiting()) if (after) this.#noteLanding(after.id);
    for (const [id, record] of this.#waiting()) {
      this.#show(id);
      const isReady = !this.#problemOf(record) && (!record.after || record.after.hasLanded);
      const isTaken = this.isStarting(id) || this.#services.worktrees.isClaimed(id);
      if (!isReady || isTaken || this.#slotsInUse() >= this.settings.maxAgents) continue;
      this.start(id).catch(this.#context.log.failure("backlog.start", { worktreeId: id }));
    }
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    queueMicrotask(() => {
      this.#isScheduled = false;
      this.reconsider();
    });
  }

  async #start(id: string): Promise<Task> {
    const { worktrees, setup } = this.#services;
    await catchUpWithBase(this.#services, id).catch(async (error: unknown) => {
      await this.#amend(id, { failure: messageOf(error) });
      throw error;
    });
    // From here on it is a new task like any other, also for a daemon that finds it after a crash.
    await worktrees.amend(id, { waiting: undefined, setup: { state: "running" } });
    this.#show(id);
    const sessionId = await setup.run(id);
    return { worktree: worktrees.get(id), sessionId };
  }

  /** A session that waits for a usage limit keeps its slot, or the whole backlog would start when the limit ends. */
  #slotsInUse(): number {
    const { sessions, worktrees } = this.#services;
    const working = sessions.list().filter(isAtWork);
    const settingUp = worktrees.list().filter(({ id, setup }) =>
      setup === "running" && worktrees.records.get(id)?.task
    );
    const preparing = new Set([...this.#starting.keys(), ...settingUp.map(({ id }) => id)]);
    return working.length + preparing.difference(new Set(working.map(({ worktreeId }) => worktreeId))).size;
  }

  #noteLanding(landedId: string): void {
    const { worktrees, repos } = this.#services;
    const waiting = this.#waiting().filter(([, { after }]) => after?.id === landedId);
    const worktree = worktrees.find(landedId);
    // A row says nothing of landing until git has been asked.
    if (waiting.length === 0 || !worktree || !repos.tracker(worktree.repoId).state.worktrees.get(landedId)?.reading) {
      return;
    }
    const hasLanded = worktree.landed && !hasLandableWork(worktree);
    for (const [id, { after }] of waiting.filter(([, { after }]) => after?.hasLanded !== hasLanded)) {
      this.#amend(id, { after: { ...after!, hasLanded } }).catch(this.#context.log.failure("backlog.save"));
    }
  }

  #problemOf({ after, failure }: WaitingRecord): string | null {
    const isGone = after && !after.hasLanded && !this.#services.worktrees.find(after.id);
    return isGone ? `It waits for "${after.name}", which was removed before it landed` : failure ?? null;
  }

  #show(id: string): void {
    const { worktrees } = this.#services;
    const record = this.#recordOf(id);
    const prompt = worktrees.records.get(id)?.task?.prompt?.slice(0, SHOWN_PROMPT_CHARS).toWellFormed() ?? "";
    const after = record?.after && !record.after.hasLanded ? record.after.id : null;
    const waiting = record && { prompt, after, order: record.order, problem: this.#problemOf(record) };
    if (!isDeepStrictEqual(waiting, worktrees.find(id)?.waiting)) worktrees.annotate(id, { waiting });
  }

  /** In their order. One that is still being checked out has no row yet. */
  #waiting(): [string, WaitingRecord][] {
    const { worktrees } = this.#services;
    return worktrees.records.entries()
      .flatMap(([id, { waiting }]): [string, WaitingRecord][] => waiting && worktrees.find(id) ? [[id, waiting]] : [])
      .sort(([, a], [, b]) => a.order - b.order);
  }

  #recordOf(id: string): WaitingRecord | undefined {
    return this.#services.worktrees.records.get(id)?.waiting;
  }

  async #amend(id: string, change: Partial<WaitingRecord>): Promise<void> {
    const waiting = this.#recordOf(id);
    if (waiting) await this.#services.worktrees.amend(id, { waiting: { ...waiting, ...change } });
  }
}
