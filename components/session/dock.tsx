// The bottom of a session's page: its open dialog, and the composer or whatever stands in for it.

import { SquareTerminal } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { isFollowed } from "../../protocol/agents.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { lastWords, standingOf } from "../../protocol/standing.ts";
import { Composer } from "./composer/composer.tsx";
import { claimDraft } from "./composer/drafts.ts";
import { Queue } from "./composer/queue.tsx";
import { DialogCard } from "../attention/dialogs/dialog_card.tsx";
import { Resume } from "../history/resume.tsx";
import { IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { LimitWait } from "../usage/limit_wait.tsx";
import { RetryButton } from "./retry_button.tsx";
import { SetupWait } from "./setup_wait.tsx";

interface DockProps {
  session: SessionSummary;
  /** Letters answer a permission or a plan. Digits pick the page's tabs, so they answer nothing. */
  hasKeys?: boolean;
  /** The terminal shows the dialog already. */
  isBelowTerminal?: boolean;
}

export function Dock({ session, hasKeys, isBelowTerminal }: DockProps): VNode | null {
  const { dialog, status, managed, command, claudeSessionId, cwd } = session;
  const resume = claudeSessionId && (
    <Resume item={{ claudeSessionId, agent: command, cwd, updatedAt: session.createdAt }} />
  );
  const isDecision = dialog?.kind === "permission" || dialog?.kind === "plan";
  const standing = standingOf(session);
  const hasFailed = standing === "error" || (standing === "limit" && !session.limitWait);
  const inTrouble = standing === "unresponsive" || standing === "retrying";
  useEffect(() => void (claudeSessionId && claimDraft(claudeSessionId, session.id)), [claudeSessionId]);
  if (!isFollowed(session) && status !== "exited" && !inTrouble) return null;

  return (
    <div class="flex max-h-[62%] min-h-0 justify-center border-t bg-surface p-2">
      <div class="flex w-full max-w-4xl min-w-0 flex-col gap-2">
        {dialog && (
          <div class="relative min-h-0 overflow-y-auto rounded-lg">
            <DialogCard
              key={dialog.id}
              sessionId={session.id}
              dialog={dialog}
              hasKeys={hasKeys && isDecision}
              startsFolded={isBelowTerminal && isDecision}
            />
          </div>
        )}
        <Notice>{inTrouble && lastWords(session)}</Notice>
        {status !== "exited" && <SetupWait session={session} />}
        <LimitWait session={session} />
        {hasFailed && (
          <div role="alert" class="flex items-center gap-2 pl-1 text-sm text-danger">
            <p class="line-clamp-2 min-w-0 flex-1 wrap-anywhere">{lastWords(session)}</p>
            <RetryButton session={session} />
          </div>
        )}
        {status === "exited" && <Queue session={session} />}
        {status === "exited" && <Standby text={lastWords(session)}>{resume}</Standby>}
        {status !== "exited" && !managed && (
          <Standby text={`This session runs in ${session.shellId ? "a shell" : "another terminal"}.`}>
            {session.shellId && (
              <IconButton icon={SquareTerminal} label="Open its shell" href={`/sessions/${session.shellId}`} />
            )}
            {resume}
          </Standby>
        )}
        {status !== "exited" && managed && isFollowed(session) && <Composer session={session} />}
      </div>
    </div>
  );
}

function Standby({ text, children }: { text: string; children: ComponentChildren }): VNode {
  return (
    <div class="flex items-center gap-2 pl-1 text-sm text-muted *:shrink-0">
      <p class="min-w-0 flex-1 whitespace-pre-line wrap-anywhere">{text}</p>
      {children}
    </div>
  );
}
