// What the user is looking at, across all their devices.

import { Emitter } from "../protocol/emitter.ts";
import type { Attention } from "../protocol/live.ts";

export class Presence {
  readonly changed: Emitter = new Emitter();
  readonly #clients = new Map<object, Attention>();

  report(client: object, attention: Attention): void {
    this.#clients.set(client, attention);
    this.changed.emit();
  }

  leave(client: object): void {
    if (this.#clients.delete(client)) this.changed.emit();
  }

  seesSession(sessionId: string): boolean {
    return this.#clients.values().some(({ sessionIds }) => sessionIds.includes(sessionId));
  }

  seesQueue(): boolean {
    return this.#clients.values().some(({ queue }) => queue);
  }
}
