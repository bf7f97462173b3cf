// What the last step of the landing bar has to say, beyond that it worked. It stays until it is dismissed.

import { ExternalLink, X } from "lucide-preact";
import type { VNode } from "preact";
import type { Pushed } from "../../protocol/changes.ts";
import { IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { AskToResolve } from "./warnings.tsx";

export interface Outcome {
  error?: string | null;
  warning?: string;
  pushed?: Pushed;
  /** The error is a conflict that the page does not show anywhere else. */
  canResolve?: boolean;
}

export function StepOutcome(props: Outcome & { worktreeId: string; onDismiss(): void }): VNode | null {
  const { error, warning, pushed, canResolve, worktreeId, onDismiss } = props;
  if (!error && !warning && !pushed) return null;
  return (
    <div class="flex items-start gap-1">
      <div class="flex max-h-48 min-w-0 flex-1 flex-col gap-2 overflow-y-auto" tabIndex={0}>
        <Notice>{error}</Notice>
        {pushed && <PushedNotice {...pushed} />}
        <Notice tone="neutral">{warning}</Notice>
        {canResolve && (
          <div class="self-end">
            <AskToResolve worktreeId={worktreeId} onAsked={onDismiss} />
          </div>
        )}
      </div>
      <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
    </div>
  );
}

function PushedNotice({ remote, pullRequestUrl }: Pushed): VNode {
  return (
    <Notice tone="accent">
      Pushed to {remote}. {pullRequestUrl && (
        <a
          href={pullRequestUrl}
          target="_blank"
          rel="noreferrer"
          class="inline-flex items-center gap-1 font-medium underline"
        >
          Open a pull request <ExternalLink size={14} />
        </a>
      )}
    </Notice>
  );
}
