// The page of one worktree.

import type { VNode } from "preact";
import { NextTask } from "../components/attention/next_task.tsx";
import { Shell } from "../components/shell/shell.tsx";
import { type WorktreeData, WorktreeView } from "../components/worktree/worktree_view.tsx";
import type { Overview } from "../protocol/live.ts";

export default function WorktreePage({ overview, ...data }: WorktreeData & { overview: Overview }): VNode {
  return (
    <Shell ownHeader overview={overview} title={data.name}>
      <WorktreeView {...data} />
      <NextTask after={data.id} />
    </Shell>
  );
}
