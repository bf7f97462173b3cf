// The moments in which Claude says that it is idle, but is about to start a turn. They must not look like an ending.

import type { RegistryEntry } from "./registry.ts";
import { statusEpochOf } from "./state.ts";

/** Claude is idle for about 20 ms between a background task's end and the turn that it starts. */
const BLIP_MS = 50;
/** A prompt that has not started a turn in this time is not going to. */
const TURN_START_MS = 3000;

export class Lull {
  #expected: { statusEpoch: string; until?: number } | undefined;

  /** A prompt was sent in this status epoch of idleness or, with none named, will be sent in the first. */
  expectTurn(statusEpoch = ""): void {
    this.#expected = { statusEpoch };
  }

  /** For how many more milliseconds idleness is not to be believed. */
  doubt(entry: RegistryEntry | undefined, isIdle: boolean, wasBusy: boolean): number {
    const [expected, now] = [this.#expected, Date.now()];
    if (expected && isIdle) {
      expected.statusEpoch ||= statusEpochOf(entry);
      expected.until ??= now + TURN_START_MS;
      if (expected.statusEpoch === statusEpochOf(entry) && expected.until > now) return expected.until - now;
    }
    if (isIdle || entry?.status) this.#expected = undefined;

    const age = now - (entry?.statusUpdatedAt ?? 0);
    return isIdle && wasBusy && age >= 0 && age < BLIP_MS ? BLIP_MS - age : 0;
  }
}
