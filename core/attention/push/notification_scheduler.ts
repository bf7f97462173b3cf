// Decides when a session's news is told: once, after a moment, and not while the user is looking at it.

import { Emitter } from "../../../protocol/emitter.ts";
import { type News, newsOf } from "../../../protocol/push.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import type { Context } from "../../context.ts";
import type { SessionService } from "../../sessions/session_service.ts";
import type { Table } from "../../platform/store/table.ts";

/** Time for someone at the terminal to answer, and for one page to give way to the next. */
const MOMENT_MS = 2000;
/** A dialog can be covered by another and come back, so more than a session's last key is kept. */
const REMEMBERED_KEYS = 20;

export interface Story {
  session: SessionSummary;
  news: News;
}

interface Pending extends Story {
  /** Runs while nobody is looking. */
  timer?: ReturnType<typeof setTimeout>;
  wasSeen?: boolean;
}

export class NotificationScheduler extends DisposableStack {
  readonly due: Emitter<Story> = new Emitter();
  readonly held: Emitter<Story & { reason: string }> = new Emitter();
  readonly #context: Context;
  /** The keys of each session's news that is done with. On disk, so that a restart repeats nothing. */
  readonly #settled: Table<string[]>;
  readonly #pending = new Map<string, Pending>();

  constructor(context: Context) {
    super();
    this.#context = context;
    this.#settled = context.store.table("push_settled");
    this.defer(() => this.#pending.forEach(({ timer }) => clearTimeout(timer)));
  }

  follow(source: Pick<SessionService, "list" | "changed" | "removed">): void {
    const sessions = source.list();
    for (const [id] of this.#settled.entries()) if (!sessions.some((session) => session.id === id)) this.#forget(id);
    for (const session of sessions) this.#consider(session);
    this.defer(source.changed.on((session) => this.#consider(session)));
    this.defer(source.removed.on((id) => this.#forget(id)));
    this.defer(this.#context.presence.changed.on(() => this.#pending.forEach((pending) => this.#weigh(pending))));
  }

  #consider(session: SessionSummary): void {
    const news = newsOf(session);
    const before = this.#pending.get(session.id);
    if (before && before.news.key !== news?.key) {
      this.#withdraw(session.id);
      const reason = before.news.kind === "waiting" ? "It was answered within a moment" : "Claude went on at once";
      if (!before.wasSeen) this.held.emit({ ...before, reason });
    }
    if (!news || this.#settled.get(session.id)?.includes(news.key)) return;
    const pending = Object.assign(this.#pending.get(session.id) ?? {}, { session, news });
    this.#pending.set(session.id, pending);
    this.#weigh(pending);
  }

  #weigh(pending: Pending): void {
    const { presence } = this.#context;
    const { session, news } = pending;
    const isOnPage = presence.seesSession(session.id);
    const isOver = news.read || (news.kind === "died" && isOnPage);
    if (!isOver && !isOnPage && !presence.seesQueue()) {
      pending.timer ??= setTimeout(() => this.#settle(pending).then(() => this.due.emit(pending)), MOMENT_MS);
      return;
    }
    clearTimeout(pending.timer);
    pending.timer = undefined;
    if (!pending.wasSeen) this.held.emit({ ...pending, reason: "You were looking at it" });
    pending.wasSeen = true;
    if (isOver) this.#settle(pending);
  }

  /** A full disk may cost a repeated notification, but never a missed one. */
  #settle({ session, news }: Story): Promise<void> {
    this.#withdraw(session.id);
    const keys = [...this.#settled.get(session.id) ?? [], news.key].slice(-REMEMBERED_KEYS);
    return this.#settled.set(session.id, keys).catch(this.#context.log.failure("push.settle"));
  }

  #withdraw(sessionId: string): void {
    clearTimeout(this.#pending.get(sessionId)?.timer);
    this.#pending.delete(sessionId);
  }

  #forget(sessionId: string): void {
    this.#withdraw(sessionId);
    if (this.#settled.get(sessionId)) this.#settled.delete(sessionId).catch(this.#context.log.failure("push.forget"));
  }
}
