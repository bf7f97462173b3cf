// A turn that has finished, with enough to decide on: the agent's last message, and the work in its worktree.

import { Check, GitMerge, Reply } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { rivalsOf } from "../../../protocol/attempts.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { hasLandableWork } from "../../../protocol/to_review.ts";
import type { WorkSummary } from "../../../protocol/work_summary.ts";
import { useApi, useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { textKey } from "../../session/composer/drafts.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useKeys } from "../../ui/use_keys.ts";
import { useSettled, useSteady } from "../../ui/use_steady.ts";
import { useStored } from "../../ui/use_stored.ts";
import { CompareButton } from "../../worktree/backlog/compare_button.tsx";
import { CheckBadge } from "../../worktree/checks/check_badge.tsx";
import { ServerRows } from "../../worktree/run/server_rows.tsx";
import { CardHeader } from "../card_header.tsx";
import { PausedPrompts } from "../paused_prompts.tsx";
import { ConflictLine } from "../worktree_facts.tsx";
import { ChangedFiles } from "./changed_files.tsx";
import { LastMessage } from "./last_message.tsx";
import { ReplyForm } from "./reply_form.tsx";

interface Props {
  session: SessionSummary;
  hasKeys: boolean;
  /** Its worktree's summary, if the server rendered one. */
  initial?: WorkSummary;
  /** With the work as the card showed it at that moment. */
  onLand(shown: WorkSummary): void;
  onReplied(): void;
}

export function FinishedCard({ session, hasKeys, initial, onLand, onReplied }: Props): VNode {
  const api = useApi();
  const live = useLive();
  const worktree = live.worktree(session.worktreeId);
  const id = worktree && (hasLandableWork(worktree) || worktree.excluded) ? worktree.id : undefined;
  const { data, error } = useResource(async (api) => id ? await api.worktrees.summary(id) : undefined, {
    key: id,
    topic: id ? `changes:${id}` : undefined,
    initial,
  });
  const work = id ? data : undefined;
  const [card, buttons] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const steady = [useSteady(card), useSteady(buttons)].every(Boolean);
  // Work that has only just changed has not been seen, even if the card kept its size.
  const isSeen = useSettled(work?.version);
  const [draft] = useStored(textKey(session.id), "");
  const [wantsReply, setWantsReply] = useState(false);
  const isReplying = session.managed && (wantsReply || draft !== "");

  const isAttempt = worktree && rivalsOf(worktree, live.worktrees.value).length > 0;
  const land = !isAttempt && work?.target && work.fileCount > 0 && worktree?.pullRequest?.state !== "open"
    ? (): unknown => isSeen && onLand(work)
    : undefined;
  const reply = session.managed ? (): void => setWantsReply(true) : undefined;
  const markRead = (): Promise<unknown> => api.sessions.markRead(session.id).catch(toastError);
  useKeys(hasKeys ? { e: markRead, c: reply, l: land } : {});

  return (
    <article ref={card} class={`rounded-lg border bg-surface ${steady ? "" : "pointer-events-none"}`}>
      <CardHeader session={session} class="rounded-t-lg" />
      <div class="flex flex-col gap-2.5 px-3 text-sm">
        <LastMessage key={session.outcome?.at} session={session} />
        {id && work && <ChangedFiles worktreeId={id} work={work} />}
        <Notice>{id && error}</Notice>
        {id && worktree?.check && (
          <p class="flex">
            <CheckBadge check={worktree.check} />
          </p>
        )}
        {id && worktree && <ConflictLine worktree={worktree} />}
        {worktree && <ServerRows worktree={worktree} class="-mx-1.5" />}
        <PausedPrompts session={session} />
        {isReplying && (
          <ReplyForm
            sessionId={session.id}
            takesFocus={wantsReply}
            onFocus={() => setWantsReply(true)}
            onSent={onReplied}
          />
        )}
      </div>
      <div
        ref={buttons}
        class="flex items-center gap-1.5 py-2.5 pr-1.5 pl-3 max-[22rem]:[&>:not(:last-child)_svg]:hidden"
      >
        {isAttempt
          ? <CompareButton worktree={worktree} variant="primary" />
          : id && <Button variant="primary" href={`/worktrees/${id}`}>Review</Button>}
        {land && <Button icon={GitMerge} aria-disabled={!isSeen} onClick={land}>Land</Button>}
        {reply && !isReplying && <Button icon={Reply} onClick={reply}>Reply</Button>}
        <IconButton icon={Check} label="Mark as read" class="ml-auto" onClick={markRead} />
      </div>
    </article>
  );
}
