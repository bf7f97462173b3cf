// Several terminals side by side.

import type { VNode } from "preact";
import { App } from "../components/pages/app.tsx";
import { Frame } from "../components/shell/frame.tsx";
import { Panes } from "../components/session/terminal/panes.tsx";
import type { Overview } from "../protocol/live.ts";

export default function Watch({ overview }: { overview: Overview }): VNode {
  return (
    <App overview={overview}>
      <Frame title="Side by side" page="watch">
        <Panes />
      </Frame>
    </App>
  );
}
