// Asking an agent to review the work, and how that review stands.

import { CircleX, LoaderCircle, ScanEye, Square, X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName } from "../../../protocol/agents.ts";
import type { AgentReview } from "../../../protocol/changes.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { useAgentName, useInstalledAgents } from "../../client/use_agents.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Choice } from "../../ui/field.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { submits, useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";

export function AskForReview({ worktree }: { worktree: Worktree }): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button icon={ScanEye} onClick={() => setAsking(true)}>Ask for a review</Button>
      {isAsking && (
        <div class="contents text-base">
          <ReviewerForm worktree={worktree} onClose={() => setAsking(false)} />
        </div>
      )}
    </>
  );
}

function ReviewerForm({ worktree, onClose }: { worktree: Worktree; onClose(): void }): VNode {
  const api = useApi();
  const author = useAgentName(worktree.id);
  const agents = useInstalledAgents(worktree.repoId).filter(({ terminalOnly }) => !terminalOnly);
  const [picked, pick] = useState<string>();
  const reviewer = picked ?? (agents.find(({ id }) => agentName(id) !== author) ?? agents[0])?.id;
  const ask = useAction(async (agent: string) => {
    await api.review.askAgent(worktree.id, agent);
    toast(`${agentName(agent)} is reviewing`);
    onClose();
  });
  return (
    <Modal title="Ask for a review" onClose={onClose}>
      <form class="flex flex-col gap-3 text-ink" onSubmit={submits(() => reviewer && ask.run(reviewer))}>
        <p class="text-sm text-muted">
          A new session reads the changes and edits nothing. Its findings become comments, which you can delete or send
          to {author}.
        </p>
        <div role="radiogroup" aria-label="Reviewer">
          {agents.map(({ id, name }) => (
            <Choice
              key={id}
              type="radio"
              name="reviewer"
              checked={id === reviewer}
              onChange={() => pick(id)}
            >
              {name}
            </Choice>
          ))}
        </div>
        <Notice>{ask.error}</Notice>
        <Actions>
          <Button type="submit" variant="primary" busy={ask.busy} disabled={!reviewer}>Start review</Button>
        </Actions>
      </form>
    </Modal>
  );
}

export function AgentReviewPanel({ worktreeId, review }: { worktreeId: string; review: AgentReview }): VNode {
  const api = useApi();
  const dismiss = useAction(() => api.review.dismissAgentReview(worktreeId).catch(toastError));
  const { state, findings = 0, remark } = review;
  const name = agentName(review.agent);
  const [Icon, colour, heading] = ({
    running: [LoaderCircle, "animate-spin text-accent", `${name} is reviewing`],
    done: [
      ScanEye,
      "text-accent",
      `${name}'s review: ${findings ? count(findings, "comment") : "no comments"}`,
    ],
    failed: [CircleX, "text-danger", `${name} did not finish its review`],
  } as const)[state];
  return (
    <section aria-label="Agent's review" class="rounded-lg border bg-surface px-3 py-1.5 text-sm">
      <div class="-mr-1.5 flex items-center gap-2">
        <Icon size={16} class={colour} />
        <p class="min-w-0 flex-1">{heading}</p>
        {state === "running"
          ? <Button variant="ghost" icon={Square} busy={dismiss.busy} onClick={dismiss.run}>Stop</Button>
          : <IconButton icon={X} label="Dismiss the review" disabled={dismiss.busy} onClick={dismiss.run} />}
      </div>
      {remark && <p class="mb-1.5 ml-6 whitespace-pre-wrap text-muted wrap-anywhere">{remark}</p>}
    </section>
  );
}
