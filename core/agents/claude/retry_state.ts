// Whether Claude is retrying a request, which only its screen tells.

import type { Retrying } from "../../../protocol/sessions.ts";
import type { Grid } from "./screen/layout.ts";
import { readRetry } from "./screen/trouble.ts";

/** The line about a retry leaves the screen while the next attempt is made. */
const LINGERS_MS = 2500;

export class RetryState {
  current: Retrying | undefined;
  #seenAt = 0;

  /** Returns true if the retry is only remembered, so that the screen needs another look. */
  read(screen: Grid | undefined): boolean {
    const shown = screen && readRetry(screen);
    if (shown) [this.current, this.#seenAt] = [shown, Date.now()];
    else if (Date.now() - this.#seenAt > LINGERS_MS) this.current = undefined;
    return !shown && this.current !== undefined;
  }
}
