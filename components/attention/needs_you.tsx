// The one queue of everything that waits for the user, across repositories.

import { CircleCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { standingOf, worktreePlace } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useLive } from "../client/live.ts";
import { navigate } from "../shell/navigate.ts";
import { Badge } from "../ui/badge.tsx";
import { Row, Section } from "../ui/layout.tsx";
import { useKeys } from "../ui/use_keys.ts";
import { useSettled } from "../ui/use_steady.ts";
import { count } from "../ui/words.ts";
import { CardHeader } from "./card_header.tsx";
import { CutShort } from "./cut_short.tsx";
import { DialogCard } from "./dialogs/dialog_card.tsx";
import { ReportCard } from "./report_card.tsx";
import { SetupBadge } from "./worktree_facts.tsx";

export function NeedsYou(): VNode {
  const live = useLive();
  const sessions = live.sessions.value;
  const waiting = live.waiting();
  const cutShort = live.sessionsInQueue().filter((session) => session.cutShort);
  const queue = live.sessionsInQueue().filter((session) => !session.cutShort);
  const setups = live.attention.value.flatMap(({ kind, worktreeId }) =>
    kind === "setup" && live.worktree(worktreeId) || []
  );
  const working = sessions.filter((session) => ["working", "retrying"].includes(standingOf(session))).length;

  const [chosenId, choose] = useState<string>();
  const chosen = queue.find(({ id }) => id === chosenId);
  const selected = chosen ?? queue[0];
  // When the selected card goes, a key that was meant for it must not answer the one that inherits the selection.
  const hasKeys = useSettled(selected?.id) || chosen !== undefined;
  const move = (step: number) => (): void =>
    choose(queue[queue.findIndex((item) => item === selected) + step]?.id ?? selected?.id);
  useKeys({ j: move(1), k: move(-1), o: selected && (() => navigate(`/sessions/${selected.id}`)) });
  useEffect(() => document.getElementById(`queue-${chosenId}`)?.scrollIntoView({ block: "nearest" }), [chosenId]);

  return (
    <Section id="needs-you" title={<>Needs you {waiting > 0 && <Badge tone="attention">{waiting}</Badge>}</>}>
      {queue.map((session) => (
        <div
          key={session.dialog?.id ?? session.id}
          id={`queue-${session.id}`}
          aria-current={session === selected}
          class="scroll-m-2 rounded-lg ring-ink/25 aria-[current=true]:ring-2 touch:ring-0!"
        >
          {session.dialog
            ? (
              <DialogCard sessionId={session.id} dialog={session.dialog} hasKeys={hasKeys && session === selected}>
                <CardHeader session={session} class="rounded-t-[7px] bg-attention-soft" />
              </DialogCard>
            )
            : <ReportCard session={session} hasKeys={hasKeys && session === selected} />}
        </div>
      ))}
      {setups.map((worktree) => <SetupCard key={worktree.id} worktree={worktree} />)}
      {cutShort.length > 0 && <CutShort sessions={cutShort} />}
      {waiting === 0 && (
        <p class="flex items-center gap-2 rounded-lg border border-dashed px-3 py-3 text-sm text-muted">
          <CircleCheck size={16} />
          Nothing needs you.{" "}
          {working > 0 ? `${count(working, "session is", "sessions are")} working.` : "Start a task."}
        </p>
      )}
    </Section>
  );
}

/** A task that has no session yet, since its setup failed or awaits approval. */
function SetupCard({ worktree }: { worktree: Worktree }): VNode {
  return (
    <a href={`/worktrees/${worktree.id}`} class="rounded-lg border bg-surface hover:bg-sunken">
      <Row class="flex-wrap gap-y-1">
        <span class="mr-auto truncate text-sm font-medium">{worktreePlace(worktree, useLive())}</span>
        <SetupBadge {...worktree} />
      </Row>
    </a>
  );
}
