// Tells the daemon what the user is looking at, which marks turns as read and holds back notifications.

import { useEffect } from "preact/hooks";
import type { Attention } from "../../protocol/live.ts";
import { useLive } from "./live.ts";

const NOTHING: Attention = { sessionIds: [], queue: false };
/** A page left open on a desk that nobody sits at is not being looked at. */
const AWAY_AFTER_MS = 2 * 60_000;
const SIGNS_OF_LIFE = ["pointermove", "pointerdown", "keydown", "wheel", "visibilitychange"];

/** A page uses it once. */
export function useAttention(attention: Attention): void {
  const live = useLive();
  useEffect(() => {
    let reported: Attention | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const report = (next: Attention): void => {
      if (next !== reported) live.client.attend(reported = next);
    };
    const onLife = (): void => {
      report(document.hidden ? NOTHING : attention);
      clearTimeout(timer);
      timer = setTimeout(() => report(NOTHING), AWAY_AFTER_MS);
    };

    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const event of SIGNS_OF_LIFE) document.addEventListener(event, onLife, options);
    onLife();
    return () => {
      listening.abort();
      clearTimeout(timer);
      report(NOTHING);
    };
  }, [JSON.stringify(attention)]);
}
