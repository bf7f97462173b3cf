// Gets one message to one subscription, trying again while that may help, and writes down how it went.

import { setTimeout as delay } from "node:timers/promises";
import type { PushLogEntry, PushMessage } from "../../../protocol/push.ts";
import { newId } from "../../platform/ids.ts";
import type { PushLog } from "./push_log.ts";
import type { Sender } from "./sender.ts";
import type { Subscription, Subscriptions } from "./subscriptions.ts";

/** The waits between tries. Together they outlast a router's restart. */
const BACKOFF_MS = [1000, 2000, 4000, 15_000, 60_000, 240_000, 600_000];
/** The most that a service's `Retry-After` is obeyed for. */
const LONGEST_WAIT_MS = 3600_000;

export interface Delivery {
  to: Subscription;
  message: PushMessage;
  /** What the log calls it. */
  title: string;
  /** Asked before each further try. Without it there is only one. */
  isStillNews?(): boolean;
}

interface Dependencies {
  sender: Sender;
  subscriptions: Subscriptions;
  pushLog: PushLog;
}

export class PushRetrier implements Disposable {
  readonly #deps: Dependencies;
  readonly #stopped = new AbortController();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Resolves with its last entry in the log, or with nothing if the daemon stops first. */
  async deliver(delivery: Delivery): Promise<PushLogEntry | undefined> {
    try {
      return await this.#deliver(delivery, this.#stopped.signal);
    } catch (error) {
      if (!this.#stopped.signal.aborted) throw error;
    }
  }

  [Symbol.dispose](): void {
    this.#stopped.abort();
  }

  async #deliver({ to, message, title, isStillNews }: Delivery, signal: AbortSignal): Promise<PushLogEntry> {
    const { sender, subscriptions, pushLog } = this.#deps;
    const entry = { id: newId(), at: Date.now(), title, device: to.device.name };
    const note = (result: PushLogEntry["result"], reason: string | null = null): PushLogEntry =>
      pushLog.write({ ...entry, result, reason });

    for (let tries = 0;; tries++) {
      const answer = await sender.send(to, message, signal);
      signal.throwIfAborted();
      if (answer.verdict === "sent") return note("sent");
      if (answer.verdict === "gone") {
        await subscriptions.remove([to]);
        return note("refused", `${answer.reason}. The subscription has ended: turn notifications on again there`);
      }
      const backoff = BACKOFF_MS[tries];
      if (answer.verdict !== "later" || !isStillNews || !backoff) return note("refused", answer.reason);

      note("retrying", answer.reason);
      await delay(Math.min(Math.max(backoff, answer.afterMs), LONGEST_WAIT_MS), undefined, { signal });
      if (!subscriptions.has(to)) return note("held", "The device stopped taking notifications before the next try");
      if (!isStillNews()) return note("held", "It was dealt with before the next try");
    }
  }
}
