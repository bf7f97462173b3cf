// The one queue of everything that waits for the user, across repositories.

import { CircleCheck, Eye } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { standingOf } from "../../protocol/standing.ts";
import type { WorkSummary } from "../../protocol/work_summary.ts";
import { useLive } from "../client/live.ts";
import { MachineScope } from "../machines/machine_scope.tsx";
import { navigate } from "../shell/navigate.ts";
import { Badge } from "../ui/badge.tsx";
import { Section } from "../ui/layout.tsx";
import { useKeys } from "../ui/use_keys.ts";
import { useSettled } from "../ui/use_steady.ts";
import { count } from "../ui/words.ts";
import { LimitCard } from "../usage/limit_card.tsx";
import { CardHeader } from "./card_header.tsx";
import { CutShort } from "./cut_short.tsx";
import { DialogCard } from "./dialogs/dialog_card.tsx";
import { CardLanding, type ShownWork } from "./finished/card_landing.tsx";
import { FinishedCard } from "./finished/finished_card.tsx";
import { LandAll } from "./land_all.tsx";
import { ReportCard } from "./report_card.tsx";
import { TaskCard } from "./task_card.tsx";
import { listedToReview } from "./to_review.tsx";

/** `summaries` are by worktree, as far as the server had them. */
export function NeedsYou({ summaries }: { summaries: Record<string, WorkSummary> }): VNode {
  const live = useLive();
  const waiting = live.waiting();
  const cutShort = live.sessionsInQueue().filter((session) => session.cutShort);
  const queue = live.sessionsInQueue().filter((session) => !session.cutShort);
  const tasks = live.attention.value.filter(({ sessionId }) => sessionId === null);

  const [chosenId, choose] = useState<string>();
  const chosen = queue.find(({ id }) => id === chosenId);
  const selected = chosen ?? queue[0];
  // When the selected card goes, a key that was meant for it must not answer the one that inherits the selection.
  const hasKeys = useSettled(selected?.id) || chosen !== undefined;
  const move = (step: number) => (): void =>
    choose(queue[queue.findIndex((item) => item === selected) + step]?.id ?? selected?.id);
  useKeys({ j: move(1), k: move(-1), o: selected && (() => navigate(`/sessions/${selected.id}`)) });
  useEffect(() => document.getElementById(`queue-${chosenId}`)?.scrollIntoView({ block: "nearest" }), [chosenId]);

  const [landing, setLanding] = useState<ShownWork>();
  const isFinished = (session: SessionSummary): boolean => standingOf(session) === "finished";
  const goOnFrom = ({ id }: SessionSummary) => (): void => {
    const next = live.sessionsInQueue().find((it) => it.id !== id && isFinished(it));
    choose(next?.id);
    document.getElementById(next ? `queue-${next.id}` : "needs-you")?.scrollIntoView({ block: "start" });
  };

  return (
    <Section
      id="needs-you"
      title={<>Needs you {waiting > 0 && <Badge tone="attention">{waiting}</Badge>}</>}
      actions={<LandAll />}
    >
      {queue.map((session) => (
        <div
          key={session.dialog?.id ?? session.id}
          id={`queue-${session.id}`}
          aria-current={session === selected}
          class="scroll-m-2 rounded-lg ring-ink/25 aria-[current=true]:ring-2 touch:ring-0!"
        >
          <MachineScope machine={session.machine}>
            {session.dialog
              ? (
                <DialogCard sessionId={session.id} dialog={session.dialog} hasKeys={hasKeys && session === selected}>
                  <CardHeader session={session} class="rounded-t-[7px] bg-attention-soft" />
                </DialogCard>
              )
              : isFinished(session)
              ? (
                <FinishedCard
                  session={session}
                  hasKeys={hasKeys && session === selected}
                  initial={summaries[session.worktreeId ?? ""]}
                  onLand={(work) => setLanding({ session, work })}
                  onReplied={goOnFrom(session)}
                />
              )
              : <ReportCard session={session} hasKeys={hasKeys && session === selected} />}
          </MachineScope>
        </div>
      ))}
      {tasks.map((item) => (
        <MachineScope key={item.id} machine={item.machine}>
          {item.limit ? <LimitCard limit={item.limit} /> : <TaskCard item={item} />}
        </MachineScope>
      ))}
      {cutShort.length > 0 && <CutShort sessions={cutShort} />}
      {waiting === 0 && <EmptyQueue />}
      {landing && (
        <CardLanding
          {...landing}
          onJoined={goOnFrom(landing.session)}
          onClose={() => setLanding(undefined)}
        />
      )}
    </Section>
  );
}

/** With an empty queue. It says that nothing needs the user only when no work waits for them either. */
function EmptyQueue(): VNode {
  const live = useLive();
  const working = live.sessions.value.filter((it) => ["working", "retrying"].includes(standingOf(it))).length;
  const { awake, snoozed } = listedToReview(live);
  const landing = live.worktrees.value.filter((it) => it.landing).length;
  const Icon = awake.length > 0 ? Eye : CircleCheck;
  const sentences = [
    awake.length > 0 ? `${count(awake.length, "task waits", "tasks wait")} for your review.` : "Nothing needs you.",
    landing > 0 && `${count(landing, "task is", "tasks are")} landing.`,
    snoozed.length > 0 && `${count(snoozed.length, "snoozed task has", "snoozed tasks have")} not landed.`,
    working > 0 && `${count(working, "session is", "sessions are")} working.`,
    awake.length + snoozed.length + working + landing === 0 && "Start a task.",
  ];
  return (
    <p class="flex items-center gap-2 rounded-lg border border-dashed px-3 py-3 text-sm text-muted">
      <Icon size={16} />
      {sentences.filter(Boolean).join(" ")}
    </p>
  );
}
