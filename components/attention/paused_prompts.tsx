// Says that a session holds prompts back, which its card would otherwise hide.

import { CirclePause } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { count } from "../ui/words.ts";

export function PausedPrompts({ session }: { session: SessionSummary }): VNode | null {
  const paused = session.queue.filter(({ pausedBy }) => pausedBy).length;
  if (paused === 0) return null;
  return (
    <p class="flex items-center gap-1.5 text-xs font-medium text-attention">
      <CirclePause size={14} /> {count(paused, "queued prompt is", "queued prompts are")} paused
    </p>
  );
}
