// The answers to recent requests, by key, so that a request that comes again acts only once.

import type { Log } from "./log.ts";
import type { Store } from "./store/store.ts";
import type { Table } from "./store/table.ts";

/** Longer than a phone stays in a tunnel, or a script keeps trying. */
const KEEP_MS = 24 * 3600_000;
/** An answer is rarely over 1 kB. */
const MAX_REMEMBERED = 2000;

export interface RecordedAnswer {
  status: number;
  body: string;
}

type Stored = RecordedAnswer & { at: number };

export class RequestLog {
  /** Oldest first. An answer that is still being worked out is here too. */
  readonly #answers = new Map<string, { at: number; answer: Promise<RecordedAnswer> }>();
  readonly #table: Table<Stored>;
  readonly #logFailure: (error: unknown) => void;

  constructor({ store, log }: { store: Store; log: Log }) {
    this.#table = store.table("requests");
    this.#logFailure = log.failure("request.remember");
    for (const [key, { at, ...answer }] of this.#table.entries().sort(([, a], [, b]) => a.at - b.at)) {
      this.#answers.set(key, { at, answer: Promise.resolve(answer) });
    }
  }

  /** Runs `act` unless the key has been seen. A `durable` answer outlives the daemon. */
  once(key: string, act: () => Promise<RecordedAnswer>, { durable }: { durable: boolean }): Promise<RecordedAnswer> {
    this.#dropOld();
    const known = this.#answers.get(key);
    if (known) return known.answer;
    const at = Date.now();
    const answer = act().then(async (answer) => {
      if (durable) await this.#table.set(key, { ...answer, at }).catch(this.#logFailure);
      return answer;
    });
    this.#answers.set(key, { at, answer });
    return answer;
  }

  #dropOld(): void {
    for (const [key, { at }] of this.#answers) {
      if (this.#answers.size <= MAX_REMEMBERED && Date.now() - at < KEEP_MS) return;
      this.#answers.delete(key);
      if (this.#table.get(key)) this.#table.delete(key).catch(this.#logFailure);
    }
  }
}
