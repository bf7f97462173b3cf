// Keeps the list of what needs the user current, and marks a turn as read once a page confirms that it showed it.

import { isDeepStrictEqual } from "node:util";
import type { AttentionItem } from "../../protocol/attention.ts";
import { Emitter } from "../../protocol/emitter.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import type { Table } from "../platform/store/table.ts";
import type { UsageService } from "../usage/usage_service.ts";
import { attentionItems, inQueueOrder } from "./items.ts";

export interface Collection<T> {
  list(): T[];
  changed: Emitter<T>;
  removed: Emitter<string>;
}

export interface AttentionSources {
  sessions: Collection<SessionSummary> & { agent(id: string): { markRead(): void } | undefined };
  worktrees: Collection<Worktree>;
  usage: Pick<UsageService, "state" | "changed">;
  machines?: { attention: AttentionItem[]; attentionChanged: Emitter };
}

export class AttentionService extends DisposableStack {
  readonly changed: Emitter<AttentionItem[]> = new Emitter();
  items: AttentionItem[] = [];
  readonly #context: Context;
  readonly #sessions: Map<string, SessionSummary>;
  readonly #worktrees: Map<string, Worktree>;
  readonly #usage: AttentionSources["usage"];
  readonly #machines: AttentionSources["machines"];
  /** On disk, so that an item keeps its id and is not pushed again after a restart. */
  readonly #firstSeenTable: Table<number>;
  #firstSeen: Map<string, number>;

  constructor(context: Context, { sessions, worktrees, usage, machines }: AttentionSources) {
    super();
    this.#context = context;
    this.#firstSeenTable = context.store.table("attention.first_seen");
    this.#firstSeen = new Map(this.#firstSeenTable.entries());
    this.#sessions = this.#mirror(sessions);
    this.#worktrees = this.#mirror(worktrees);
    this.#usage = usage;
    this.#machines = machines;
    if (machines) this.defer(machines.attentionChanged.on(() => this.#update()));
    this.defer(usage.changed.on(() => this.#update()));
    this.#update();
    this.defer(context.presence.changed.on(() => {
      for (const item of this.items) {
        const isTurn = item.kind === "finished" || item.kind === "error" || item.kind === "limit";
        if (isTurn && item.sessionId && !item.machine && context.presence.isShownOnItsPage(item)) {
          sessions.agent(item.sessionId)?.markRead();
        }
      }
    }));
  }

  #mirror<T extends { id: string }>(source: Collection<T>): Map<string, T> {
    const mirror = new Map(source.list().map((it) => [it.id, it]));
    this.defer(source.changed.on((it) => (mirror.set(it.id, it), this.#update())));
    this.defer(source.removed.on((id) => (mirror.delete(id), this.#update())));
    return mirror;
  }

  #update(): void {
    const holding = new Map<string, number>();
    const own = attentionItems([...this.#sessions.values()], [...this.#worktrees.values()], (condition) => {
      const since = this.#firstSeen.get(condition) ?? Date.now();
      holding.set(condition, since);
      return since;
    }, this.#usage.state.limits);
    this.#saveFirstSeen(holding);
    const items = inQueueOrder([...own, ...this.#machines?.attention ?? []]);
    if (!isDeepStrictEqual(items, this.items)) this.changed.emit(this.items = items);
  }

  #saveFirstSeen(holding: Map<string, number>): void {
    const [before, table] = [this.#firstSeen, this.#firstSeenTable];
    this.#firstSeen = holding;
    Promise.all([
      ...before.keys().filter((condition) => !holding.has(condition)).map((condition) => table.delete(condition)),
      ...holding.entries().filter(([condition]) => !before.has(condition)).map((entry) => table.set(...entry)),
    ]).catch(this.#context.log.failure("attention.save"));
  }
}
