// The page of one repository.

import type { VNode } from "preact";
import { type RepoData, RepoView } from "../components/worktree/repos/repo_view.tsx";
import { App } from "../components/pages/app.tsx";
import { Frame } from "../components/shell/frame.tsx";
import type { Overview } from "../protocol/live.ts";

export default function RepoPage({ overview, ...data }: RepoData & { overview: Overview }): VNode {
  return (
    <App overview={overview}>
      <Frame machine={overview.machine} title={data.repo.name} page="settings">
        <RepoView {...data} />
      </Frame>
    </App>
  );
}
