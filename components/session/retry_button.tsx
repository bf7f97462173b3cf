// Tries a failed turn again. It shows only where there is one.

import { RotateCw } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { standingOf } from "../../protocol/standing.ts";
import { useApi } from "../client/live.ts";
import { Button } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";

export function RetryButton({ session }: { session: SessionSummary }): VNode | null {
  const api = useApi();
  const retry = useAction(() => api.sessions.retry(session.id).catch(toastError));
  if (!session.managed || !["error", "limit"].includes(standingOf(session))) return null;
  return <Button icon={RotateCw} class="shrink-0" busy={retry.busy} onClick={() => retry.run()}>Retry</Button>;
}
