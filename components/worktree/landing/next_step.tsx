// The buttons of a landing that is in the queue or has stepped aside: its next step, and the way out.

import { ArrowDownToLine, GitMerge, Wrench, X } from "lucide-preact";
import type { VNode } from "preact";
import { hasEnded, isInLine, type QueuedLanding } from "../../../protocol/landings.ts";
import { conflictsWithBase } from "../../../protocol/to_review.ts";
import { useLive } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useSettled } from "../../ui/use_steady.ts";
import { SendFailure } from "../checks/send_failure.tsx";
import { variantFor } from "../suggested_step.ts";
import { AskToResolve } from "../warnings.tsx";

interface Props {
  landing: QueuedLanding;
  /** The work that is on the screen. Without it, there is no way to join again from here. */
  version?: string;
  /** It is on the worktree's page, which has its own buttons for a failed check and an unfinished merge. */
  isOnItsPage?: boolean;
}

export function NextStep({ landing, version, isOnItsPage }: Props): VNode {
  const { api, worktrees } = useLive();
  const { repoId, worktreeId, target, method, state, cause } = landing;
  const checkout = worktrees.value.find((it) => it.repoId === repoId && it.branch === target);
  // Work that has only just changed has not been seen.
  const isSeen = useSettled(version) && version !== undefined;
  const action = useAction((step: () => Promise<unknown>) => step());
  const dismiss = (): Promise<unknown> =>
    hasEnded(landing) ? api.landings.dismiss(landing) : api.landings.cancel(landing);
  const rejoin = (): Promise<unknown> =>
    api.landings.join(repoId, { worktreeIds: [worktreeId], versions: { [worktreeId]: version! }, method });
  const isAside = state === "needs_review" || state === "failed";
  const worktree = worktrees.value.find(({ id }) => id === worktreeId);
  const hasConflict = !!worktree && conflictsWithBase(worktree);
  const asksToResolve = isAside &&
    (isOnItsPage
      ? hasConflict && cause === "conflict" && !worktree.operation
      : hasConflict || (cause === "conflict" && !!worktree?.operation));
  // Once the script or the files have changed, there is no failure left to send.
  const asksToFix = isAside && cause === "check" && worktree?.check?.state === "failed" && !isOnItsPage && !hasConflict;
  const asksToReview = cause === "changed" || (cause === "conflict" && !hasConflict && !worktree?.operation);
  const variant = isOnItsPage ? variantFor(worktree, "landing") : asksToResolve || asksToFix ? "secondary" : "primary";

  return (
    <>
      <Notice>{action.error}</Notice>
      <div class="-mr-1.5 flex flex-wrap items-center gap-1.5">
        {cause === "diverged" && checkout && (
          <Button
            variant={variant}
            icon={ArrowDownToLine}
            busy={action.busy}
            onClick={() => action.run(() => api.worktrees.update(checkout.id))}
          >
            Update {target}
          </Button>
        )}
        {checkout && ["diverged", "in_the_way", "not_pushed"].includes(cause ?? "") && (
          <Button href={`/worktrees/${checkout.id}`}>Open {target}</Button>
        )}
        {asksToFix && <SendFailure worktreeId={worktreeId} onSent={dismiss} />}
        {asksToResolve && (isOnItsPage
          ? <AskToResolve worktreeId={worktreeId} variant={variantFor(worktree, "resolve")} />
          : <AskToResolve worktreeId={worktreeId} onAsked={() => action.run(dismiss)} />)}
        {isAside && cause === "setup" && (
          <Button
            variant={variant}
            icon={Wrench}
            aria-disabled={!isSeen}
            disabled={action.busy}
            onClick={() => isSeen && action.run(() => api.worktrees.retrySetup(worktreeId).then(rejoin))}
          >
            Set up and land
          </Button>
        )}
        {isAside && !(cause === "conflict" && hasConflict) && (
          <Button
            variant={cause === "setup" ? "secondary" : variant}
            icon={GitMerge}
            aria-disabled={!isSeen}
            busy={action.busy}
            onClick={() => isSeen && action.run(rejoin)}
          >
            {asksToReview ? "Land again" : cause === "setup" ? "Skip setup" : "Try again"}
          </Button>
        )}
        {isAside && asksToReview && !isOnItsPage && (
          <Button href={`/worktrees/${worktreeId}?scope=unreviewed`}>Review</Button>
        )}
        <IconButton
          icon={X}
          label={hasEnded(landing) ? "Dismiss" : isInLine(landing) ? "Cancel this landing" : "Leave the queue"}
          class="ml-auto"
          disabled={action.busy}
          onClick={() => action.run(dismiss)}
        />
      </div>
    </>
  );
}
