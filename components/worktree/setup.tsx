// A worktree's setup while it is unfinished: the approval that it needs, its output, and a retry.

import { CircleX, LoaderCircle, ShieldQuestionMark } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SetupReport, Worktree } from "../../protocol/worktrees.ts";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { HookApproval } from "./repos/hook_approval.tsx";
import { CODE_FRAME } from "../ui/text/code.tsx";
import { Button } from "../ui/button.tsx";
import { Actions } from "../ui/modal.tsx";
import { Notice } from "../ui/notice.tsx";
import { useAction } from "../ui/use_action.ts";

const HEADINGS = {
  unapproved: ["Setup needs your approval", ShieldQuestionMark, "text-attention"],
  running: ["Setting up", LoaderCircle, "animate-spin text-accent"],
  failed: ["Setup failed", CircleX, "text-danger"],
} as const;

export function Setup(
  { worktree: { id, repoId, setup }, initial }: { worktree: Worktree; initial: SetupReport },
): VNode | null {
  const api = useApi();
  const { data: report = initial, reload } = useResource((api) => api.worktrees.setupReport(id), {
    key: id,
    topic: `setup:${id}`,
    initial,
  });
  const retry = useAction(() => api.worktrees.retrySetup(id));
  const skip = useAction(() => api.worktrees.skipSetup(id));
  const stop = useAction(() => api.worktrees.stopSetup(id));
  if (!setup) return null;

  const [heading, Icon, colour] = HEADINGS[setup];
  const skipButton = (
    <Button busy={skip.busy} onClick={skip.run}>
      {report.waitingPrompt === null ? "Skip setup" : "Start without setup"}
    </Button>
  );
  return (
    <section
      aria-label="Setup"
      class="flex max-h-[70%] shrink-0 flex-col last:max-h-none last:shrink gap-3 overflow-y-auto border-b bg-surface p-3"
    >
      <div>
        <h2 class="flex items-center gap-2 text-sm font-semibold">
          <Icon size={16} class={colour} /> {heading}
        </h2>
        {report.waitingPrompt !== null && (
          <p class="mt-1 line-clamp-2 text-sm text-muted wrap-anywhere">
            Claude starts when setup has succeeded{report.waitingPrompt ? `, with: “${report.waitingPrompt}”` : "."}
          </p>
        )}
      </div>
      {report.output && setup !== "unapproved" && <Output text={report.output} />}
      <Notice>{skip.error ?? retry.error ?? stop.error ?? report.error}</Notice>
      {report.unapproved
        ? <HookApproval repoId={repoId} hooks={report.unapproved} onAnswered={reload}>{skipButton}</HookApproval>
        : (
          <Actions>
            {setup === "running" ? <Button busy={stop.busy} onClick={stop.run}>Stop</Button> : (
              <>
                {skipButton}
                <Button variant="primary" busy={retry.busy} onClick={retry.run}>Retry</Button>
              </>
            )}
          </Actions>
        )}
    </section>
  );
}

/** Follows its end, unless the user has scrolled up. */
function Output({ text }: { text: string }): VNode {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => void (following.current && box.current?.scrollTo(0, box.current.scrollHeight)), [text]);
  return (
    <pre
      ref={box}
      role="log"
      aria-label="Setup output"
      tabIndex={0}
      onScroll={({ currentTarget: it }) => (following.current = it.scrollHeight - it.scrollTop - it.clientHeight < 20)}
      class={`${CODE_FRAME} max-h-72 min-h-10 overflow-y-auto px-3 py-2 whitespace-pre-wrap wrap-anywhere`}
    >{text}</pre>
  );
}
