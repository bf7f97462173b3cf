// Merging a pull request, at the commit that the page showed when this form was opened.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MergeMethod, PullRequest } from "../../../protocol/pull_requests.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Choice } from "../../ui/field.tsx";
import { Code } from "../../ui/layout.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useStored } from "../../ui/use_stored.ts";

const METHODS: [MergeMethod, name: string, effect: string][] = [
  ["squash", "Squash", "as one commit"],
  ["merge", "Merge", "with a merge commit"],
  ["rebase", "Rebase", "each commit on top of the base"],
];

interface Props {
  worktree: Worktree;
  pullRequest: PullRequest;
  onClose(): void;
}

export function MergeForm({ worktree: { id, repoId }, pullRequest, onClose }: Props): VNode {
  const api = useApi();
  const { number, base, checks, review } = pullRequest;
  const [head] = useState(pullRequest.head);
  const { data: options, error } = useResource((api) => api.pullRequests.mergeOptions(id));
  const [chosen, choose] = useStored<MergeMethod>(`merge.${repoId}`, "squash");
  const method = !options || options.methods.includes(chosen) ? chosen : options.methods[0];
  const [isAuto, setAuto] = useState(false);
  const merge = useAction(async (auto: boolean) => {
    setAuto(auto);
    const { state } = await api.pullRequests.merge(id, { head, method, auto });
    onClose();
    toast(state === "merged" ? `Merged #${number} into ${base}` : `#${number} will merge when it is ready`);
  });

  const obstacle = options?.hasUnseenCommits
    ? "The pull request has commits that this worktree lacks. Press Update, and review them first."
    : options && options.head !== head &&
      "The pull request has just got new commits. Close this, and review them first.";
  const isWaiting = checks === "pending" || checks === "failed" || review === "required" ||
    review === "changes_requested";
  const prefersAuto = isWaiting && options?.canAutoMerge;
  const button = (auto: boolean, label: string, isPrimary: boolean): VNode => (
    <Button
      variant={isPrimary ? "primary" : "secondary"}
      disabled={!options || !!obstacle || merge.busy}
      busy={merge.busy && isAuto === auto}
      onClick={() => merge.run(auto)}
    >
      {label}
    </Button>
  );
  return (
    <Modal title={`Merge #${number} into ${base}`} onClose={onClose}>
      <p class="text-sm text-muted">
        GitHub merges it only at commit <Code>{head.slice(0, 7)}</Code>.
      </p>
      <div role="radiogroup" aria-label="Method">
        {METHODS.map(([value, name, effect]) => {
          const isOff = options && !options.methods.includes(value);
          return (
            <Choice
              key={value}
              type="radio"
              name="method"
              disabled={isOff}
              checked={value === method}
              onChange={() => choose(value)}
            >
              {name} <span class="text-muted">{isOff ? "is off in this repository" : effect}</span>
            </Choice>
          );
        })}
      </div>
      <Notice tone="neutral">
        {!obstacle && options?.hasUnpushedWork && "This worktree has work that is not pushed. It is left out."}
      </Notice>
      <Notice>{merge.error ?? error ?? obstacle}</Notice>
      <Actions>
        {options?.canAutoMerge && button(true, "Merge when ready", !!prefersAuto)}
        {button(false, "Merge now", !prefersAuto)}
      </Actions>
    </Modal>
  );
}
