// Whose card this is, how its session stands, and for how long. It links to the session.

import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { placeOf, since, titleOf } from "../../protocol/standing.ts";
import { useLive } from "../client/live.ts";
import { StandingMark } from "../session/standing_mark.tsx";
import { Age } from "../ui/age.tsx";

export function CardHeader({ session, class: extra }: { session: SessionSummary; class: string }): VNode {
  const live = useLive();
  const item = live.attention.value.find(({ sessionId }) => sessionId === session.id);
  return (
    <a
      href={`/sessions/${session.id}`}
      class={`group flex min-h-9 items-center gap-2.5 px-3 py-1 text-sm touch:min-h-11 ${extra}`}
    >
      <span class="flex min-w-0 flex-1 gap-x-2.5 max-sm:flex-col sm:items-baseline">
        <span class="truncate font-medium group-hover:underline sm:max-w-3/5 sm:shrink-0">{titleOf(session)}</span>
        <span class="truncate text-xs text-muted">{placeOf(session, live)}</span>
      </span>
      <span class="flex items-end gap-x-2.5 max-sm:flex-col sm:items-center">
        <StandingMark session={session} />
        <Age at={item?.since ?? since(session)} />
      </span>
    </a>
  );
}
