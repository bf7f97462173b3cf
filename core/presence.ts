// What the user has before their eyes, across all their devices, as far as their pages have confirmed it.

import type { AttentionItem } from "../protocol/attention.ts";
import { Emitter } from "../protocol/emitter.ts";
import type { Attention } from "../protocol/live.ts";

export class Presence {
  readonly changed: Emitter = new Emitter();
  readonly #clients = new Map<object, Required<Attention>>();

  report(client: object, attention: Required<Attention>): void {
    this.#clients.set(client, attention);
    this.changed.emit();
  }

  leave(client: object): void {
    if (this.#clients.delete(client)) this.changed.emit();
  }

  get isAnyoneLooking(): boolean {
    return this.#clients.values().some(({ queue, sessionIds }) => queue || sessionIds.length > 0);
  }

  /** What all of them show, taken together. */
  get combined(): Required<Attention> {
    const all = [...this.#clients.values()];
    const union = (field: "sessionIds" | "seen"): string[] => [...new Set(all.flatMap((it) => it[field]))];
    return { sessionIds: union("sessionIds"), seen: union("seen"), queue: this.isQueueShown };
  }

  get isQueueShown(): boolean {
    return this.#clients.values().some(({ queue }) => queue);
  }

  /** On its session's own page. A page whose link has silently died confirms nothing new. */
  isShownOnItsPage({ id, sessionId }: AttentionItem): boolean {
    return this.#clients.values().some(({ seen, sessionIds }) =>
      seen.includes(id) && sessionIds.includes(sessionId ?? "")
    );
  }

  isShownInQueue({ id }: AttentionItem): boolean {
    return this.#clients.values().some(({ seen, queue }) => queue && seen.includes(id));
  }
}
