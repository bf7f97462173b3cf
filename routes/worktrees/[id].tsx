import type { WorktreeData } from "../../components/worktree/worktree_view.tsx";
import type { Daemon } from "../../core/daemon.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import WorktreePage from "../../islands/worktree.tsx";
import { type Changes, parseReviewView, queryOf, type ReviewView } from "../../protocol/changes.ts";
import { branchName } from "../../protocol/standing.ts";
import type { SetupReport } from "../../protocol/worktrees.ts";
import { overviewOn, pageData } from "../(_http)/remote_page.ts";

export const handler: Handlers<WorktreeData> = define.handlers<WorktreeData>({
  async GET({ url, params: { id }, state: { daemon } }) {
    const { review, runs, setup, undos, worktrees, machines } = daemon;
    const view = parseReviewView(url.searchParams);
    if (!worktrees.find(id) && !machines.holding(id)) await worktrees.catchUp();
    const worktree = worktrees.find(id);
    if (!worktree) {
      const remote = await remoteWorktree(daemon, id, view);
      if (remote) return { data: remote };
      const removal = worktrees.removals.find(id);
      if (!removal) return { data: { id, name: "Worktree not found" }, status: 404 };
      return { data: { id, name: branchName(removal), removal } };
    }
    // The page says why, when it asks again.
    const changes = await review.changes(id, view).catch(() => undefined);
    const scripts = { setup: await setup.report(id), hasRunScript: await runs.hasScript(id) };
    return { data: { id, name: branchName(worktree), view, changes, undos: undos.list(id), ...scripts } };
  },
});

async function remoteWorktree(daemon: Daemon, id: string, view: ReviewView): Promise<WorktreeData | undefined> {
  const link = await daemon.machines.search(id);
  const worktree = link?.mirror.worktrees.get(id);
  if (!link || !worktree) return;
  const scope = queryOf({ turn: view.turn, scope: view.scope });
  const [changes, setup] = await Promise.all([
    pageData<Changes>(daemon, link, `/worktrees/${id}/changes${scope}`, ["files", "comments", "sentComments"]),
    pageData<SetupReport>(daemon, link, `/worktrees/${id}/setup`, ["state"]),
  ]);
  return {
    id,
    name: branchName(worktree),
    view,
    changes,
    setup,
    hasRunScript: link.mirror.repos.get(worktree.repoId)?.hasRun,
  };
}

const page: Page<WorktreeData> = define.page(({ data, state }) => (
  <WorktreePage overview={overviewOn(state.daemon, state.daemon.machines.holding(data.id))} {...data} />
));
export default page;
