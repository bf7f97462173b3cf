// Says on a session's page what it is that waits for the worktree's setup.

import { CircleX, LoaderCircle } from "lucide-preact";
import type { VNode } from "preact";
import { useAgentName } from "../client/use_agents.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { useLive } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Button } from "../ui/button.tsx";

const STATES = { running: "Setup is running.", failed: "Setup failed.", unapproved: "Setup needs your approval." };

export function SetupWait({ session: { id, worktreeId } }: { session: SessionSummary }): VNode | null {
  const state = useLive().worktree(worktreeId)?.setup;
  if (!worktreeId || !state || state === "offered" || state === "untrusted") return null;
  return <Line sessionId={id} worktreeId={worktreeId} state={state} />;
}

function Line(
  { sessionId, worktreeId, state }: { sessionId: string; worktreeId: string; state: keyof typeof STATES },
): VNode {
  const { data } = useResource((api) => api.worktrees.setupReport(worktreeId), {
    key: worktreeId,
    topic: `setup:${worktreeId}`,
  });
  const agent = useAgentName(worktreeId);
  const waiting = data?.heldSessionId === sessionId
    ? `${agent} can read, and its edits and commands wait.`
    : data?.waitingPrompt && `${agent} has yet to get its task.`;
  return (
    <div class="flex items-center gap-2 pl-1 text-sm text-muted">
      {state === "running"
        ? <LoaderCircle size={16} class="animate-spin text-accent" />
        : <CircleX size={16} class="text-danger" />}
      <p role="status" class="min-w-0 flex-1">
        <span class="font-medium text-ink">{STATES[state]}</span> {waiting}
      </p>
      <Button href={`/worktrees/${worktreeId}`} class="shrink-0">Show setup</Button>
    </div>
  );
}
