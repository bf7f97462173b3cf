// The ways into the run script's log from a worktree's page: a button, and a link from a preview.

import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { runLogPath } from "../../../protocol/previews.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { Button } from "../../ui/button.tsx";
import { showRunLog, startRun } from "./actions.ts";

/** While the script runs, its row takes this button's place. */
export function RunButton({ worktree: { id, run } }: { worktree: Worktree }): VNode | null {
  return run === "running" ? null : <Button icon={Play} onClick={() => startRun(id)}>Run</Button>;
}

export function useLinkedRunLog(worktreeId: string): void {
  useEffect(() => {
    if (location.pathname + location.search !== runLogPath(worktreeId)) return;
    history.replaceState(null, "", location.pathname);
    showRunLog(worktreeId);
  }, []);
}
