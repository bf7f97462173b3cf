// The page of one repository.

import type { VNode } from "preact";
import { type RepoData, RepoView } from "../components/worktree/repos/repo_view.tsx";
import { Shell } from "../components/shell/shell.tsx";
import type { Overview } from "../protocol/live.ts";

export default function RepoPage({ overview, ...data }: RepoData & { overview: Overview }): VNode {
  return (
    <Shell overview={overview} title={data.repo.name} page="settings">
      <RepoView {...data} />
    </Shell>
  );
}
