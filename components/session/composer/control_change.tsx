// A change of model, effort or permission mode that waits, or that failed.

import type { VNode } from "preact";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";

export function ControlChange({ session }: { session: SessionSummary }): VNode | null {
  const api = useApi();
  if (!session.controlChange) return null;
  const { wanted: { model, effort, permissionMode }, obstacle, failure } = session.controlChange;
  const what = new Intl.ListFormat("en").format(
    [model && `the model to ${model}`, effort && `the effort to ${effort}`, permissionMode && "the permission mode"]
      .flatMap((words) => words || []),
  );
  const progress = `Changing ${what}${session.activity === "idle" ? "…" : " when this turn ends."}`;
  return (
    <div
      role="status"
      class={`flex items-center gap-2 pl-1 text-sm ${
        failure ? "text-danger" : obstacle ? "text-attention" : "text-muted"
      }`}
    >
      <p class="min-w-0 flex-1 wrap-anywhere">{failure ?? obstacle ?? progress}</p>
      <Button variant="ghost" onClick={() => api.sessions.cancelControlChange(session.id).catch(toastError)}>
        {failure ? "Dismiss" : "Cancel"}
      </Button>
    </div>
  );
}
