// A session that needs the user and asks no question: it failed, crashed, or cannot go on.

import { Check, X } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { lastWords, standingOf } from "../../protocol/standing.ts";
import { useApi } from "../client/live.ts";
import { dismissSession, openNewSession, resumeRequest } from "../session/actions.ts";
import { RetryButton } from "../session/retry_button.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";
import { useKeys } from "../ui/use_keys.ts";
import { useSteady } from "../ui/use_steady.ts";
import { CardHeader } from "./card_header.tsx";
import { PausedPrompts } from "./paused_prompts.tsx";

export function ReportCard({ session, hasKeys }: { session: SessionSummary; hasKeys: boolean }): VNode {
  const api = useApi();
  const card = useRef<HTMLElement>(null);
  const steady = useSteady(card);
  const standing = standingOf(session);
  const exited = session.status === "exited";
  const isTurn = standing === "error" || standing === "limit";
  const markRead = (): Promise<unknown> => api.sessions.markRead(session.id).catch(toastError);
  useKeys({ e: hasKeys && isTurn ? markRead : undefined });

  return (
    <article ref={card} class={`rounded-lg border bg-surface ${steady ? "" : "pointer-events-none"}`}>
      <CardHeader session={session} class="rounded-lg" />
      <div class="flex items-start gap-1 pr-1.5 pb-1.5 pl-3">
        <div class="mb-1 flex min-w-0 flex-1 flex-col gap-1 self-center text-muted">
          <p class="line-clamp-3 text-sm wrap-anywhere">{lastWords(session)}</p>
          <PausedPrompts session={session} />
        </div>
        <RetryButton session={session} />
        {standing === "retrying" && (
          <Button
            class="shrink-0"
            onClick={() => api.sessions.stop(session.id).catch(toastError)}
          >
            Stop
          </Button>
        )}
        {exited && session.claudeSessionId && (
          <Button onClick={() => openNewSession(api, resumeRequest(session)).catch(toastError)}>Resume</Button>
        )}
        {exited && (
          <IconButton
            icon={X}
            label="Dismiss"
            onClick={() => dismissSession(api, session).catch(toastError)}
          />
        )}
        {isTurn && <IconButton icon={Check} label="Mark as read" onClick={markRead} />}
      </div>
    </article>
  );
}
