// The check on a worktree's page, above its diff.

import { ChevronDown, ChevronUp, Play, Square } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Actions } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { variantFor } from "../suggested_step.ts";
import { CheckBadge } from "./check_badge.tsx";
import { CheckDetails, useCheckReport } from "./check_details.tsx";
import { SendFailure } from "./send_failure.tsx";

export function CheckPanel({ worktree }: { worktree: Worktree }): VNode {
  const api = useApi();
  const { id, check, checkAlert, landing } = worktree;
  const report = useCheckReport(id);
  const { error, output, unapproved } = report.data ?? {};
  const hasFailed = check?.state === "failed";
  const isPending = check?.state === "queued" || check?.state === "running";
  const [chosen, setOpen] = useState<boolean>();
  const isOpen = chosen ?? hasFailed;
  const toggle = useAction(() => isPending ? api.checks.stop(id) : api.checks.start(id));

  return (
    <section
      aria-label="Check"
      class="flex flex-col gap-2 rounded-lg border bg-surface px-3 py-1.5 *:not-first:last:mb-1.5"
    >
      <div class="-mr-1.5 flex flex-wrap items-center gap-1.5">
        <span class="mr-auto flex text-sm text-muted">{check ? <CheckBadge check={check} /> : "Not checked yet"}</span>
        {!unapproved && (
          <Button variant="ghost" icon={isPending ? Square : Play} busy={toggle.busy} onClick={toggle.run}>
            {isPending ? "Stop" : check ? "Run again" : "Run check"}
          </Button>
        )}
        {output && (
          <IconButton
            icon={isOpen ? ChevronUp : ChevronDown}
            label={isOpen ? "Hide its output" : "Show its output"}
            onClick={() => setOpen(!isOpen)}
          />
        )}
      </div>
      <Notice>{toggle.error ?? report.error}</Notice>
      {!unapproved && error && <p class="text-sm text-muted wrap-anywhere">{checkAlert?.message ?? error}.</p>}
      <CheckDetails worktree={worktree} report={report} showsOutput={isOpen} />
      {hasFailed && landing?.state !== "fixing" && (
        <Actions>
          <SendFailure worktreeId={id} variant={variantFor(worktree, "fix")} />
        </Actions>
      )}
    </section>
  );
}
