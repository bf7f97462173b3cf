// Slows down guessing at the door. It is global, since behind a proxy everyone has the same address.

import { Refusal } from "../platform/refusal.ts";

/** Room for honest typing errors. */
const FREE_FAILURES = 5;
const FIRST_WAIT_MS = 1000;
/** Also the longest that a stranger's one guess keeps the user from signing in a new device. */
const LONGEST_WAIT_MS = 5 * 60_000;
const FORGET_AFTER_MS = 60 * 60_000;

export class TooManyAttempts extends Refusal {
  constructor(readonly retryAfterSeconds: number) {
    super("rate_limited", `Too many failed attempts. Try again in ${retryAfterSeconds} s`);
  }
}

export class Limiter {
  #failures = 0;
  #lastFailureAt = 0;

  /** Runs `check` unless it is too soon. It is synchronous, so that parallel guesses cannot slip past the count. */
  attempt(check: () => boolean, now: number = Date.now()): boolean {
    if (now - this.#lastFailureAt > FORGET_AFTER_MS) this.reset();
    if (this.#failures >= FREE_FAILURES) {
      const wait = Math.min(FIRST_WAIT_MS * 2 ** (this.#failures - FREE_FAILURES), LONGEST_WAIT_MS);
      const left = this.#lastFailureAt + wait - now;
      if (left > 0) throw new TooManyAttempts(Math.ceil(left / 1000));
    }
    if (check()) {
      this.reset();
      return true;
    }
    this.#failures++;
    this.#lastFailureAt = now;
    return false;
  }

  reset(): void {
    this.#failures = 0;
  }
}
