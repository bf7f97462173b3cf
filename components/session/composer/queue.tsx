// The prompts that wait for Claude to be idle.

import { Clock, X } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { useApi } from "../../client/live.ts";
import { IconButton } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { count } from "../../ui/words.ts";

export function Queue({ session }: { session: SessionSummary }): VNode | null {
  const api = useApi();
  if (session.queue.length === 0) return null;
  const cancel = (id: string): Promise<unknown> => api.sessions.cancelPrompt(session.id, id).catch(toastError);
  const exited = session.status === "exited";
  const note = exited ? "Queued prompts are sent when you resume." : session.queue[0]?.obstacle;
  return (
    <div class="flex flex-col gap-1">
      <ul aria-label="Queued prompts" class="flex max-h-28 flex-col gap-1 overflow-y-auto">
        {session.queue.map(({ id, text, images }) => (
          <li key={id} class="flex items-center gap-2 rounded-md bg-sunken pl-2.5 text-sm">
            <span class="flex items-center gap-1 text-xs text-muted">
              <Clock size={12} /> Queued
            </span>
            <span class="flex-1 truncate">{text}</span>
            {images > 0 && <span class="shrink-0 text-xs text-muted">{count(images, "image")}</span>}
            <IconButton
              icon={X}
              label="Cancel this prompt"
              onClick={() =>
                cancel(id)}
            />
          </li>
        ))}
      </ul>
      {note && <p role="status" class="px-1 text-xs text-muted">{note}</p>}
    </div>
  );
}
