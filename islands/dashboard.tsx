// The dashboard: who needs the user, and then every repository.

import { FolderPlus, Plus, Search, SquareTerminal } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Elsewhere } from "../components/attention/elsewhere.tsx";
import { FirstRun } from "../components/attention/first_run.tsx";
import { NeedsYou } from "../components/attention/needs_you.tsx";
import { RepoSection } from "../components/attention/repo_section.tsx";
import { useApi, useLive } from "../components/client/live.ts";
import { useAttention } from "../components/client/use_attention.ts";
import { openNewSession } from "../components/session/actions.ts";
import { openOverlay } from "../components/shell/open_overlay.ts";
import { Shell } from "../components/shell/shell.tsx";
import { Button, IconButton } from "../components/ui/button.tsx";
import { PageBody } from "../components/ui/layout.tsx";
import { Menu } from "../components/ui/menu.tsx";
import { toastError } from "../components/ui/toast.tsx";
import { useSteady } from "../components/ui/use_steady.ts";
import type { Overview } from "../protocol/live.ts";

export default function Dashboard({ overview }: { overview: Overview }): VNode {
  return (
    <Shell overview={overview} title="Dashboard" page="dashboard">
      <Board />
    </Shell>
  );
}

function Board(): VNode {
  const { repos, sessions } = useLive();
  useAttention({ sessionIds: [], queue: true });
  const rows = useRef<HTMLDivElement>(null);
  // A card that comes or goes above pushes every row along.
  const steady = useSteady(rows);

  return (
    <PageBody title="Dashboard" actions={<Actions />}>
      {repos.value.length + sessions.value.length > 0 && <NeedsYou />}
      <div ref={rows} class={`flex flex-col gap-6 ${steady ? "" : "pointer-events-none"}`}>
        {repos.value.length === 0 && <FirstRun />}
        {repos.value.map((repo) => <RepoSection key={repo.id} repo={repo} />)}
        <Elsewhere />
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
