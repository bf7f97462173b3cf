// Settings: devices, notifications, repositories and the trash.

import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { AgentLimit } from "../components/worktree/backlog/backlog_section.tsx";
import { EachMachine } from "../components/machines/each_machine.tsx";
import { RepoList } from "../components/worktree/repos/repo_list.tsx";
import { Devices } from "../components/settings/devices.tsx";
import { Machines } from "../components/settings/machines.tsx";
import { Notifications } from "../components/settings/notifications.tsx";
import { PushLog } from "../components/settings/push_log.tsx";
import { TerminalSettings } from "../components/settings/terminal.tsx";
import { openOverlay } from "../components/shell/open_overlay.ts";
import { App } from "../components/pages/app.tsx";
import { Frame } from "../components/shell/frame.tsx";
import { Trash } from "../components/worktree/trash/trash.tsx";
import { UsageSettings } from "../components/usage/auto_continue.tsx";
import { Button } from "../components/ui/button.tsx";
import { PageBody, Section } from "../components/ui/layout.tsx";
import { useLive } from "../components/client/live.ts";
import type { Device } from "../protocol/devices.ts";
import type { Overview } from "../protocol/live.ts";
import type { PushLogEntry, PushSettings } from "../protocol/push.ts";
import type { TrashEntry } from "../protocol/trash.ts";

export interface SettingsProps {
  overview: Overview;
  /** The device that is looking at the page. */
  deviceId: string;
  devices: Device[];
  push: PushSettings;
  pushLog: PushLogEntry[];
  trash: TrashEntry[];
}

export default function Settings({ overview, deviceId, devices, push, pushLog, trash }: SettingsProps): VNode {
  return (
    <App overview={overview}>
      <Frame title="Settings" page="settings">
        <PageBody title="Settings">
          <Devices initial={devices} ownId={deviceId} />
          <Notifications initial={push} />
          <PushLog initial={pushLog} />
          <UsageSettings />
          <TerminalSettings />
          <Section title="Backlog" actions={<AgentLimit />}>
            <p class="text-sm text-muted">
              A task that waits for a slot starts while fewer agents than this are at work.
            </p>
          </Section>
          <Section
            id="repositories"
            title="Repositories"
            actions={<Button icon={Plus} onClick={() => openOverlay({ name: "addRepo" })}>Add repository</Button>}
          >
            <RepoList />
          </Section>
          <Machines />
          <Section id="trash" title="Trash">
            <Trash initial={trash} />
          </Section>
          <EachMachine Part={RemoteTrash} />
        </PageBody>
      </Frame>
    </App>
  );
}

function RemoteTrash({ machine }: { machine?: string }): VNode | null {
  const isOffline = useLive().isOffline(machine);
  return machine && !isOffline
    ? (
      <Section title={`${machine}: Trash`}>
        <Trash initial={[]} />
      </Section>
    )
    : null;
}
