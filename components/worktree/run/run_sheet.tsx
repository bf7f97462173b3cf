// The run script's log, with the buttons that start it, stop it and preview its ports.

import { AppWindow, CircleStop, Play } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { branchName } from "../../../protocol/standing.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi, useLive } from "../../client/live.ts";
import { useResource } from "../../client/use_resource.ts";
import { Button } from "../../ui/button.tsx";
import { Code } from "../../ui/layout.tsx";
import { Actions, Modal } from "../../ui/modal.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAction } from "../../ui/use_action.ts";
import { HookApproval } from "../repos/hook_approval.tsx";
import { ScriptOutput } from "../script_output.tsx";
import { openPreview } from "./actions.ts";
import { STARTED_BY } from "./server_rows.tsx";

interface Props {
  worktreeId: string;
  /** The user chose Run, so the script starts as soon as it may. */
  starts?: boolean;
  onClose(): void;
}

export function RunSheet({ worktreeId, starts = false, onClose }: Props): VNode {
  const worktree = useLive().worktree(worktreeId);
  return (
    <Modal title={worktree ? `Run ${branchName(worktree)}` : "Run"} onClose={onClose}>
      {worktree
        ? <RunDetails worktree={worktree} starts={starts} />
        : <Notice tone="neutral">This worktree has been removed, and its run script has stopped.</Notice>}
    </Modal>
  );
}

function RunDetails({ worktree, starts }: { worktree: Worktree; starts: boolean }): VNode {
  const { id, repoId, ports, servers = [] } = worktree;
  const api = useApi();
  const { data: report, error, reload } = useResource((api) => api.previews.runReport(id), { topic: `run:${id}` });
  const action = useAction((request: "startRun" | "stopRun") => api.previews[request](id).finally(reload));
  const isStartDue = useRef(starts);
  useEffect(() => {
    if (!isStartDue.current || !report?.script) return;
    isStartDue.current = false;
    action.run("startRun");
  }, [report]);
  if (!report) return <Notice>{error}</Notice>;

  const { script, styledOutput, unapproved } = report;
  const isRunning = worktree.run === "running";
  const preview = (port?: number): VNode => (
    <Button
      key={port}
      variant={ports.length > 1 || !isRunning && script ? "secondary" : "primary"}
      icon={AppWindow}
      onClick={() => openPreview(api, id, port)}
    >
      {ports.length > 1 ? `Preview :${port}` : "Preview"}
    </Button>
  );
  const previews = ports.length === 0 && isRunning ? preview() : ports.map(preview);
  const isUnset = !script && !unapproved && !isRunning;
  return (
    <>
      {isUnset
        ? (
          <p class="text-sm text-muted">
            This repository has no run script. That is the command that starts its application, such as{" "}
            <Code>npm run dev</Code>.
          </p>
        )
        : (
          <p class="flex min-w-0 items-baseline gap-2 text-sm">
            <span role="status" class="shrink-0 font-medium">{statusOf(worktree)}</span>
            <code class="truncate font-mono text-xs text-muted">{makeVisible(script)}</code>
          </p>
        )}
      {/* While the log grows, its height is fixed, so that the buttons under it stay where they are. */}
      <div class={`empty:hidden ${isRunning ? "*:h-72" : ""}`}>
        <ScriptOutput label="Run output" styled={styledOutput || (isRunning ? "\n" : "")} />
      </div>
      {servers.filter(({ startedBy }) => startedBy !== "run").map(({ name, ports: [port], startedBy }) => (
        <Notice key={port} tone="neutral">
          {`The server on port ${port}, \`${name}\`, was started by ${STARTED_BY[startedBy]}, so it has no log here.`}
        </Notice>
      ))}
      <Notice>{action.error ?? error ?? report.error}</Notice>
      {unapproved && !isRunning
        ? <HookApproval repoId={repoId} hooks={unapproved} onAnswered={reload}>{previews}</HookApproval>
        : (
          <Actions>
            {isRunning && (
              <Button icon={CircleStop} busy={action.busy} onClick={() => action.run("stopRun")}>Stop</Button>
            )}
            {isUnset && <Button href={`/repos/${repoId}`}>Set a run script</Button>}
            {previews}
            {!isRunning && script && (
              <Button
                variant="primary"
                icon={Play}
                busy={action.busy}
                onClick={() => action.run("startRun")}
              >
                {styledOutput ? "Run again" : "Run"}
              </Button>
            )}
          </Actions>
        )}
    </>
  );
}

function statusOf({ run, servers = [] }: Worktree): string {
  if (run !== "running") return run === "failed" ? "Failed" : "Not running";
  const ports = servers.filter(({ startedBy }) => startedBy === "run").flatMap(({ ports }) => ports);
  return ports.length > 0 ? `Running on port ${ports[0]}` : "Running, with no port open yet";
}
