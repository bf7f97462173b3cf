// The way on from a task that the user has dealt with, by landing it or by setting its agent to work again.

import { ArrowRight } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { worktreePlace } from "../../protocol/standing.ts";
import { hasLandableWork, tasksToReview } from "../../protocol/to_review.ts";
import { useLive } from "../client/live.ts";
import { useSteady } from "../ui/use_steady.ts";

export function NextTask({ after }: { after: string }): VNode | null {
  const live = useLive();
  const tasks = tasksToReview(live.worktrees.value, live.sessions.value).filter((it) => !it.snoozed);
  if (tasks.some((it) => it.id === after && hasLandableWork(it))) return null;
  const others = tasks.filter(({ id }) => id !== after);
  const finished = live.attention.value.flatMap(({ kind, worktreeId }) =>
    others.filter(({ id }) => kind === "finished" && id === worktreeId)
  );
  const next = finished[0] ?? others[0];
  return next ? <NextLink key={next.id} id={next.id} place={worktreePlace(next, live)} /> : null;
}

function NextLink({ id, place }: { id: string; place: string }): VNode {
  const link = useRef<HTMLAnchorElement>(null);
  const steady = useSteady(link);
  return (
    <a
      ref={link}
      href={`/worktrees/${id}`}
      class={`mt-auto flex min-h-9 shrink-0 items-center justify-end gap-2 border-t bg-accent-soft px-3 text-sm text-accent -outline-offset-2 hover:underline touch:min-h-11 ${
        steady ? "" : "pointer-events-none"
      }`}
    >
      <span class="shrink-0 font-medium">Next to review</span> <span class="truncate">{place}</span>
      <ArrowRight size={16} />
    </a>
  );
}
