// Settings: devices, notifications, repositories and the trash.

import type { VNode } from "preact";
import { Shell } from "../components/shell/shell.tsx";
import { PageBody } from "../components/ui/layout.tsx";
import type { Overview } from "../protocol/live.ts";

export interface SettingsProps {
  overview: Overview;
}

export default function Settings({ overview }: SettingsProps): VNode {
  return (
    <Shell overview={overview} title="Settings" page="settings">
      <PageBody title="Settings" />
    </Shell>
  );
}
