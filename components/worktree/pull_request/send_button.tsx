// The one tap that hands a failed CI run, or the reviewers' comments, to the agent.

import type { VNode } from "preact";
import { useDeliveryToast } from "../use_delivery_toast.ts";
import type { FeedbackKind } from "../../../protocol/pull_requests.ts";
import { useApi } from "../../client/live.ts";
import { Button, type ButtonProps } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";

export function SendButton(
  { worktreeId, kind, ...props }: ButtonProps & { worktreeId: string; kind: FeedbackKind },
): VNode {
  const api = useApi();
  const toastDelivery = useDeliveryToast(worktreeId);
  const send = useAction(() => api.pullRequests.send(worktreeId, kind).then(toastDelivery, toastError));
  return <Button {...props} busy={send.busy} onClick={() => send.run()} />;
}
