import type { RepoData } from "../../components/worktree/repos/repo_view.tsx";
import { listLandings } from "../../core/landing/take_back.ts";
import { readSettings } from "../../core/repos/settings.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import RepoPage from "../../islands/repo.tsx";

export const handler: Handlers<RepoData> = define.handlers({
  async GET({ params, state }) {
    const tracker = state.daemon.repos.tracker(params.id);
    const landings = await listLandings(state.daemon, params.id);
    return { data: { repo: tracker.repo, config: await readSettings(tracker), landings } };
  },
});

const page: Page<RepoData> = define.page(({ data, state }) => (
  <RepoPage
    overview={state.daemon.overview()}
    {...data}
  />
));
export default page;
