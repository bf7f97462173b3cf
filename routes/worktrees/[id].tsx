import type { WorktreeData } from "../../components/worktree/worktree_view.tsx";
import type { Daemon } from "../../core/daemon.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import Worktree from "../../islands/worktree.tsx";
import { type Changes, parseReviewView, queryOf, type ReviewView } from "../../protocol/changes.ts";
import type { SetupReport } from "../../protocol/worktrees.ts";
import { pageData } from "../(_http)/remote_page.ts";

export const handler: Handlers<WorktreeData> = define.handlers<WorktreeData>({
  async GET({ url, params: { id }, state: { daemon } }) {
    const { review, setup, undos, worktrees, machines } = daemon;
    const view = parseReviewView(url.searchParams);
    if (!worktrees.find(id) && !machines.holding(id)) await worktrees.catchUp();
    const worktree = worktrees.find(id);
    if (!worktree) {
      const remote = await remoteWorktree(daemon, id, view);
      if (remote) return { data: remote };
      const removal = worktrees.removals.find(id);
      return { data: { id, removal }, status: removal ? 200 : 404 };
    }
    // The page says why, when it asks again.
    const changes = await review.changes(id, view).catch(() => undefined);
    return { data: { id, view, changes, undos: undos.list(id), setup: await setup.report(id) } };
  },
});

async function remoteWorktree(daemon: Daemon, id: string, view: ReviewView): Promise<WorktreeData | undefined> {
  const link = await daemon.machines.search(id);
  if (!link?.mirror.worktrees.get(id)) return;
  const scope = queryOf({ turn: view.turn, scope: view.scope });
  const [changes, setup] = await Promise.all([
    pageData<Changes>(daemon, link, `/worktrees/${id}/changes${scope}`, ["files", "comments", "sentComments"]),
    pageData<SetupReport>(daemon, link, `/worktrees/${id}/setup`, ["state"]),
  ]);
  return { id, view, changes, setup };
}

const page: Page<WorktreeData> = define.page(({ data, state }) => (
  <Worktree overview={state.daemon.overview()} {...data} />
));
export default page;
