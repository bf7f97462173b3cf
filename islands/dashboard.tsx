// The dashboard: who needs the user, what waits for a review, and every repository.

import { FolderPlus, Plus, Search, SquareTerminal } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { AbsenceSummary } from "../components/attention/absence_summary.tsx";
import { Elsewhere } from "../components/attention/elsewhere.tsx";
import { FirstRun } from "../components/attention/first_run.tsx";
import { LandingSection } from "../components/attention/landing_section.tsx";
import { NeedsYou } from "../components/attention/needs_you.tsx";
import { RepoSection } from "../components/attention/repo_section.tsx";
import { ToReview } from "../components/attention/to_review.tsx";
import { useApi, useLive } from "../components/client/live.ts";
import { useAttention } from "../components/client/use_attention.ts";
import { EachMachine } from "../components/machines/each_machine.tsx";
import { MachineScope, OfflineLine } from "../components/machines/machine_scope.tsx";
import { openNewSession } from "../components/session/actions.ts";
import { openOverlay } from "../components/shell/open_overlay.ts";
import { Shell } from "../components/shell/shell.tsx";
import { Button, IconButton } from "../components/ui/button.tsx";
import { PageBody } from "../components/ui/layout.tsx";
import { Menu } from "../components/ui/menu.tsx";
import { toastError } from "../components/ui/toast.tsx";
import { useSteady } from "../components/ui/use_steady.ts";
import { BacklogSection } from "../components/worktree/backlog/backlog_section.tsx";
import type { AbsenceSummary as Summary } from "../protocol/absence.ts";
import type { Overview } from "../protocol/live.ts";
import type { WorkSummary } from "../protocol/work_summary.ts";

export interface DashboardProps {
  overview: Overview;
  /** For the finished cards, by worktree. A card fetches one that is missing. */
  summaries: Record<string, WorkSummary>;
  absence: Summary | null;
}

export default function Dashboard({ overview, ...props }: DashboardProps): VNode {
  return (
    <Shell overview={overview} title="Dashboard" page="dashboard">
      <Board {...props} />
    </Shell>
  );
}

function Board({ summaries, absence }: Omit<DashboardProps, "overview">): VNode {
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
