// Decides when each repository's pull requests are asked about. With none open, it holds no timer.

import type { Context } from "../context.ts";
import { pollDelay } from "./poll_schedule.ts";

export interface PollTarget {
  /** The repositories that have an open pull request, each with the time before which it must not be asked. */
  inPlay(): Map<string, number>;
  poll(repoId: string): Promise<unknown>;
}

interface History {
  polledAt: number;
  changedAt: number;
  failures: number;
  isPolling?: boolean;
}

export class Poller extends DisposableStack {
  readonly #context: Context;
  readonly #target: PollTarget;
  readonly #histories = new Map<string, History>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(context: Context, target: PollTarget) {
    super();
    this.#context = context;
    this.#target = target;
    const { presence, topics } = context;
    for (const event of [presence.changed, topics.opened, topics.closed]) this.defer(event.on(() => this.schedule()));
    this.defer(() => clearTimeout(this.#timer));
  }

  /** More is likely to follow soon. With `isKnown`, GitHub has just said how things stand. */
  noteChange(repoId: string, { isKnown = false } = {}): void {
    const now = Date.now();
    Object.assign(this.#historyOf(repoId), { changedAt: now }, isKnown && { polledAt: now, failures: 0 });
    this.schedule();
  }

  schedule(): void {
    clearTimeout(this.#timer);
    if (this.disposed) return;
    const { presence, topics } = this.#context;
    const isLooking = presence.isAnyoneLooking || topics.isWatched("pull_requests");
    let next = Infinity;
    for (const [repoId, notBefore] of this.#target.inPlay()) {
      const { polledAt, changedAt, failures, isPolling } = this.#historyOf(repoId);
      if (isPolling) continue;
      const due = Math.max(polledAt + pollDelay({ isLooking, quietMs: polledAt - changedAt, failures }), notBefore);
      if (due <= Date.now()) this.#poll(repoId);
      else next = Math.min(next, due);
    }
    if (next < Infinity) this.#timer = setTimeout(() => this.schedule(), next - Date.now());
  }

  async #poll(repoId: string): Promise<void> {
    const history = this.#historyOf(repoId);
    history.isPolling = true;
    const failures = await this.#target.poll(repoId).then(() => 0, () => history.failures + 1);
    Object.assign(history, { polledAt: Date.now(), failures, isPolling: false });
    this.schedule();
  }

  #historyOf(repoId: string): History {
    const history = this.#histories.get(repoId) ?? { polledAt: 0, changedAt: Date.now(), failures: 0 };
    this.#histories.set(repoId, history);
    return history;
  }
}
