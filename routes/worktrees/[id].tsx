import type { WorktreeData } from "../../components/worktree/worktree_view.tsx";
import { define, type Handlers, type Page } from "../../host/define.ts";
import WorktreePage from "../../islands/worktree.tsx";

export const handler: Handlers<WorktreeData> = define.handlers({
  async GET({ params: { id }, state: { daemon: { review, tasks, worktrees } } }) {
    // The page says why, when it asks again.
    const changes = await review.changes(id).catch(() => undefined);
    return { data: { changes, setup: await tasks.report(id), worktree: worktrees.get(id) } };
  },
});

const page: Page<WorktreeData> = define.page(({ data, state }) => (
  <WorktreePage overview={state.daemon.overview()} {...data} />
));
export default page;
