// Several attempts at one prompt, side by side.

import type { VNode } from "preact";
import { Shell } from "../components/shell/shell.tsx";
import { AttemptsView } from "../components/worktree/backlog/attempts_view.tsx";
import type { Overview } from "../protocol/live.ts";

export interface AttemptsProps {
  overview: Overview;
  group: string;
}

export default function Attempts({ overview, group }: AttemptsProps): VNode {
  return (
    <Shell overview={overview} title="Attempts">
      <AttemptsView group={group} />
    </Shell>
  );
}
