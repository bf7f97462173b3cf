// A worktree's pull request on its page: how it stands, and the next step.

import { ExternalLink, GitMerge } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useAgentName } from "../../client/use_agents.ts";
import type { FeedbackKind, PullRequest } from "../../../protocol/pull_requests.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { useIsPresent } from "../../client/use_attention.ts";
import { useTopic } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useModule } from "../../ui/text/use_module.ts";
import { useAction } from "../../ui/use_action.ts";
import { count } from "../../ui/words.ts";
import { PullRequestBadges } from "./badges.tsx";
import { SendButton } from "./send_button.tsx";

const loadForm = (): Promise<typeof import("./merge_form.tsx")> => import("./merge_form.tsx");

export function PullRequestPanel({ worktree, pullRequest }: { worktree: Worktree; pullRequest: PullRequest }): VNode {
  const api = useApi();
  const { id } = worktree;
  const { url, title, state, draft, checks, review, unresolved, feedback, autoMerge, problem } = pullRequest;
  const agent = useAgentName(id);
  const [isMerging, setMerging] = useState(false);
  const MergeForm = useModule(loadForm, isMerging)?.MergeForm;
  const action = useAction((request: "markReady" | "cancelAutoMerge") => api.pullRequests[request](id));
  useTopic(useIsPresent() && state === "open" ? "pull_requests" : undefined, () => {});
  // A closed one is not polled, and may have been opened again.
  useEffect(() => void (state === "closed" && api.pullRequests.refresh(id).catch(() => {})), [id]);

  const hasComments = unresolved > 0 || review === "changes_requested" || feedback.some((it) => it.kind === "review");
  const variantFor = (kind: FeedbackKind): "primary" | "secondary" =>
    feedback[0]?.kind === kind ? "primary" : "secondary";
  const isReady = feedback.length === 0 && checks !== "failed" && checks !== "pending" &&
    (review === null || review === "approved");
  return (
    <section aria-label="Pull request" class="flex flex-col gap-2 border-b bg-surface px-3 py-2">
      <div class="flex flex-wrap items-center gap-x-3 gap-y-2">
        <div class="flex min-w-0 grow basis-80 flex-wrap items-center gap-x-2 gap-y-1">
          <a
            href={url}
            target="_blank"
            rel="noreferrer"
            class="flex min-w-0 items-center gap-1.5 text-sm font-medium hover:underline @max-xl:w-full touch:-my-2.5 touch:min-h-11"
          >
            <span class="truncate">{title}</span>
            <ExternalLink size={14} class="text-muted" />
          </a>
          <PullRequestBadges pullRequest={pullRequest} />
          {state === "open" && unresolved > 0 && (
            <span class="text-xs text-muted">{count(unresolved, "open thread")}</span>
          )}
        </div>
        {state === "open" && worktree.setup !== "untrusted" && (
          <div class="flex flex-wrap gap-1.5 @max-xl:grow @max-xl:*:grow">
            {checks === "failed" && (
              <SendButton
                worktreeId={id}
                kind="ci"
                variant={variantFor("ci")}
                title={`Hand the failed checks to ${agent}`}
              >
                Send log
              </SendButton>
            )}
            {hasComments && (
              <SendButton
                worktreeId={id}
                kind="review"
                variant={variantFor("review")}
                title={`Hand the unresolved comments to ${agent}`}
              >
                Send comments
              </SendButton>
            )}
            {draft
              ? <Button busy={action.busy} onClick={() => action.run("markReady")}>Mark as ready</Button>
              : autoMerge === "on"
              ? <Button busy={action.busy} onClick={() => action.run("cancelAutoMerge")}>Turn off auto-merge</Button>
              : (
                <Button
                  icon={GitMerge}
                  variant={isReady ? "primary" : "secondary"}
                  onClick={() => setMerging(true)}
                >
                  Merge
                </Button>
              )}
          </div>
        )}
      </div>
      <Notice>{action.error !== problem && action.error}</Notice>
      <Notice tone="neutral">
        {problem ??
          (autoMerge === "stopped" && "Auto-merge was turned off, because commits were added after you chose it.")}
      </Notice>
      {isMerging && MergeForm && (
        <MergeForm
          worktree={worktree}
          pullRequest={pullRequest}
          onClose={() => setMerging(false)}
        />
      )}
    </section>
  );
}
