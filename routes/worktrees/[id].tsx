import type { WorktreeData } from "../../components/worktree/worktree_view.tsx";
import { define, type Handlers, type Page } from "../../host/define.ts";
import WorktreePage from "../../islands/worktree.tsx";
import { parseReviewView } from "../../protocol/changes.ts";
import { branchName } from "../../protocol/standing.ts";

export const handler: Handlers<WorktreeData> = define.handlers<WorktreeData>({
  async GET({ url, params: { id }, state: { daemon: { review, runs, setup, undos, worktrees } } }) {
    if (!worktrees.find(id)) await worktrees.catchUp();
    const worktree = worktrees.find(id);
    if (!worktree) {
      const removal = worktrees.removals.find(id);
      if (!removal) return { data: { id, name: "Worktree not found" }, status: 404 };
      return { data: { id, name: branchName(removal), removal } };
    }
    const view = parseReviewView(url.searchParams);
    // The page says why, when it asks again.
    const changes = await review.changes(id, view).catch(() => undefined);
    const scripts = { setup: await setup.report(id), hasRunScript: await runs.hasScript(id) };
    return { data: { id, name: branchName(worktree), view, changes, undos: undos.list(id), ...scripts } };
  },
});

const page: Page<WorktreeData> = define.page(({ data, state }) => (
  <WorktreePage overview={state.daemon.overview()} {...data} />
));
export default page;
