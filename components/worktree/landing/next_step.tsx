// The buttons of a landing that is in the queue or has stepped aside: its next step, and the way out.

import { ArrowDownToLine, GitMerge, Wrench, X } from "lucide-preact";
import type { VNode } from "preact";
import { hasEnded, isInLine, type QueuedLanding } from "../../../protocol/landings.ts";
import { useLive } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { useSettled } from "../../ui/use_steady.ts";
import { SendFailure } from "../checks/send_failure.tsx";
import { AskToResolve } from "../warnings.tsx";

interface Props {
  landing: QueuedLanding;
  /** The work that is on the screen. Without it, there is no way to join again from here. */
  version?: string;
  /** It is on the worktree's page, which has its own buttons for a conflict and a failed check. */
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
  const conflictsWithBase = worktrees.value.find(({ id }) => id === worktreeId)?.conflicts.some((it) => !it.worktreeId);
  const isForAgent = isAside && (cause === "conflict" || cause === "check");

  return (
    <>
      <Notice>{action.error}</Notice>
      <div class="-mr-1.5 flex flex-wrap items-center gap-1.5">
        {cause === "diverged" && checkout && (
          <Button
            variant="primary"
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
        {isForAgent && !isOnItsPage && (cause === "check"
          ? <SendFailure worktreeId={worktreeId} onSent={dismiss} />
          : <AskToResolve worktreeId={worktreeId} onAsked={() => action.run(dismiss)} />)}
        {isAside && cause === "setup" && (
          <Button
            variant="primary"
            icon={Wrench}
            aria-disabled={!isSeen}
            onClick={() => isSeen && action.run(() => api.worktrees.retrySetup(worktreeId).then(rejoin))}
          >
            Set up and land
          </Button>
        )}
        {isAside && !(cause === "conflict" && conflictsWithBase) && (
          <Button
            variant={isForAgent || cause === "setup" ? "secondary" : "primary"}
            icon={GitMerge}
            aria-disabled={!isSeen}
            busy={action.busy}
            onClick={() => isSeen && action.run(rejoin)}
          >
            {cause === "changed" ? "Land again" : cause === "setup" ? "Skip setup" : "Try again"}
          </Button>
        )}
        {isAside && cause === "changed" && !isOnItsPage && (
          <Button href={`/worktrees/${worktreeId}?scope=unreviewed`}>Review</Button>
        )}
        <IconButton
          icon={X}
          label={hasEnded(landing) ? "Dismiss" : isInLine(landing) ? "Cancel this landing" : "Leave the queue"}
          class="ml-auto"
          onClick={() => action.run(dismiss)}
        />
      </div>
    </>
  );
}
