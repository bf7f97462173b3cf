// The dashboard: who needs the user, what waits for a review, and every repository.

import { FolderPlus, Plus, Search, SquareTerminal } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { AbsenceSummary } from "../attention/absence_summary.tsx";
import { Elsewhere } from "../attention/elsewhere.tsx";
import { FirstRun } from "../attention/first_run.tsx";
import { LandingSection } from "../attention/landing_section.tsx";
import { NeedsYou } from "../attention/needs_you.tsx";
import { RepoSection } from "../attention/repo_section.tsx";
import { ToReview } from "../attention/to_review.tsx";
import { useApi, useLive } from "../client/live.ts";
import { useAttention } from "../client/use_attention.ts";
import { EachMachine } from "../machines/each_machine.tsx";
import { MachineScope, OfflineLine } from "../machines/machine_scope.tsx";
import { openNewSession } from "../session/actions.ts";
import { openOverlay } from "../shell/open_overlay.ts";
import { Frame } from "../shell/frame.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { PageBody } from "../ui/layout.tsx";
import { Menu } from "../ui/menu.tsx";
import { toastError } from "../ui/toast.tsx";
import { useSteady } from "../ui/use_steady.ts";
import { BacklogSection } from "../worktree/backlog/backlog_section.tsx";
import type { AbsenceSummary as Summary } from "../../protocol/absence.ts";
import type { WorkSummary } from "../../protocol/work_summary.ts";

export interface DashboardData {
  /** For the finished cards, by worktree. A card fetches one that is missing. */
  summaries: Record<string, WorkSummary>;
  absence: Summary | null;
}

export function DashboardPage(props: DashboardData): VNode {
  return (
    <Frame title="Dashboard" page="dashboard">
      <Board {...props} />
    </Frame>
  );
}

function Board({ summaries, absence }: DashboardData): VNode {
  const { repos, sessions, machines } = useLive();
  useAttention({ sessionIds: [], queue: true });
  const rows = useRef<HTMLDivElement>(null);
  // A card that comes or goes above pushes every row along.
  const steady = useSteady(rows);

  const hasQueue = repos.value.length + sessions.value.length > 0;
  return (
    <PageBody title="Dashboard" actions={<Actions />} wide={hasQueue}>
      <div class={`grid grid-cols-1 items-start gap-6 ${hasQueue ? "xl:grid-cols-2 xl:gap-8" : ""}`}>
        {hasQueue && (
          <div class="flex flex-col gap-6">
            <AbsenceSummary initial={absence} />
            <NeedsYou summaries={summaries} />
            <LandingSection />
            <ToReview />
            <EachMachine Part={BacklogSection} />
          </div>
        )}
        <div ref={rows} class={`flex flex-col gap-6 ${steady ? "" : "pointer-events-none"}`}>
          {machines.value.map(({ name }) => <OfflineLine key={name} machine={name} class="rounded-lg" />)}
          {repos.value.length === 0 && <FirstRun />}
          {repos.value.map((repo) => (
            <MachineScope key={repo.id} machine={repo.machine}>
              <RepoSection repo={repo} />
            </MachineScope>
          ))}
          <EachMachine Part={Elsewhere} />
        </div>
      </div>
    </PageBody>
  );
}

function Actions(): VNode {
  const api = useApi();
  const newShell = (): void => void openNewSession(api, { command: "shell" }).catch(toastError);
  return (
    <>
      <IconButton icon={SquareTerminal} label="New shell" class="max-[22rem]:hidden" onClick={newShell} />
      <Menu
        label="More"
        items={[
          { label: "Shell in home folder", icon: SquareTerminal, run: newShell },
          { label: "Add repository", icon: FolderPlus, run: () => openOverlay({ name: "addRepo" }) },
          { label: "Search and commands", icon: Search, run: () => openOverlay({ name: "palette" }) },
        ]}
      />
      <Button variant="primary" icon={Plus} class="shrink-0 lg:hidden" onClick={() => openOverlay({ name: "newTask" })}>
        New task
      </Button>
    </>
  );
}
