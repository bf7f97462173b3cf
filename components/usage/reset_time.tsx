// When a window or a limit resets, by the reader's clock.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { resetTime } from "../../protocol/usage.ts";

export function ResetTime({ at }: { at: number }): VNode {
  // The server may be in another time zone, and "today" ends while a page is open.
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setTicks(ticks + 1), ticks === 0 ? 0 : 60_000);
    return () => clearTimeout(timer);
  }, [ticks]);
  return <time key={ticks} dateTime={new Date(at).toISOString()} class="whitespace-nowrap">{resetTime(at)}</time>;
}
