// The tasks whose work has not landed, once their cards have left Needs you.

import { AlarmClock, AlarmClockOff, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { worktreePlace } from "../../protocol/standing.ts";
import { tasksToReview } from "../../protocol/to_review.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { type Live, useApi, useLive } from "../client/live.ts";
import { MachineScope } from "../machines/machine_scope.tsx";
import { Badge } from "../ui/badge.tsx";
import { IconButton } from "../ui/button.tsx";
import { Card, Section } from "../ui/layout.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { useSteady } from "../ui/use_steady.ts";
import { WorktreeFacts } from "./worktree_facts.tsx";

/** A task that has a card in Needs you is not listed a second time. */
export function listedToReview(live: Live): { awake: Worktree[]; snoozed: Worktree[] } {
  const inQueue = new Set(live.attention.value.map(({ worktreeId }) => worktreeId));
  const tasks = tasksToReview(live.worktrees.value, live.sessions.value).filter(({ id }) => !inQueue.has(id));
  return { awake: tasks.filter((it) => !it.snoozed), snoozed: tasks.filter((it) => it.snoozed) };
}

export function ToReview(): VNode | null {
  const { awake, snoozed } = listedToReview(useLive());
  if (awake.length + snoozed.length === 0) return null;
  return (
    <Section id="to-review" title={<>To review {awake.length > 0 && <Badge>{awake.length}</Badge>}</>}>
      {awake.length > 0 && <Card>{awake.map((worktree) => <TaskRow key={worktree.id} worktree={worktree} />)}</Card>}
      {snoozed.length > 0 && (
        <details class="group">
          <summary class="flex min-h-8 list-none items-center gap-1.5 text-sm text-muted touch:min-h-11 [&::-webkit-details-marker]:hidden">
            <ChevronRight size={14} class="transition-transform group-open:rotate-90" />
            {snoozed.length} snoozed
          </summary>
          <Card>{snoozed.map((worktree) => <TaskRow key={worktree.id} worktree={worktree} />)}</Card>
        </details>
      )}
    </Section>
  );
}

function TaskRow({ worktree }: { worktree: Worktree }): VNode {
  const api = useApi();
  const live = useLive();
  const row = useRef<HTMLDivElement>(null);
  const steady = useSteady(row);
  const { id, snoozed } = worktree;
  const place = worktreePlace(worktree, live);
  const title = live.sessions.value.findLast((it) => it.worktreeId === id && it.title)?.title;
  const unsnooze = (): Promise<unknown> => api.worktrees.unsnooze(id).catch(toastError);
  const snooze = (): Promise<void> =>
    api.worktrees.snooze(id).then(
      () => toast("Snoozed until it changes", { label: "Undo", run: unsnooze }),
      toastError,
    );

  return (
    <div ref={row} class={`flex items-center gap-1 p-1.5 ${steady ? "" : "pointer-events-none"}`}>
      <a
        href={`/worktrees/${id}`}
        class="flex min-w-0 flex-1 flex-col gap-0.5 rounded-md px-1.5 py-1 -outline-offset-2 hover:bg-sunken"
      >
        <span class="truncate text-sm font-medium">{title ?? place}</span>
        <span class="flex flex-wrap items-center gap-x-2.5 gap-y-0.5">
          {title && <span class="truncate text-xs text-muted">{place}</span>}
          <WorktreeFacts worktree={worktree} />
        </span>
      </a>
      <MachineScope machine={worktree.machine}>
        {snoozed
          ? <IconButton icon={AlarmClockOff} label={`Unsnooze ${place}`} onClick={unsnooze} />
          : <IconButton icon={AlarmClock} label={`Snooze ${place}`} onClick={snooze} />}
      </MachineScope>
    </div>
  );
}
