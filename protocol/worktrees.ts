// Repositories and their worktrees as clients see them.

import type { WaitingTask } from "./backlog.ts";
import type { CheckAlert, CheckState } from "./checks.ts";
import type { QueuedLanding } from "./landings.ts";
import type { OnMachine } from "./machines.ts";
import type { PullRequest } from "./pull_requests.ts";
import type { Server } from "./servers.ts";

export interface Repo extends OnMachine {
  id: string;
  name: string;
  path: string;
  defaultBranch: string;
  /** Why it cannot be read now, such as a directory that was moved. */
  problem: string | null;
  remote: string | null;
  /** Worktrees with unlanded work that conflict neither with their base nor with each other. */
  landTogether: string[];
  /** It has that hook, approved or not, or a config file that cannot be read. */
  hasCheck?: boolean;
  hasRun?: boolean;
}

export type Operation = "merge" | "rebase" | "cherry-pick" | "revert" | "bisect";

export interface Worktree extends WorktreeAnnotations, OnMachine {
  id: string;
  repoId: string;
  path: string;
  branch: string | null;
  /** What the user has called the task, if its branch could not take that name. */
  name?: string;
  main: boolean;
  base: string;
  /** The subfolder in which its sessions start, if its task named one. */
  folder?: string;
  /** The agent that its task was given to, if the task named one. */
  agent?: string;
  /** It is one of several attempts at a prompt, which share a `group`. */
  attempt?: { group: string; model: string | null };
  /** Files with uncommitted changes, untracked ones included. */
  changedFiles: number;
  /** Files that differ from the merge base, uncommitted work included. */
  fileCount: number;
  /** Lines against the merge base, uncommitted work included. */
  added: number;
  removed: number;
  ahead: number;
  behind: number;
  landed: boolean;
  /** How many paths hold work that Land leaves out, if any. `Changes.excluded` names them. */
  excluded?: number;
  /** The user has put it aside. It is out of To review until its work changes. */
  snoozed?: boolean;
  operation: Operation | null;
  /** A null `worktreeId` is a conflict with the base branch. `ref` then names it, if it is only `origin/main` or such. */
  conflicts: { worktreeId: string | null; files: string[]; ref?: string }[];
  /** Commits that others pushed to its remote branch, as of the last fetch. Update takes them in. */
  incoming?: { from: string; commits: number };
  /** The branch that it was landed on, for as long as that landing can be undone. */
  undoableLanding?: string;
  /**
   * The setup hook, until it has succeeded. One that is `offered` may be needed again, and holds nothing up. A pull
   * request from a fork is `untrusted`, and nothing runs in it, until the user confirms.
   */
  setup: "untrusted" | "unapproved" | "running" | "failed" | "offered" | null;
  /** The reason of a `git worktree lock`, which may be empty. */
  locked?: string;
  /** Why it cannot be read now. Its figures are then the last known ones. */
  problem?: string;
}

/** What git cannot say about a worktree. */
export interface WorktreeAnnotations {
  /** Null if it has not been checked. */
  check: { state: CheckState } | null;
  checkAlert?: CheckAlert;
  /** A turn has ended, and what its check finds is yet to be acted on. */
  isVerdictDue?: boolean;
  /** Its place in the landing queue, or its last landing if that needs the user. */
  landing?: QueuedLanding;
  /** The loopback ports that its scripts and sessions listen on. */
  ports: number[];
  /** The processes that listen on them, if any. */
  servers?: Server[];
  /** Its run script, unless that is stopped. */
  run?: "running" | "failed";
  pullRequest: PullRequest | null;
  /** Its task is in the backlog. */
  waiting?: WaitingTask;
  /** Its repository has a remote on GitHub. */
  onGitHub?: boolean;
}

/** The body of `POST /worktrees`. */
export interface NewWorktree {
  repoId: string;
  /** A new branch, or an existing local or remote one. */
  branch: string;
  base?: string;
}

/** The body of `POST /worktrees/:id/rename`. */
export interface NewName {
  name: string;
  /** The name that the user saw. The request is refused if the task has got another since. */
  from?: string;
}

/** The result of `GET /worktrees/:id/rename`. */
export interface RenamePlan {
  /** Why the branch keeps its name, as a sentence. Null if it is renamed with the task. */
  branchKept: string | null;
}

export interface Renamed extends RenamePlan {
  worktree: Worktree;
}

/** The body of `POST /tasks`: a worktree, its setup, and then Claude. */
export interface NewTask {
  repoId: string;
  /** An id from `GET /agents`. By default `claude`. */
  agent?: string;
  /** An issue or a pull request on GitHub, by its number or its link. */
  from?: string;
  /** Puts it in the backlog, until fewer agents are at work than the user allows. */
  when?: "now" | "slot";
  /** Puts it there until this worktree has landed, too. Its base is then the default one. */
  after?: string;
  /** Derived from the prompt when blank. */
  branch?: string;
  base?: string;
  /** A subfolder of the repository, such as `apps/web`, for the agent to start in. */
  folder?: string;
  prompt?: string;
  permissionMode?: string;
  model?: string;
  effort?: string;
  /** As in `NewPrompt`. */
  images?: string[];
  files?: string[];
  cols?: number;
  rows?: number;
}

/** The body of `POST /attempts`. */
export interface NewAttempts extends Omit<NewTask, "from"> {
  /** What each does differently, if anything. */
  attempts: Pick<NewTask, "model">[];
}

export interface Task {
  worktree: Worktree;
  /** Null while the task waits in the backlog, or for the setup hook. */
  sessionId: string | null;
}

/** The result of `GET /repos/:id/branches`. */
export interface Branch {
  name: string;
  remote: boolean;
}

/** The result of `GET /directories?path=`: the folders that complete what the user has typed. */
export interface Directories {
  /** The folder that was listed. */
  path: string;
  items: { name: string; path: string; repository: boolean }[];
}

/** Shell scripts that run in a worktree. */
export interface Hooks {
  /** Runs after the worktree is made. */
  setup: string;
  /** Runs before it is removed. */
  teardown: string;
  /** Tests its files. */
  check?: string;
  /** Starts the application. */
  run?: string;
}

export const HOOK_NAMES: readonly (keyof Hooks)[] = ["setup", "check", "run", "teardown"];

/** The body of `PATCH /repos/:id` is any part of this. A blank hook leaves it to `.arboretum.jsonc`. */
export interface RepoSettings extends Required<Hooks> {
  defaultBranch: string;
  /** Where new worktrees go. Blank means beside the repository. */
  worktreeDirectory: string;
  hookTimeoutSeconds: number;
  /** Runs the check when a turn ends with changes. */
  autoCheck: boolean;
  /** How often in a row a failure of that check is sent back to the agent with nobody asking. */
  autoFixRounds: number;
  /** These two are for the landing queue. */
  pushAfterLanding: boolean;
  removeAfterLanding: boolean;
  /** Setup can safely run again when a lock file changes, so the landing queue does that before it checks. */
  setupCanRerun: boolean;
  /** A task's agent starts while setup runs. Only its edits and commands wait for setup to succeed. */
  agentBesideSetup: boolean;
  /** Ignored files to copy into each new worktree, written as in `.worktreeinclude`, which counts as well. */
  copyFiles: string;
}

/** The result of `GET /repos/:id/settings`. */
export interface RepoConfig {
  settings: RepoSettings;
  /** What a blank `worktreeDirectory` stands for. */
  defaultWorktreeDirectory: string;
  /** The hooks in `.arboretum.jsonc`, where there is one. */
  file: (Hooks & { approved: boolean; error: string | null }) | null;
}

/** The end of what a script printed. */
export interface ScriptOutput {
  /** Plain text. */
  output: string;
  /** The same lines with their colours, as ANSI escape sequences. */
  styledOutput: string;
}

/** The result of `GET /worktrees/:id/teardown`. */
export interface TeardownReport extends ScriptOutput {
  running: boolean;
}

/** The result of `GET /worktrees/:id/setup`. */
export interface SetupReport extends ScriptOutput {
  state: Worktree["setup"];
  error: string | null;
  /** What awaits approval. */
  unapproved: Hooks | null;
  /** The prompt that Claude starts with once setup has succeeded. Null if no task waits. */
  waitingPrompt: string | null;
  /** The lock files whose change is why setup is `offered`. */
  lockFiles?: string[];
  /** Setup is `offered` because it failed, and the agent was asked to fix it. */
  handedOver?: boolean;
  /** Setup is `offered` because the user has deleted the worktree's dependencies. */
  dependenciesDeleted?: boolean;
  /** The session that has the task already. Its edits and commands wait for setup to succeed. */
  heldSessionId?: string;
}
