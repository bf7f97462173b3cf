// Which topics open pages watch, so that the daemon follows only what somebody is shown.

import { Emitter } from "../protocol/emitter.ts";
import type { Topic } from "../protocol/live.ts";

/** How far a client's `watch` may lag behind the request by which it fetched the topic, on another connection. */
const RECENT_MS = 5000;

export class Topics {
  /** A topic got its first watcher. */
  readonly opened: Emitter<Topic> = new Emitter();
  /** A topic lost its last watcher. */
  readonly closed: Emitter<Topic> = new Emitter();
  readonly #watchers = new Map<Topic, Set<() => void>>();
  /** Oldest first. */
  readonly #publishedAt = new Map<Topic, number>();

  /** Returns the function that stops watching. */
  watch(topic: Topic, onChange: () => void): () => void {
    const watchers = this.#watchers.get(topic) ?? new Set();
    this.#watchers.set(topic, watchers.add(onChange));
    if (watchers.size === 1) this.opened.emit(topic);
    return () => {
      if (!watchers.delete(onChange) || watchers.size > 0) return;
      this.#watchers.delete(topic);
      this.closed.emit(topic);
    };
  }

  isWatched(topic: Topic): boolean {
    return this.#watchers.has(topic);
  }

  /** Whether a client that begins to watch now may have fetched it just before a change. */
  changedRecently(topic: Topic): boolean {
    return performance.now() - (this.#publishedAt.get(topic) ?? -Infinity) < RECENT_MS;
  }

  publish(topic: Topic): void {
    this.#publishedAt.delete(topic);
    for (const earlier of this.#publishedAt.keys()) {
      if (this.changedRecently(earlier)) break;
      this.#publishedAt.delete(earlier);
    }
    this.#publishedAt.set(topic, performance.now());
    for (const onChange of this.#watchers.get(topic) ?? []) onChange();
  }
}
