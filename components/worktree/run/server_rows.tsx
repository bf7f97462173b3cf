// A worktree's servers, one a line, and its run script while that has no server.

import { AppWindow, CircleStop, CircleX, LoaderCircle, Radio, X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Server } from "../../../protocol/servers.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { useApi } from "../../client/live.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAction } from "../../ui/use_action.ts";
import { formatBytes } from "../../ui/words.ts";
import { openPreview, showRunLog } from "./actions.ts";

export const STARTED_BY: Record<Server["startedBy"], string> = {
  run: "the run script",
  setup: "setup",
  session: "a session",
};

interface Props {
  worktree: Worktree;
  class?: string;
  /** In line with a worktree's sessions. */
  isIndented?: boolean;
}

export function ServerRows(
  { worktree: { id, run, servers = [] }, class: extra = "", isIndented }: Props,
): VNode | null {
  if (!run && servers.length === 0) return null;
  const row = { worktreeId: id, isIndented };
  return (
    <ul aria-label="Servers" class={extra}>
      {run && !servers.some(({ startedBy }) => startedBy === "run") && <RunRow {...row} hasFailed={run === "failed"} />}
      {servers.map((server) => <ServerRow key={server.ports[0]} {...row} server={server} />)}
    </ul>
  );
}

interface RowProps {
  worktreeId: string;
  isIndented?: boolean;
}

function RunRow({ hasFailed, ...row }: RowProps & { hasFailed: boolean }): VNode {
  const api = useApi();
  const stop = useAction(() => api.previews.stopRun(row.worktreeId).catch(toastError));
  const [Icon, label] = hasFailed ? [X, "Dismiss the failed run"] : [CircleStop, "Stop the run script"];
  return (
    <Line {...row} buttons={<IconButton icon={Icon} label={label} busy={stop.busy} onClick={stop.run} />}>
      {hasFailed ? <CircleX size={14} class="text-danger" /> : <LoaderCircle size={14} class="text-muted" />}
      <span class={hasFailed ? "text-danger" : ""}>{hasFailed ? "Run failed" : "Running"}</span>
      <span class="truncate text-xs text-muted">{hasFailed ? "See the log" : "No port is open yet"}</span>
    </Line>
  );
}

function ServerRow({ server: { name, ports, memoryBytes, startedBy }, ...row }: RowProps & { server: Server }): VNode {
  const api = useApi();
  const [port = 0] = ports;
  const stop = useAction(() => api.previews.stopServer(row.worktreeId, port).catch(toastError));
  const buttons = (
    <>
      <Button
        variant="ghost"
        icon={AppWindow}
        class="shrink-0 px-2! text-accent!"
        aria-label={`Preview port ${port}`}
        onClick={() => openPreview(api, row.worktreeId, port)}
      >
        Preview
      </Button>
      <IconButton icon={CircleStop} label={`Stop the server on port ${port}`} busy={stop.busy} onClick={stop.run} />
    </>
  );
  return (
    <Line {...row} buttons={buttons}>
      <Radio size={14} class="text-accent" />
      <span class="max-w-1/2 shrink-0 truncate tabular-nums">{ports.map((it) => `:${it}`).join(" ")}</span>
      <span class="truncate text-xs text-muted tabular-nums">
        {formatBytes(memoryBytes)} · {name}
        {startedBy !== "run" && <span class="max-sm:hidden">{` · from ${STARTED_BY[startedBy]}`}</span>}
      </span>
    </Line>
  );
}

function Line(
  { worktreeId, isIndented, buttons, children }: RowProps & { buttons: VNode; children: ComponentChildren },
): VNode {
  return (
    <li class="flex items-center">
      <button
        type="button"
        onClick={() => showRunLog(worktreeId)}
        class={`flex min-h-8 min-w-0 flex-1 items-center gap-2 rounded-md pr-1.5 text-sm whitespace-nowrap -outline-offset-2 hover:bg-sunken touch:min-h-11 ${
          isIndented ? "pl-7.5" : "pl-1.5"
        }`}
      >
        {children}
      </button>
      {buttons}
    </li>
  );
}
