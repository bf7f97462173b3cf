// What a check has to say: the end of its output, the files that changed under it, or the approval that it needs.

import type { VNode } from "preact";
import type { CheckReport } from "../../../protocol/check_report.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { type Resource, useResource } from "../../client/use_resource.ts";
import { HookApproval } from "../repos/hook_approval.tsx";
import { ScriptOutput } from "../script_output.tsx";

const SHOWN_FILES = 10;

export function useCheckReport(worktreeId: string): Resource<CheckReport> {
  return useResource((api) => api.checks.report(worktreeId), { key: worktreeId, topic: `check:${worktreeId}` });
}

interface Props {
  worktree: Worktree;
  report: Resource<CheckReport>;
  showsOutput?: boolean;
}

export function CheckDetails({ worktree, report: { data, reload }, showsOutput = true }: Props): VNode | null {
  const api = useApi();
  if (!data) return null;
  const { unapproved, changedFiles, styledOutput } = data;
  // The approval was asked for in order to run it. The landing queue goes on by itself.
  const onAnswered = (): unknown => worktree.landing ? reload() : api.checks.start(worktree.id).then(reload, reload);
  if (unapproved) return <HookApproval repoId={worktree.repoId} hooks={unapproved} onAnswered={onAnswered} />;
  return (
    <>
      {changedFiles.length > 0 && (
        <p class="text-sm text-muted wrap-anywhere">
          These files changed while it ran, perhaps by the check itself:{" "}
          <span class="font-mono text-xs text-ink">{makeVisible(changedFiles.slice(0, SHOWN_FILES).join(", "))}</span>
          {changedFiles.length > SHOWN_FILES && " and more"}
        </p>
      )}
      {showsOutput && <ScriptOutput label="Check output" styled={styledOutput} />}
    </>
  );
}
