// Several terminals side by side.

import type { VNode } from "preact";
import { Shell } from "../components/shell/shell.tsx";
import { Panes } from "../components/session/terminal/panes.tsx";
import type { Overview } from "../protocol/live.ts";

export default function Watch({ overview }: { overview: Overview }): VNode {
  return (
    <Shell overview={overview} title="Side by side" page="watch">
      <Panes />
    </Shell>
  );
}
