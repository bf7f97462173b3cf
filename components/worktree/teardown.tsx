// A worktree's teardown hook while it runs.

import { LoaderCircle } from "lucide-preact";
import type { VNode } from "preact";
import { useApi } from "../client/live.ts";
import { useResource } from "../client/use_resource.ts";
import { Button } from "../ui/button.tsx";
import { Actions } from "../ui/modal.tsx";
import { toastError } from "../ui/toast.tsx";
import { useAction } from "../ui/use_action.ts";
import { ScriptOutput } from "./script_output.tsx";
import { ScriptPanel } from "./script_panel.tsx";

export function Teardown({ worktreeId: id }: { worktreeId: string }): VNode | null {
  const api = useApi();
  const { data: report } = useResource((api) => api.worktrees.teardownReport(id), { key: id, topic: `teardown:${id}` });
  const stop = useAction(() => api.worktrees.stopTeardown(id).catch(toastError));
  if (!report?.running) return null;
  return (
    <ScriptPanel label="Teardown" title="Running teardown" icon={LoaderCircle} iconClass="animate-spin text-accent">
      <ScriptOutput label="Teardown output" styled={report.styledOutput} />
      <Actions>
        <Button busy={stop.busy} onClick={stop.run}>Stop teardown</Button>
      </Actions>
    </ScriptPanel>
  );
}
