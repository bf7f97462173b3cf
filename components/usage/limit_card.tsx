// The one card in Needs you for a usage limit, with the sessions that wait for it.

import { Gauge } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { agentName } from "../../protocol/agents.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { placeOf, titleOf } from "../../protocol/standing.ts";
import type { UsageLimit } from "../../protocol/usage.ts";
import { useApi, useLive } from "../client/live.ts";
import { Button } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { useSteady } from "../ui/use_steady.ts";
import { count } from "../ui/words.ts";
import { ResetTime } from "./reset_time.tsx";

export function LimitCard({ limit: { agent, resetsAt } }: { limit: UsageLimit }): VNode {
  const api = useApi();
  const live = useLive();
  const card = useRef<HTMLElement>(null);
  const steady = useSteady(card);
  const lift = useAction(() => api.usage.liftLimit(agent).catch(toastError));
  const waiting = live.sessions.value.filter((it) =>
    it.command === agent && it.limitWait && (it.status !== "exited" || it.cutShort)
  );
  return (
    <article
      ref={card}
      aria-label="Usage limit"
      class={`divide-y rounded-lg border bg-surface text-sm ${steady ? "" : "pointer-events-none"}`}
    >
      <div class="flex items-center gap-2.5 py-2 pr-2 pl-3">
        <Gauge size={16} class="mt-0.5 self-start text-danger" />
        <div class="min-w-0 flex-1">
          <h3 class="font-medium">
            {agentName(agent)} is at its limit until <ResetTime at={resetsAt} />
          </h3>
          <p class="text-muted">
            {live.usage.value.autoContinue
              ? "Prompts wait until then, and the work goes on by itself."
              : "Prompts wait until then. Stopped turns will wait for you."}
          </p>
        </div>
        <Button class="shrink-0" busy={lift.busy} onClick={() => lift.run()}>Try now</Button>
      </div>
      {waiting.map((session) => (
        <a
          key={session.id}
          href={`/sessions/${session.id}`}
          class="group flex min-h-9 items-center gap-2.5 px-3 py-1 touch:min-h-11"
        >
          <span class="flex min-w-0 flex-1 gap-x-2.5 max-sm:flex-col sm:items-baseline">
            <span class="truncate group-hover:underline">{titleOf(session)}</span>
            <span class="truncate text-xs text-muted">{placeOf(session, live)}</span>
          </span>
          <span class="shrink-0 text-xs text-muted">{whatWaits(session)}</span>
        </a>
      ))}
    </article>
  );
}

function whatWaits({ limitWait, queue }: SessionSummary): string {
  const prompts = queue.length > 0 && count(queue.length, "prompt");
  return [limitWait?.hasStoppedTurn && "Stopped turn", prompts].filter(Boolean).join(", ");
}
