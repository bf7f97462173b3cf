import type { RepoData } from "../../components/worktree/repos/repo_view.tsx";
import { listLandings } from "../../core/landing/take_back.ts";
import { Refusal } from "../../core/platform/refusal.ts";
import { readSettings } from "../../core/repos/settings.ts";
import { define, type Handlers, type Page } from "../../host/define.ts";
import RepoPage from "../../islands/repo.tsx";
import type { RepoConfig } from "../../protocol/worktrees.ts";
import { overviewOn, pageData } from "../(_http)/remote_page.ts";

export const handler: Handlers<RepoData> = define.handlers({
  async GET({ params, state }) {
    const link = state.daemon.machines.holding(params.id);
    const repo = link?.mirror.repos.get(params.id);
    if (link && repo) {
      const config = await pageData<RepoConfig>(state.daemon, link, `/repos/${repo.id}/settings`, ["settings", "file"]);
      if (config) return { data: { repo, config, landings: [] } };
      throw new Refusal(
        "unavailable",
        link.machine.problem ?? `${repo.machine} did not send this repository's settings`,
      );
    }
    const tracker = state.daemon.repos.tracker(params.id);
    const landings = await listLandings(state.daemon, params.id);
    return { data: { repo: tracker.repo, config: await readSettings(tracker), landings } };
  },
});

const page: Page<RepoData> = define.page(({ data, state }) => (
  <RepoPage
    overview={overviewOn(state.daemon, state.daemon.machines.holding(data.repo.id))}
    {...data}
  />
));
export default page;
