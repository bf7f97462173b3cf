// Repositories and worktrees: watching them, and taking a worktree from creation to removal.

import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import { Git, type Timeouts } from "../git/run.ts";
import { type SessionAccess, WorktreeSessions } from "./worktree_sessions.ts";
import { ScriptRunner } from "../scripts/script_runner.ts";
import { Checkpoints } from "./checkpoints/checkpoints.ts";
import { Undos } from "./checkpoints/undos.ts";
import type { Dependencies } from "./dependencies.ts";
import { DiskMeter } from "./disk/disk_meter.ts";
import { Repos } from "../repos/repos.ts";
import { fetchWhenViewed } from "./remotes.ts";
import { Review } from "./review/review.ts";
import { Setup } from "./setup.ts";
import { Summaries } from "./summary/summaries.ts";
import { Tasks } from "./tasks.ts";
import { Trash } from "./trash/trash.ts";
import { Turns } from "./turns/turns.ts";
import { Worktrees } from "./worktrees.ts";

/** A repository on a stuck disk delays the start by no more than this. */
const LISTING_MS = 1000;
/** The same, if a removal, a restore or a rewind was cut short there. It is then finished in the background. */
const RECOVERY_MS = 5000;

export interface RepoServices {
  repos: Repos;
  worktrees: Worktrees;
}

export interface WorktreeServices extends Dependencies {
  tasks: Tasks;
  setup: Setup;
  review: Review;
  summaries: Summaries;
  trash: Trash;
  disk: DiskMeter;
  checkpoints: Checkpoints;
  turns: Turns;
  undos: Undos;
}

/** Resolves when the worktrees are known. Their state fills in afterwards. */
export async function openRepoServices(context: Context, timeouts?: Timeouts): Promise<RepoServices & AsyncDisposable> {
  const repos = new Repos(context, new Git(context.options.home, context.options.env, timeouts));
  const worktrees = new Worktrees(context, repos);
  await within(LISTING_MS, Promise.all(repos.trackers().map(({ listed }) => listed)));
  return { repos, worktrees, [Symbol.asyncDispose]: () => repos[Symbol.asyncDispose]() };
}

/** Also finishes or takes back whatever an earlier daemon was killed in the middle of. */
export async function openWorktreeServices(
  context: Context,
  given: RepoServices & SessionAccess,
): Promise<WorktreeServices & AsyncDisposable> {
  const { repos, worktrees } = given;
  await using stack = new AsyncDisposableStack();
  const scripts = stack.use(await ScriptRunner.open(context));
  const deps = { repos, worktrees, scripts, worktreeSessions: new WorktreeSessions(given) };
  scripts.changed.on(({ name, worktreeId }) => context.topics.publish(`${name}:${worktreeId}`));
  worktrees.removed.on((id) => {
    deps.worktreeSessions.forget(id);
    scripts.forget(id).catch(context.log.failure("script.forget"));
  });
  const checkpoints = stack.use(new Checkpoints(context, deps));
  const turns = new Turns(checkpoints, deps);
  const undos = new Undos(checkpoints, deps);
  const trash = stack.use(new Trash(context, { ...deps, checkpoints }));
  const setup = stack.use(new Setup(context, deps));
  const tasks = new Tasks(deps, setup, context.options.home);
  await within(RECOVERY_MS, Promise.all([trash.recover(), undos.recover(context.log)]));
  await setup.recover();
  fetchWhenViewed(deps, context.topics);
  const open = stack.move();
  const review = new Review(deps, turns, context);
  const summaries = new Summaries(worktrees, review);
  return {
    ...deps,
    ...{ tasks, setup, review, summaries, trash, checkpoints, turns, undos },
    disk: new DiskMeter(deps, trash),
    [Symbol.asyncDispose]: () => open.disposeAsync(),
  };
}
