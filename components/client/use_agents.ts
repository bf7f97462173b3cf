// The agents that can be started, and the one that a worktree's work goes to.

import { type AgentInfo, agentName, agentOf } from "../../protocol/agents.ts";
import { useLive } from "./live.ts";
import { useResource } from "./use_resource.ts";

/** Those on the repository's machine. Empty until the daemon has said. */
export function useInstalledAgents(repoId: string | undefined): AgentInfo[] {
  const { data } = useResource((api) => api.agents.list(repoId), { key: repoId });
  return data?.items.filter(({ installed }) => installed) ?? [];
}

/** The name of the agent that gets a worktree's comments and failures. */
export function useAgentName(worktreeId: string): string {
  const live = useLive();
  return agentName(agentOf(live.worktree(worktreeId) ?? { id: worktreeId }, live.sessions.value));
}
