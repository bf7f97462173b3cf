// A worktree's page, through its whole life: being set up, being reviewed, and removed.

import { Hourglass } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isAgent } from "../../protocol/agents.ts";
import type { Changes as ChangesData, ReviewView } from "../../protocol/changes.ts";
import type { RemovedWorktree } from "../../protocol/trash.ts";
import type { Undo } from "../../protocol/turns.ts";
import type { SetupReport } from "../../protocol/worktrees.ts";
import { useLive } from "../client/live.ts";
import { navigate } from "../shell/navigate.ts";
import { AgentPanel } from "./agent_panel.tsx";
import { WaitingTask } from "./backlog/waiting_task.tsx";
import { Changes } from "./changes/changes.tsx";
import { Header } from "./header.tsx";
import { ForkHold } from "./pull_request/fork_hold.tsx";
import { Removed } from "./removed.tsx";
import { ScriptPanel } from "./script_panel.tsx";
import { Setup } from "./setup.tsx";
import { Teardown } from "./teardown.tsx";
import { Undos } from "./turns/undos.tsx";
import { useReviewView } from "./use_review_view.ts";

export interface WorktreeData {
  id: string;
  /** What the address asks for. */
  view?: ReviewView;
  setup?: SetupReport;
  /** Missing if the worktree cannot be read. */
  changes?: ChangesData;
  undos?: Undo[];
  /** In place of those, for one that Arboretum has removed. */
  removal?: RemovedWorktree;
}

export function WorktreeView(
  { id, setup, changes, undos, removal, view: initialView }: WorktreeData,
): VNode {
  const [view, setView] = useReviewView(id, initialView);
  const live = useLive();
  const worktree = live.worktree(id);

  // Whoever watches a task being set up goes on to its session, in place of this page in the history.
  const newest = live.sessions.value.findLast((it) => it.worktreeId === id && isAgent(it.command) && !it.readOnly)?.id;
  const atFirst = useRef(newest);
  useEffect(() => {
    const wasWaiting = typeof setup?.waitingPrompt === "string";
    if (wasWaiting && newest && newest !== atFirst.current) navigate(`/sessions/${newest}`, { replace: true });
  }, [newest]);

  if (!worktree) return <Removed id={id} initial={removal} />;
  const isUnderWay = !worktree.waiting && (!worktree.setup || worktree.setup === "offered");
  const hasMore = isUnderWay || worktree.changedFiles > 0 || worktree.ahead > 0;
  return (
    <>
      <Header worktree={worktree} hasRunScript={live.repo(worktree.repoId)?.hasRun} />
      <Teardown worktreeId={id} />
      <Undos worktreeId={id} initial={undos} />
      {worktree.setup === "untrusted"
        ? <ForkHold worktree={worktree} />
        : worktree.setup && <Setup worktree={worktree} state={worktree.setup} initial={setup} />}
      {worktree.waiting && (
        <ScriptPanel label="Backlog" title="Waiting to start" icon={Hourglass} iconClass="text-muted">
          <div class="max-w-2xl">
            <WaitingTask worktree={worktree} />
          </div>
        </ScriptPanel>
      )}
      {hasMore && <Changes worktreeId={id} initial={changes} view={view} onView={setView} />}
      {hasMore && worktree.setup !== "untrusted" && (
        <AgentPanel
          worktreeId={id}
          onOpen={(place) => setView({ ...view, ...place })}
        />
      )}
    </>
  );
}
