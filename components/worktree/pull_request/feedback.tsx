// In Needs you: a pull request's failed CI run, or its new review comments.

import { ExternalLink } from "lucide-preact";
import type { VNode } from "preact";
import { useAgentName } from "../../client/use_agents.ts";
import type { Feedback, FeedbackKind } from "../../../protocol/pull_requests.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button } from "../../ui/button.tsx";
import { Actions } from "../../ui/modal.tsx";
import { toastError } from "../../ui/toast.tsx";
import { SendButton } from "./send_button.tsx";

const SHOWN = 3;

export function FailedChecks({ worktree }: { worktree: Worktree }): VNode {
  return <FeedbackList worktree={worktree} kind="ci" verb={`Send log to ${useAgentName(worktree.id)}`} />;
}

export function NewComments({ worktree }: { worktree: Worktree }): VNode {
  return <FeedbackList worktree={worktree} kind="review" verb={`Send to ${useAgentName(worktree.id)}`} />;
}

function FeedbackList(
  { worktree: { id, pullRequest }, kind, verb }: { worktree: Worktree; kind: FeedbackKind; verb: string },
): VNode {
  const api = useApi();
  const feedback = pullRequest?.feedback.filter((it) => it.kind === kind) ?? [];
  const dismiss = (): Promise<unknown> => api.pullRequests.dismiss(id, feedback.map((it) => it.id)).catch(toastError);
  return (
    <>
      <ul class="flex flex-col text-sm text-muted">
        {feedback.slice(0, SHOWN).map((it) => <Line key={it.id} {...it} />)}
        {feedback.length > SHOWN && <li class="py-0.5 text-xs">and {feedback.length - SHOWN} more</li>}
      </ul>
      <Actions>
        <Button onClick={dismiss}>Dismiss</Button>
        <SendButton worktreeId={id} kind={kind} variant="primary" class="whitespace-nowrap">{verb}</SendButton>
      </Actions>
    </>
  );
}

function Line({ kind, from, text, url }: Feedback): VNode {
  return (
    <li>
      <a
        href={url ?? undefined}
        target="_blank"
        rel="noreferrer"
        class="flex items-center gap-1.5 py-0.5 touch:min-h-11"
      >
        <span class="line-clamp-2 wrap-anywhere">
          <span class="font-medium text-ink">{makeVisible(from)}</span>
          {text ? `: ${makeVisible(text)}` : kind === "ci" ? " failed" : " asks for changes"}
        </span>
        {url && <ExternalLink size={12} />}
      </a>
    </li>
  );
}
