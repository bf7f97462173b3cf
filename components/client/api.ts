// One daemon's REST API, typed. Only the files in `api/` know a route's path. Components get it from `useApi()`.

import type { Api } from "../../protocol/rest.ts";
import { AgentsApi } from "./api/agents.ts";
import { AttentionApi } from "./api/attention.ts";
import { BacklogApi } from "./api/backlog.ts";
import { ChecksApi } from "./api/checks.ts";
import { DevicesApi } from "./api/devices.ts";
import { HistoryApi } from "./api/history.ts";
import { LandingsApi } from "./api/landings.ts";
import { MachinesApi } from "./api/machines.ts";
import { ImagesApi } from "./api/images.ts";
import { PreviewsApi } from "./api/previews.ts";
import { PromptsApi } from "./api/prompts.ts";
import { PullRequestsApi } from "./api/pull_requests.ts";
import { PushApi } from "./api/push.ts";
import { ReposApi } from "./api/repos.ts";
import { ReviewApi } from "./api/review.ts";
import { SessionsApi } from "./api/sessions.ts";
import { TrashApi } from "./api/trash.ts";
import { TurnsApi } from "./api/turns.ts";
import { UsageApi } from "./api/usage.ts";
import { WorktreesApi } from "./api/worktrees.ts";

export interface DaemonApi {
  /** For the classes of `api/` that are fetched only with the dialog that uses them. */
  http: Api;
  agents: AgentsApi;
  attention: AttentionApi;
  backlog: BacklogApi;
  checks: ChecksApi;
  devices: DevicesApi;
  history: HistoryApi;
  landings: LandingsApi;
  machines: MachinesApi;
  images: ImagesApi;
  previews: PreviewsApi;
  prompts: PromptsApi;
  pullRequests: PullRequestsApi;
  push: PushApi;
  repos: ReposApi;
  review: ReviewApi;
  sessions: SessionsApi;
  trash: TrashApi;
  turns: TurnsApi;
  usage: UsageApi;
  worktrees: WorktreesApi;
}

export function daemonApi(http: Api): DaemonApi {
  return {
    http,
    agents: new AgentsApi(http),
    attention: new AttentionApi(http),
    backlog: new BacklogApi(http),
    checks: new ChecksApi(http),
    devices: new DevicesApi(http),
    history: new HistoryApi(http),
    landings: new LandingsApi(http),
    machines: new MachinesApi(http),
    images: new ImagesApi(http),
    previews: new PreviewsApi(http),
    prompts: new PromptsApi(http),
    pullRequests: new PullRequestsApi(http),
    push: new PushApi(http),
    repos: new ReposApi(http),
    review: new ReviewApi(http),
    sessions: new SessionsApi(http),
    trash: new TrashApi(http),
    turns: new TurnsApi(http),
    usage: new UsageApi(http),
    worktrees: new WorktreesApi(http),
  };
}
