// The application, opened at a worktree.

import type { VNode } from "preact";
import { App } from "../components/pages/app.tsx";
import { WorktreePage } from "../components/pages/worktree_page.tsx";
import type { WorktreeData } from "../components/worktree/worktree_view.tsx";
import type { Overview } from "../protocol/live.ts";

export type WorktreeProps = WorktreeData & { overview: Overview };

export default function Worktree({ overview, ...data }: WorktreeProps): VNode {
  return (
    <App overview={overview}>
      <WorktreePage {...data} />
    </App>
  );
}
