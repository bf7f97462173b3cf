// The prompts that wait for Claude to be idle, or for the user to go on.

import { Play } from "lucide-preact";
import type { VNode } from "preact";
import type { PauseReason, SessionSummary } from "../../../protocol/sessions.ts";
import { obstacleIn } from "../../../protocol/standing.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toastError } from "../../ui/toast.tsx";
import { QueuedPromptRow } from "./queued_prompt.tsx";

const PAUSED: Record<PauseReason, string> = {
  error: "Paused after an error.",
  limit: "Paused at a limit.",
  stop: "Paused, because you pressed Stop.",
};

export function Queue({ session }: { session: SessionSummary }): VNode | null {
  const api = useApi();
  const { id, queue, status } = session;
  if (queue.length === 0) return null;
  // What waits for a reset goes on by itself.
  const pausedBy = queue.find(({ pausedBy }) => pausedBy && !(pausedBy === "limit" && session.limitWait))?.pausedBy;
  return (
    <div class="flex min-h-0 flex-col gap-1">
      <ul aria-label="Queued prompts" class="flex max-h-28 flex-col gap-1 overflow-y-auto has-[textarea]:max-h-72">
        {queue.map((prompt) => <QueuedPromptRow key={prompt.id} sessionId={id} prompt={prompt} />)}
      </ul>
      {pausedBy && (
        <div role="status" class="flex items-center gap-2 pl-1 text-sm text-attention">
          <p class="min-w-0 flex-1">{PAUSED[pausedBy]}</p>
          <Button icon={Play} class="shrink-0" onClick={() => api.sessions.continueQueue(id).catch(toastError)}>
            Continue
          </Button>
        </div>
      )}
      {status === "exited" && !pausedBy && (
        <p role="status" class="px-1 text-xs text-muted">Queued prompts are sent when you resume.</p>
      )}
      <Notice tone="attention">{obstacleIn(session)?.obstacle}</Notice>
    </div>
  );
}
