// The landing queue on the dashboard: the tasks that are on their way without the user.

import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { QueuedLanding } from "../../protocol/landings.ts";
import { worktreePlace } from "../../protocol/standing.ts";
import { useLive } from "../client/live.ts";
import { Badge } from "../ui/badge.tsx";
import { IconButton } from "../ui/button.tsx";
import { Card, Section } from "../ui/layout.tsx";
import { toastError } from "../ui/toast.tsx";
import { useSteady } from "../ui/use_steady.ts";
import { LandingBadge } from "../worktree/landing/landing_badge.tsx";

export function LandingSection(): VNode | null {
  const landings = useLive().worktrees.value.flatMap(({ landing }) => landing && !landing.needsUser ? [landing] : [])
    .sort((a, b) => a.joinedAt - b.joinedAt);
  if (landings.length === 0) return null;
  return (
    <Section
      id="landing"
      title={
        <>
          Landing <Badge>{landings.length}</Badge>
        </>
      }
    >
      <Card>{landings.map((landing) => <LandingRow key={landing.id} landing={landing} />)}</Card>
    </Section>
  );
}

function LandingRow({ landing }: { landing: QueuedLanding }): VNode {
  const live = useLive();
  const row = useRef<HTMLDivElement>(null);
  const steady = useSteady(row);
  const worktree = live.worktree(landing.worktreeId)!;
  const place = worktreePlace(worktree, live);
  return (
    <div ref={row} class={`flex items-center gap-1 p-1.5 ${steady ? "" : "pointer-events-none"}`}>
      <a
        href={`/worktrees/${landing.worktreeId}`}
        class="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-0.5 rounded-md px-1.5 py-1 -outline-offset-2 hover:bg-sunken"
      >
        <span class="min-w-0 flex-1 truncate text-sm font-medium">{place}</span>
        <LandingBadge landing={landing} />
        {landing.reason && <span class="line-clamp-2 w-full text-xs text-muted wrap-anywhere">{landing.reason}</span>}
      </a>
      <IconButton
        icon={X}
        disabled={live.isOffline(worktree.machine)}
        label={`Cancel the landing of ${place}`}
        onClick={() => live.api.landings.cancel(landing).catch(toastError)}
      />
    </div>
  );
}
