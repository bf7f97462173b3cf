// The body of a failed check's card in Needs you.

import { RotateCw, X } from "lucide-preact";
import type { VNode } from "preact";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { CheckDetails, useCheckReport } from "./check_details.tsx";
import { SendFailure } from "./send_failure.tsx";

export function CheckCard({ worktree }: { worktree: Worktree }): VNode {
  const api = useApi();
  const { id, check, checkAlert } = worktree;
  const report = useCheckReport(id);
  return (
    <>
      <p class="text-sm wrap-anywhere">{checkAlert?.message}.</p>
      <CheckDetails worktree={worktree} report={report} />
      <div class="-mr-1.5 flex flex-wrap items-center gap-1.5">
        {check?.state === "failed" && (
          <>
            <SendFailure worktreeId={id} />
            <Button icon={RotateCw} onClick={() => api.checks.start(id).catch(toastError)}>Run again</Button>
          </>
        )}
        <IconButton icon={X} label="Dismiss" class="ml-auto" onClick={() => api.checks.dismiss(id).catch(toastError)} />
      </div>
    </>
  );
}
