// What became of the sessions that are no longer listed, so that an old link or notification still leads somewhere.

import type { Context } from "../context.ts";
import type { Table } from "../platform/store/table.ts";

/** Months of sessions, in about 100 kB. */
const MAX_REMEMBERED = 1000;

export interface FormerSession {
  conversationId: string | null;
  /** The session that took its place. */
  successorId?: string;
  at: number;
}

export class FormerSessions {
  readonly #table: Table<FormerSession>;
  readonly #logFailure: (error: unknown) => void;

  constructor({ store, log }: Context) {
    this.#table = store.table("session.former");
    this.#logFailure = log.failure("session.remember");
  }

  find(id: string): FormerSession | undefined {
    return this.#table.get(id);
  }

  remember(id: string, facts: Partial<FormerSession>): void {
    const saved = this.#table.set(id, { conversationId: null, ...this.find(id), ...facts, at: Date.now() });
    const oldest = this.#table.entries().sort(([, a], [, b]) => b.at - a.at).slice(MAX_REMEMBERED);
    Promise.all([saved, ...oldest.map(([old]) => this.#table.delete(old))]).catch(this.#logFailure);
  }
}
