// Each agent's usage windows and limit, and each task's cost. It is told all of them, and asks nobody.

import { isDeepStrictEqual } from "node:util";
import { Emitter } from "../../protocol/emitter.ts";
import type { Command } from "../../protocol/sessions.ts";
import type { Usage, UsageLimit, UsageSettings, UsageWindow } from "../../protocol/usage.ts";
import type { Context } from "../context.ts";
import type { Table } from "../platform/store/table.ts";

/** A timer stands still while the machine sleeps, and knows nothing of a clock that is set. So none runs for longer. */
const CLOCK_CHECK_MS = 15_000;
/** This machine's clock may be a little ahead of the service's. */
const RESET_MARGIN_MS = 2000;

export class UsageService implements Disposable {
  readonly changed: Emitter<Usage> = new Emitter();
  readonly #windows: Table<UsageWindow>;
  readonly #limits: Table<UsageLimit>;
  readonly #costs: Table<number>;
  readonly #settings: Table<UsageSettings>;
  readonly #logFailure: (error: unknown) => void;
  #announced: Usage | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor({ store, log }: Pick<Context, "store" | "log">) {
    this.#windows = store.table("usage.windows");
    this.#limits = store.table("usage.limits");
    this.#costs = store.table("usage.costs");
    this.#settings = store.table("usage.settings");
    this.#logFailure = log.failure("usage.save");
    this.#update();
  }

  get state(): Usage {
    return {
      items: this.#windows.entries().sort(([a], [b]) => a.localeCompare(b)).map(([, window]) => window),
      limits: this.#limits.values(),
      costs: Object.fromEntries(this.#costs.entries()),
      autoContinue: this.autoContinue,
    };
  }

  get autoContinue(): boolean {
    return this.#settings.get("settings")?.autoContinue ?? true;
  }

  limitOf(agent: Command): UsageLimit | undefined {
    return this.#limits.get(agent);
  }

  async configure(settings: UsageSettings): Promise<void> {
    await this.#settings.set("settings", settings).finally(() => this.#update());
  }

  /** Sessions report in any order, so the newest reading counts. One from the future was made before the clock was set back. */
  recordWindow(reading: UsageWindow): void {
    const key = `${reading.agent}/${reading.window}`;
    const { seenAt = 0 } = this.#windows.get(key) ?? {};
    if (reading.resetsAt <= Date.now() || (seenAt > reading.seenAt && seenAt <= Date.now())) return;
    this.#keep(this.#windows, key, reading);
  }

  /** However many sessions run into it, it is one limit, until the latest reset that any was told. */
  recordLimit(agent: Command, resetsAt: number): void {
    const known = this.limitOf(agent);
    if (resetsAt + RESET_MARGIN_MS <= Date.now() || (known && known.resetsAt >= resetsAt)) return;
    this.#keep(this.#limits, agent, { agent, since: known?.since ?? Date.now(), resetsAt });
  }

  /** Before its reset, as when the user has bought more. */
  liftLimit(agent: string): void {
    if (this.#limits.get(agent)) this.#keep(this.#limits, agent, undefined);
  }

  addCost(worktreeId: string, usd: number): void {
    this.#keep(this.#costs, worktreeId, (this.#costs.get(worktreeId) ?? 0) + usd);
  }

  forgetCost(worktreeId: string): void {
    if (this.#costs.get(worktreeId)) this.#keep(this.#costs, worktreeId, undefined);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }

  /** A limit holds on a full disk too. */
  #keep<T>(table: Table<T>, key: string, row: T | undefined): void {
    table.keep(key, row).catch(this.#logFailure);
    this.#update();
  }

  #update(): void {
    const next = Math.min(this.#dropExpired(this.#windows, 0), this.#dropExpired(this.#limits, RESET_MARGIN_MS));
    clearTimeout(this.#timer);
    if (next < Infinity) this.#timer = setTimeout(() => this.#update(), Math.min(next - Date.now(), CLOCK_CHECK_MS));
    const { state } = this;
    if (!isDeepStrictEqual(state, this.#announced)) this.changed.emit(this.#announced = state);
  }

  /** Returns when the next row expires. */
  #dropExpired<T extends { resetsAt: number }>(table: Table<T>, marginMs: number): number {
    for (const [key, { resetsAt }] of table.entries()) {
      if (resetsAt + marginMs <= Date.now()) table.keep(key, undefined).catch(this.#logFailure);
    }
    return Math.min(...table.values().map(({ resetsAt }) => resetsAt + marginMs));
  }
}
