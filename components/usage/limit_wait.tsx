// On a session's page: until when it waits for a usage limit, and what happens then.

import { Square } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { useApi, useLive } from "../client/live.ts";
import { Button } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";
import { ResetTime } from "./reset_time.tsx";

export function LimitWait({ session }: { session: SessionSummary }): VNode | null {
  const api = useApi();
  const { limits, autoContinue } = useLive().usage.value;
  const { id, command, managed, status, limitWait } = session;
  if (!limitWait || status === "exited") return null;
  const limit = limits.find(({ agent }) => agent === command);
  const goesOn = managed && limitWait.hasStoppedTurn && autoContinue;
  return (
    <div role="status" class="flex items-center gap-2 pl-1 text-sm text-muted">
      <p class="min-w-0 flex-1">
        {limit
          ? (
            <>
              The usage limit resets at <ResetTime at={limit.resetsAt} />.
            </>
          )
          : "The usage limit has reset."}
        {goesOn && (limit ? " This turn goes on then." : " This turn goes on shortly.")}
        {!limitWait.hasStoppedTurn && " Queued prompts are sent then."}
      </p>
      {goesOn && (
        <Button icon={Square} class="shrink-0" onClick={() => api.sessions.stop(id).catch(toastError)}>Stop</Button>
      )}
    </div>
  );
}
