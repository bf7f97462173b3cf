// The bottom of a session's page: its open dialog, and the composer or whatever stands in for it.

import { Play } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { lastWords, standingOf } from "../../protocol/standing.ts";
import { Composer } from "../composer/composer.tsx";
import { Queue } from "../composer/queue.tsx";
import { DialogCard } from "../dialogs/dialog_card.tsx";
import { openNewSession, resumeRequest } from "../sessions/actions.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use_action.ts";

export function Dock({ session }: { session: SessionSummary }): VNode | null {
  const { dialog, status, managed, command, claudeSessionId } = session;
  const resume = useAction(() => openNewSession(resumeRequest(session)));
  const inTrouble = ["error", "limit", "unresponsive"].includes(standingOf(session));
  if (command !== "claude" && status !== "exited" && !inTrouble) return null;

  return (
    <div class="flex max-h-[62%] min-h-0 justify-center border-t bg-surface p-2">
      <div class="flex w-full max-w-4xl min-w-0 flex-col gap-2">
        {dialog && (
          <div class="relative min-h-0 overflow-y-auto rounded-lg">
            <DialogCard key={dialog.id} sessionId={session.id} dialog={dialog} />
          </div>
        )}
        <Notice>{inTrouble ? lastWords(session) : resume.error}</Notice>
        {status === "exited" && <Queue session={session} />}
        {status === "exited" && (
          <Standby text={lastWords(session)}>
            {claudeSessionId && (
              <Button variant="primary" icon={Play} busy={resume.busy} onClick={resume.run}>Resume</Button>
            )}
            <Button href="/">Dashboard</Button>
          </Standby>
        )}
        {status !== "exited" && !managed && (
          <Standby text="This session runs in another terminal.">
            {claudeSessionId && <Button href={`/history/${claudeSessionId}`}>Fork or take over</Button>}
          </Standby>
        )}
        {status !== "exited" && managed && command === "claude" && <Composer session={session} />}
      </div>
    </div>
  );
}

function Standby({ text, children }: { text: string; children: ComponentChildren }): VNode {
  return (
    <div class="flex items-center gap-2 pl-1 text-sm text-muted *:shrink-0">
      <p class="min-w-0 flex-1">{text}</p>
      {children}
    </div>
  );
}
