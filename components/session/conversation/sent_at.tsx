// When a prompt was sent, by the reader's clock.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

export function SentAt({ at }: { at: number }): VNode {
  // The server may be in another time zone, so it leaves an empty line of the same height.
  const [text, setText] = useState("");
  useEffect(() => setText(formatTime(new Date(at))), [at]);
  return (
    <time
      dateTime={new Date(at).toISOString()}
      class="block h-4 text-right text-xs whitespace-nowrap text-muted select-none"
    >
      {text}
    </time>
  );
}

function formatTime(date: Date): string {
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}
