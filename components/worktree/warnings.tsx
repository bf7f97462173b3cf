// What stands between a worktree and landing: an unfinished operation, commits by others, and conflicts.

import { Sparkles, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useDeliveryToast } from "./use_delivery_toast.ts";
import { useAgentName } from "../client/use_agents.ts";
import type { Changes } from "../../protocol/changes.ts";
import { branchName } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { useApi, useLive } from "../client/live.ts";
import { Button, type ButtonProps } from "../ui/button.tsx";
import { Card, Row } from "../ui/layout.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { count } from "../ui/words.ts";
import { SiblingActions } from "./landing/sibling_actions.tsx";
import { variantFor } from "./suggested_step.ts";

const SHOWN = 4;

export function Warnings({ worktree, changes }: { worktree: Worktree; changes?: Changes }): VNode | null {
  const { id, base, operation, incoming, landing } = worktree;
  // The panel of a landing that stopped at the conflict with the base states that conflict.
  const conflicts = worktree.conflicts.filter(({ worktreeId }) => worktreeId || landing?.cause !== "conflict");
  const ask = <AskToResolve worktreeId={id} variant={variantFor(worktree, "resolve")} />;
  const live = useLive();
  if (!operation && !incoming && conflicts.length === 0) return null;
  return (
    <Card>
      {operation && (
        <Warning action={operation !== "bisect" && ask}>
          A {operation} is in progress. Finish or abort it in a session.
        </Warning>
      )}
      {incoming && (
        <Warning>
          <span class="font-medium">{incoming.from}</span> has {count(incoming.commits, "commit")}{" "}
          that this worktree lacks. Press Update before you push or land.
        </Warning>
      )}
      {conflicts.slice(0, SHOWN).map(({ worktreeId, files, ref = base }) => {
        const sibling = live.worktree(worktreeId);
        return (
          <Warning
            key={worktreeId}
            action={sibling
              ? <SiblingActions {...{ worktree, sibling, changes }} />
              : !worktreeId && !operation && landing?.state !== "fixing" && ask}
          >
            Conflicts with {sibling
              ? (
                <a href={`/worktrees/${sibling.id}`} class="font-medium underline">
                  {branchName(sibling)}
                </a>
              )
              : <span class="font-medium">{ref}</span>} in{" "}
            <span class="font-mono text-xs">{files.slice(0, SHOWN).join(", ")}</span>
            {files.length > SHOWN && ` and ${count(files.length - SHOWN, "other file")}`}
          </Warning>
        );
      })}
      {conflicts.length > SHOWN && (
        <Warning>Conflicts with {count(conflicts.length - SHOWN, "other worktree")} too</Warning>
      )}
    </Card>
  );
}

function Warning({ action, children }: { action?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <Row class="flex-wrap justify-end text-sm">
      <TriangleAlert size={16} class="text-danger" />
      <p class="min-w-0 flex-1 basis-48 wrap-anywhere">{children}</p>
      {action}
    </Row>
  );
}

interface AskProps extends Pick<ButtonProps, "variant"> {
  worktreeId: string;
  onAsked?(): void;
}

export function AskToResolve({ worktreeId, onAsked, variant = "primary" }: AskProps): VNode {
  const api = useApi();
  const agent = useAgentName(worktreeId);
  const toastDelivery = useDeliveryToast(worktreeId);
  const ask = useAction(() => api.worktrees.askToResolve(worktreeId).then(toastDelivery, toastError).then(onAsked));
  return (
    <Button variant={variant} icon={Sparkles} class="min-w-max!" busy={ask.busy} onClick={ask.run}>
      Ask {agent} to resolve
    </Button>
  );
}
