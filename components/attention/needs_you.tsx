// The one queue of everything that waits for the user, across repositories.

import { Check, CircleCheck, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { SessionSummary } from "../../protocol/sessions.ts";
import {
  lastWords,
  needsYou,
  placeOf,
  since,
  stalled,
  standingOf,
  titleOf,
  worktreePlace,
} from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { DialogCard } from "./dialogs/dialog_card.tsx";
import { useApi, useLive } from "../client/live.ts";
import { openNewSession, resumeRequest } from "../session/actions.ts";
import { StandingMark } from "../session/standing_mark.tsx";
import { navigate } from "../shell/navigate.ts";
import { Age } from "../ui/age.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Row, Section } from "../ui/layout.tsx";
import { toastError } from "../ui/toast.tsx";
import { useKeys } from "../ui/use_keys.ts";
import { useSettled, useSteady } from "../ui/use_steady.ts";
import { count } from "../ui/words.ts";
import { SetupBadge } from "./worktree_facts.tsx";

export function NeedsYou(): VNode {
  const live = useLive();
  const sessions = live.sessions.value;
  const waiting = live.waiting();
  const queue = needsYou(sessions);
  const working = sessions.filter((session) => standingOf(session) === "working").length;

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
                <Whose session={session} class="rounded-t-[7px] bg-attention-soft" />
              </DialogCard>
            )
            : <Report session={session} hasKeys={hasKeys && session === selected} />}
        </div>
      ))}
      {stalled(live.worktrees.value).map((worktree) => <Stalled key={worktree.id} worktree={worktree} />)}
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

function Whose({ session, class: extra }: { session: SessionSummary; class: string }): VNode {
  return (
    <a
      href={`/sessions/${session.id}`}
      class={`group flex min-h-9 items-center gap-2.5 px-3 py-1 text-sm touch:min-h-11 ${extra}`}
    >
      <span class="flex min-w-0 flex-1 gap-x-2.5 max-sm:flex-col sm:items-baseline">
        <span class="truncate font-medium group-hover:underline sm:max-w-3/5 sm:shrink-0">{titleOf(session)}</span>
        <span class="truncate text-xs text-muted">{placeOf(session, useLive())}</span>
      </span>
      <span class="flex items-end gap-x-2.5 max-sm:flex-col sm:items-center">
        <StandingMark session={session} />
        <Age at={since(session)} />
      </span>
    </a>
  );
}

/** A session that has stopped and asks nothing: it finished, failed or crashed. */
function Report({ session, hasKeys }: { session: SessionSummary; hasKeys: boolean }): VNode {
  const api = useApi();
  const card = useRef<HTMLElement>(null);
  const steady = useSteady(card);
  const exited = session.status === "exited";
  const worktree = useLive().worktree(session.worktreeId);
  const hasWork = worktree && !worktree.landed && worktree.changedFiles + worktree.ahead > 0;
  const acknowledge = (): Promise<unknown> =>
    (exited ? api.sessions.dismiss(session.id) : api.sessions.markRead(session.id)).catch(toastError);
  useKeys({ e: hasKeys && !exited ? acknowledge : undefined });
  return (
    <article ref={card} class={`rounded-lg border bg-surface ${steady ? "" : "pointer-events-none"}`}>
      <Whose session={session} class="rounded-lg" />
      <div class="flex items-start gap-1 pr-1.5 pb-1.5 pl-3">
        <p class="mb-1 line-clamp-3 flex-1 self-center text-sm text-muted wrap-anywhere">{lastWords(session)}</p>
        {!exited && hasWork && <Button href={`/worktrees/${worktree.id}`} class="shrink-0">Review</Button>}
        {exited && session.claudeSessionId && (
          <Button onClick={() => openNewSession(api, resumeRequest(session)).catch(toastError)}>
            Resume
          </Button>
        )}
        {(exited || session.unread) && (
          <IconButton
            icon={exited ? X : Check}
            label={exited ? "Dismiss" : "Mark as read"}
            onClick={acknowledge}
          />
        )}
      </div>
    </article>
  );
}

/** A task that has no session yet, since its setup failed or awaits approval. */
function Stalled({ worktree }: { worktree: Worktree }): VNode {
  return (
    <a href={`/worktrees/${worktree.id}`} class="rounded-lg border bg-surface hover:bg-sunken">
      <Row class="flex-wrap gap-y-1">
        <span class="mr-auto truncate text-sm font-medium">{worktreePlace(worktree, useLive())}</span>
        <SetupBadge {...worktree} />
      </Row>
    </a>
  );
}
