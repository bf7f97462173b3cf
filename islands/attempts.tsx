// Several attempts at one prompt, side by side.

import type { VNode } from "preact";
import { App } from "../components/pages/app.tsx";
import { Frame } from "../components/shell/frame.tsx";
import { AttemptsView } from "../components/worktree/backlog/attempts_view.tsx";
import type { Overview } from "../protocol/live.ts";

export interface AttemptsProps {
  overview: Overview;
  group: string;
}

export default function Attempts({ overview, group }: AttemptsProps): VNode {
  return (
    <App overview={overview}>
      <Frame title="Attempts">
        <AttemptsView group={group} />
      </Frame>
    </App>
  );
}
