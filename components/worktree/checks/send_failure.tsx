// The one tap that hands a failed check to the agent.

import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { toastDelivery } from "../changes/comments.tsx";

export function SendFailure({ worktreeId, onSent }: { worktreeId: string; onSent?(): unknown }): VNode {
  const api = useApi();
  const send = useAction(() => api.checks.send(worktreeId).then(toastDelivery).then(onSent).catch(toastError));
  return <Button variant="primary" icon={Sparkles} busy={send.busy} onClick={send.run}>Send to Claude</Button>;
}
