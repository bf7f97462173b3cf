// How long ago, in as few letters as will do.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const UNITS = [["y", 365 * 24 * 60], ["d", 24 * 60], ["h", 60], ["m", 1]] as const;

function formatAge(ms: number): string {
  const minutes = ms / 60_000;
  const unit = UNITS.find(([, size]) => minutes >= size);
  return unit ? `${Math.floor(minutes / unit[1])}${unit[0]} ago` : "just now";
}

export function Age({ at }: { at: number }): VNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  const date = new Date(at).toISOString();
  return <time dateTime={date} class="shrink-0 text-xs whitespace-nowrap text-muted">{formatAge(now - at)}</time>;
}
