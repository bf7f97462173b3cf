// The coding agents that Arboretum can start.

import type { Command, SessionSummary } from "./sessions.ts";

export const DEFAULT_AGENT = "claude";

/** An item of `GET /agents`. */
export interface AgentInfo {
  /** The `command` of its sessions. */
  id: string;
  name: string;
  installed: boolean;
  version: string | null;
  /** It comes from the config file, and Arboretum cannot tell what it is doing. */
  terminalOnly?: boolean;
  /** Why it cannot be started, and what to do about that. */
  problem?: string;
  warning?: string;
}

export function isAgent(command: Command): boolean {
  return command !== "shell" && command !== "bash";
}

/** What a sentence or a button calls it. */
export function agentName(command: Command): string {
  return command.charAt(0).toUpperCase() + command.slice(1);
}

/** An agent whose state Arboretum knows. It has a conversation, and takes prompts. */
export function isFollowed({ command, terminalOnly }: Pick<SessionSummary, "command" | "terminalOnly">): boolean {
  return isAgent(command) && !terminalOnly;
}

/** The newest agent that Arboretum runs for a worktree's task. */
export function agentSessionIn(worktreeId: string, sessions: SessionSummary[]): SessionSummary | undefined {
  const ours = sessions.filter((it) =>
    it.worktreeId === worktreeId && it.status !== "exited" && it.managed && isAgent(it.command) && !it.readOnly
  );
  return ours.sort((a, b) => b.createdAt - a.createdAt)[0];
}

/** Who gets a worktree's comments and failures: the agent that runs there, or else the one that had its task. */
export function agentOf({ id, agent }: { id: string; agent?: string }, sessions: SessionSummary[]): Command {
  return agentSessionIn(id, sessions)?.command ?? agent ?? DEFAULT_AGENT;
}
