// Says where a composed prompt went.

import { agentName } from "../../protocol/agents.ts";
import type { Delivery } from "../../protocol/changes.ts";
import { useLive } from "../client/live.ts";
import { useAgentName } from "../client/use_agents.ts";
import { navigate } from "../shell/navigate.ts";
import { toast } from "../ui/toast.tsx";

export function useDeliveryToast(worktreeId: string): (delivery: Delivery) => void {
  const live = useLive();
  const expected = useAgentName(worktreeId);
  return ({ sessionId, queued }) => {
    const session = live.session(sessionId);
    const name = session ? agentName(session.command) : expected;
    const path = `/sessions/${sessionId}`;
    const open = location.pathname === path ? undefined : { label: "Open", run: () => navigate(path) };
    toast(queued ? `Queued until ${name} is free` : `Sent to ${name}`, open);
  };
}
