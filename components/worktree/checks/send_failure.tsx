// The one tap that hands a failed check to the agent.

import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useDeliveryToast } from "../use_delivery_toast.ts";
import { useAgentName } from "../../client/use_agents.ts";
import { useApi } from "../../client/live.ts";
import { Button, type ButtonProps } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";

interface Props extends Pick<ButtonProps, "variant"> {
  worktreeId: string;
  onSent?(): unknown;
}

export function SendFailure({ worktreeId, onSent, variant = "primary" }: Props): VNode {
  const api = useApi();
  const agent = useAgentName(worktreeId);
  const toastDelivery = useDeliveryToast(worktreeId);
  const send = useAction(() => api.checks.send(worktreeId).then(toastDelivery).then(onSent).catch(toastError));
  return <Button variant={variant} icon={Sparkles} busy={send.busy} onClick={send.run}>Send to {agent}</Button>;
}
