// Which topics open pages watch, so that the daemon follows only what somebody is shown.

import { Emitter } from "../protocol/emitter.ts";
import type { Topic } from "../protocol/live.ts";

export class Topics {
  /** A topic got its first watcher. */
  readonly opened: Emitter<Topic> = new Emitter();
  /** A topic lost its last watcher. */
  readonly closed: Emitter<Topic> = new Emitter();
  readonly #watchers = new Map<Topic, Set<() => void>>();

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

  publish(topic: Topic): void {
    for (const onChange of this.#watchers.get(topic) ?? []) onChange();
  }
}
