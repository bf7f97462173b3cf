// Decides when an item of the queue is pushed: once, after a moment, and not while a page shows it to the user.

import type { AttentionItem } from "../../../protocol/attention.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import type { Context } from "../../context.ts";
import type { Table } from "../../platform/store/table.ts";
import type { AttentionService } from "../attention_service.ts";

/** Time for someone at the terminal to answer, for a page to confirm, and for one page to give way to the next. */
const MOMENT_MS = 2000;
/** A dialog can be covered by another and come back, so more than a session's last item is remembered. */
const REMEMBERED_ITEMS = 20;
/** What the item of a usage limit is about, since it has neither a session nor a worktree. */
const USAGE_SUBJECT = "usage";

interface Pending {
  item: AttentionItem;
  /** Runs while nobody is looking. */
  timer?: ReturnType<typeof setTimeout>;
  wasSeen?: boolean;
}

export class NotificationScheduler extends DisposableStack {
  readonly due: Emitter<AttentionItem> = new Emitter();
  /** A page shows it. It is still pushed if the user leaves it as it is. */
  readonly seen: Emitter<AttentionItem> = new Emitter();
  /** It left the queue before it was due or seen. */
  readonly withdrawn: Emitter<AttentionItem> = new Emitter();
  readonly #context: Context;
  readonly #isHeld: (item: AttentionItem) => boolean;
  /** By session or worktree, the ids of the items that are done with. On disk, so that a restart repeats nothing. */
  readonly #settled: Table<string[]>;
  readonly #pending = new Map<string, Pending>();

  /** An item that `isHeld` is not pushed until that ends, and `reconsider` is called. */
  constructor(context: Context, isHeld: (item: AttentionItem) => boolean = () => false) {
    super();
    this.#isHeld = isHeld;
    this.#context = context;
    this.#settled = context.store.table("push_settled");
    this.defer(() => this.#pending.forEach(({ timer }) => clearTimeout(timer)));
  }

  follow(attention: Pick<AttentionService, "items" | "changed">): void {
    this.#reconcile(attention.items);
    this.defer(attention.changed.on((items) => this.#reconcile(items)));
    this.defer(this.#context.presence.changed.on(() => this.reconsider()));
  }

  reconsider(): void {
    this.#pending.forEach((pending) => this.#schedule(pending));
  }

  /** Drops what it remembers of the sessions and worktrees that `isGone` picks. */
  forget(isGone: (id: string) => boolean): void {
    for (const [id] of this.#settled.entries()) {
      if (id !== USAGE_SUBJECT && isGone(id)) this.#settled.delete(id).catch(this.#context.log.failure("push.forget"));
    }
  }

  #reconcile(items: AttentionItem[]): void {
    for (const { item, wasSeen } of this.#pending.values()) {
      if (items.some(({ id }) => id === item.id)) continue;
      this.#drop(item);
      if (!wasSeen) this.withdrawn.emit(item);
    }
    for (const item of items) {
      if (this.#settled.get(subjectIdOf(item))?.includes(item.id)) continue;
      const pending = Object.assign(this.#pending.get(item.id) ?? {}, { item });
      this.#pending.set(item.id, pending);
      this.#schedule(pending);
    }
  }

  #schedule(pending: Pending): void {
    const { presence } = this.#context;
    const { item } = pending;
    const isOnItsPage = presence.isShownOnItsPage(item);
    const isShown = isOnItsPage || presence.isShownInQueue(item);
    if (!isShown && !this.#isHeld(item)) {
      pending.timer ??= setTimeout(() => this.#settle(item).then(() => this.due.emit(pending.item)), MOMENT_MS);
      return;
    }
    clearTimeout(pending.timer);
    pending.timer = undefined;
    if (!isShown) return;
    if (!pending.wasSeen) this.seen.emit(item);
    pending.wasSeen = true;
    if (item.kind === "died" && isOnItsPage) this.#settle(item);
  }

  /** A full disk may cost a repeated notification, but never a missed one. */
  #settle(item: AttentionItem): Promise<void> {
    this.#drop(item);
    const ids = [...this.#settled.get(subjectIdOf(item)) ?? [], item.id].slice(-REMEMBERED_ITEMS);
    return this.#settled.set(subjectIdOf(item), ids).catch(this.#context.log.failure("push.settle"));
  }

  #drop({ id }: AttentionItem): void {
    clearTimeout(this.#pending.get(id)?.timer);
    this.#pending.delete(id);
  }
}

export function subjectIdOf({ sessionId, worktreeId }: AttentionItem): string {
  return sessionId ?? worktreeId ?? USAGE_SUBJECT;
}
