// Wires the daemon's parts together, and takes them apart in reverse.

import { join } from "node:path";
import type { Emitter } from "../protocol/emitter.ts";
import type { Overview } from "../protocol/live.ts";
import type { Announcement } from "../protocol/push.ts";
import { Credentials } from "./auth/credentials.ts";
import { Devices } from "./auth/devices.ts";
import { Pairing } from "./auth/pairing.ts";
import { AttentionService } from "./attention/attention_service.ts";
import { ClaudeAdapter } from "./agents/claude/adapter.ts";
import { CodexAdapter } from "./agents/codex/adapter.ts";
import { PullRequests } from "./forge/pull_requests.ts";
import { Absence } from "./attention/absence.ts";
import { Backlog } from "./backlog/backlog.ts";
import { AutoCheck } from "./checks/auto_check.ts";
import { Checks } from "./checks/checks.ts";
import { openLandings } from "./landing/mod.ts";
import type { LandingRecords } from "./landing/records.ts";
import { combineReaders } from "./history/combined_reader.ts";
import { History } from "./history/history.ts";
import type { Context, DaemonOptions } from "./context.ts";
import { Machines } from "./machines/machines.ts";
import { Images } from "./sessions/images.ts";
import { newId } from "./platform/ids.ts";
import { Log } from "./platform/log.ts";
import { RequestLog } from "./platform/request_log.ts";
import { Presence } from "./presence.ts";
import { openPreviewServices, type PreviewServices } from "./previews/mod.ts";
import type { OpenPreviewListener } from "./previews/previews.ts";
import { Pruner } from "./pruner.ts";
import { Push } from "./attention/push/push.ts";
import { LimitResumer } from "./sessions/limit_resumer.ts";
import { SavedPrompts } from "./sessions/saved_prompts.ts";
import { SessionService } from "./sessions/session_service.ts";
import { Uploads } from "./sessions/uploads.ts";
import { TerminalService } from "./terminal/terminal_service.ts";
import { Store } from "./platform/store/store.ts";
import { Topics } from "./topics.ts";
import { UsageService } from "./usage/usage_service.ts";
import { FileSearch } from "./worktrees/file_search.ts";
import { openRepoServices, openWorktreeServices, type WorktreeServices } from "./worktrees/mod.ts";
import { AgentReviews } from "./worktrees/review/agent_reviews.ts";
import { sessionPlaces } from "./worktrees/session_places.ts";
import { TurnRecorder } from "./worktrees/turns/recorder.ts";

export interface Daemon extends Context, WorktreeServices, PreviewServices, AsyncDisposable {
  devices: Devices;
  credentials: Credentials;
  pairing: Pairing;
  images: Images;
  uploads: Uploads;
  savedPrompts: SavedPrompts;
  fileSearch: FileSearch;
  history: History;
  claude: ClaudeAdapter;
  sessions: SessionService;
  usage: UsageService;
  pullRequests: PullRequests;
  agentReviews: AgentReviews;
  checks: Checks;
  autoCheck: AutoCheck;
  landings: LandingRecords;
  backlog: Backlog;
  absence: Absence;
  attention: AttentionService;
  push: Push;
  requests: RequestLog;
  /** Names this process, so that a client can tell that the daemon has restarted. */
  run: string;
  machines: Machines;
  announced: Emitter<Announcement>;
  /** With the rows of the other machines, as pages show it. */
  overview(): Overview;
  ownOverview(): Overview;
}

/** The caller holds the data directory's lock. Disposing of the daemon leaves its sessions running. */
export async function startDaemon(options: DaemonOptions, openListener: OpenPreviewListener): Promise<Daemon> {
  await using stack = new AsyncDisposableStack();
  const context: Context = {
    options,
    store: stack.use(await Store.open(join(options.dataDir, "store.db"))),
    log: new Log(join(options.dataDir, "daemon.log")),
    topics: new Topics(),
    presence: new Presence(),
  };
  const devices = new Devices(context);
  const credentials = await Credentials.open(context, devices);
  const pairing = new Pairing(context, devices, credentials.limiter);
  const { repos, worktrees } = stack.use(await openRepoServices(context));
  const waitingUploads = (): string[] =>
    worktrees.records.values().flatMap(({ task }) => [...task?.images ?? [], ...task?.files ?? []]);
  const [images, uploads] = [new Images(context, waitingUploads), new Uploads(context, waitingUploads)];
  const terminals = stack.use(await TerminalService.open(context));
  const claude = stack.use(await ClaudeAdapter.open(context));
  const codex = new CodexAdapter(context);
  const transcripts = combineReaders([codex.transcripts, claude.transcripts]);
  const history = stack.use(History.open(context, transcripts, worktrees.removals));
  const places = sessionPlaces(context, { repos, worktrees });
  const usage = stack.use(new UsageService(context));
  stack.defer(worktrees.removed.on((id) => usage.forgetCost(id)));
  const sessions = stack.use(
    await SessionService.open(context, {
      adapters: [claude, codex],
      terminals,
      history,
      images,
      uploads,
      places,
      worktrees,
      usage,
    }),
  );
  const worktreeServices = stack.use(await openWorktreeServices(context, { repos, worktrees, sessions }));
  stack.use(new TurnRecorder(context.log, { ...worktreeServices, sessions, transcripts: history.conversations }));
  const { conversations } = history;
  const agentReviews = stack.use(new AgentReviews(context, { ...worktreeServices, sessions, conversations }));
  const pullRequests = stack.use(new PullRequests(context, worktreeServices));
  const run = newId();
  const has = (id: string): boolean =>
    !!(worktrees.find(id) ?? sessions.find(id) ?? repos.list().find((it) => it.id === id));
  const machines = stack.use(await Machines.open(context, { run, has }));
  const previewServices = openPreviewServices(context, stack, {
    ...worktreeServices,
    devices,
    sessions,
    terminals,
    openListener,
    machines,
  });
  const checks = stack.use(new Checks(context, worktreeServices));
  const autoCheck = stack.use(new AutoCheck(context, { ...worktreeServices, checks, sessions }));
  const { landings, announced } = stack.use(openLandings(context, { ...worktreeServices, checks, sessions }));
  const backlog = stack.use(new Backlog(context, { ...worktreeServices, sessions }));
  const attention = stack.use(new AttentionService(context, { sessions, worktrees, usage, machines }));
  const requests = new RequestLog(context);
  const ownOverview = (): Overview => ({
    home: options.home,
    run,
    sessions: sessions.list(),
    repos: repos.list(),
    worktrees: worktrees.list(),
    attention: attention.items,
    usage: usage.state,
  });
  const overview = (): Overview => machines.extend(ownOverview());
  const push = stack.use(new Push(context, { devices, attention, sessions, worktrees, machines, overview }));
  for (const source of [announced, machines.announced]) stack.defer(source.on((news) => push.announce(news)));
  stack.use(new LimitResumer(context.log, usage, sessions));
  const absence = stack.use(new Absence(context, worktrees, overview));
  stack.use(new Pruner(context, { transcripts, sessions, worktrees }));

  const running = stack.move();
  return {
    ...context,
    ...worktreeServices,
    ...previewServices,
    ...{ devices, credentials, pairing, images, history, claude, sessions, attention, push, requests },
    pullRequests,
    agentReviews,
    ...{ uploads, savedPrompts: new SavedPrompts(context), fileSearch: new FileSearch() },
    ...{ checks, autoCheck, landings, usage, backlog, absence },
    ...{ machines, announced, run, overview, ownOverview },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
