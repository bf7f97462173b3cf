// What Arboretum remembers about repositories and worktrees, beyond what git knows.

import { createHash } from "node:crypto";
import type { AgentReview, LineComment, SentComment } from "../../protocol/changes.ts";
import type { PullRequest } from "../../protocol/pull_requests.ts";
import type { Hooks, NewTask, RepoSettings, SetupReport, Worktree } from "../../protocol/worktrees.ts";
import type { Location } from "../git/repository.ts";
import type { Table } from "../platform/store/table.ts";

/** Also what a record from an earlier release gets for the settings that it lacks. */
export const DEFAULT_SETTINGS: Omit<RepoSettings, "defaultBranch"> = {
  worktreeDirectory: "",
  setup: "",
  teardown: "",
  check: "",
  run: "",
  hookTimeoutSeconds: 900,
  autoCheck: false,
  autoFixRounds: 0,
  pushAfterLanding: false,
  removeAfterLanding: false,
  setupCanRerun: false,
  agentBesideSetup: false,
  copyFiles: "",
};

export interface RepoRecord extends Location {
  id: string;
  name: string;
  settings: RepoSettings;
  /** The exact text from `.arboretum.jsonc` that the user allowed to run. */
  approved?: Partial<Hooks>;
  forgotten?: boolean;
}

export type TaskStart = Pick<
  NewTask,
  "agent" | "prompt" | "permissionMode" | "model" | "effort" | "images" | "files" | "cols" | "rows"
>;

/** Only a worktree that there is something to say about has one. */
export interface WorktreeRecord {
  repoId: string;
  /** Names the request that made it, so that a repeat of that request makes no other. */
  requestId?: string;
  /** What the user has called the task, if its branch could not take that name. */
  name?: string;
  /** Of its branch, oldest first. */
  renames?: BranchRename[];
  /** Saved before git renames the branch, and dropped by `settleRenames`. */
  renaming?: BranchRename;
  base?: string;
  /** Where `base` is another task's branch: the base of that task, which takes over once it has landed and is gone. */
  nextBase?: string;
  port?: number;
  /** The last commit seen that the base lacked. It tells a branch that has landed from one that never had work. */
  work?: { branch: string | null; commit: string };
  /** Relative to the worktree. */
  folder?: string;
  setup?: SetupRecord;
  /** The session that was started beside setup. While this is here, the worktree's `SetupGate` is closed. */
  besideSetup?: { sessionId: string; hasTask: boolean };
  /** The session to start when setup has succeeded. */
  task?: TaskStart;
  /** While this is here, the task is in the backlog and setup has not run. */
  waiting?: WaitingRecord;
  attempt?: Worktree["attempt"];
  agent?: string;
  agentReview?: AgentReviewRecord;
  comments?: LineComment[];
  sentComments?: SentCommentRecord[];
  reviewed?: ReviewedWork;
  /** A digest of each file version that was marked as viewed. */
  viewed?: string[];
  /** A digest of the work as it was snoozed. It is dropped as soon as the work differs. */
  snoozedWork?: string;
  /** Names its turns, undos and checkpoints, which therefore follow it into the trash and back. */
  seriesId?: string;
  /** The issue on GitHub that the task was started from. */
  issue?: { project: PullRequestRecord["project"]; number: number; title: string };
  pullRequest?: PullRequestRecord;
  merged?: MergedWork;
  /** The last landing, for Undo. */
  landing?: { target: string; before: string; after: string };
}

export interface BranchRename {
  from: string;
  to: string;
  at: number;
}

export interface WaitingRecord {
  order: number;
  after?: { id: string; name: string; hasLanded: boolean };
  /** Why it could not be started. */
  failure?: string;
}

export interface AgentReviewRecord extends AgentReview {
  /** Of the work, when the review was asked for. */
  version: string;
}

export interface SetupRecord extends Pick<SetupReport, "lockFiles" | "handedOver" | "dependenciesDeleted"> {
  state: NonNullable<Worktree["setup"]>;
  error?: string;
  hookStarted?: boolean;
}

export interface PullRequestRecord {
  project: { host: string; owner: string; name: string };
  /** The worktree's branch that it belongs to. */
  branch: string | null;
  /** GitHub's id for it. */
  nodeId: string;
  /** As last seen, with all of its feedback. */
  status: PullRequest;
  /** The ids of the feedback that the user has handed over or dismissed. */
  handled: string[];
  /** The commit that the user turned auto-merge on for. */
  autoMergeHead?: string;
}

/** What the worktree's last merged pull request took in. */
export interface MergedWork {
  /** Its head, and then the last commit of it that the worktree had, in case this clone lacks the head. */
  heads: string[];
  /** The commit that it became on the base. */
  result: string | null;
}

export interface SentCommentRecord extends SentComment {
  /** A closed one is kept until the next are sent, so that it can be opened again. */
  closed?: boolean;
  /** For a comment on a removed line: a digest of the edit that removed it, as that was when the comment was sent. */
  removal?: string;
}

/** The work as it was when the user last reviewed it. */
export interface ReviewedWork {
  at: number;
  version: string;
  /** Holds the work's files, on top of `fork`. */
  commit: string;
  fork: string;
  /** The folder with the objects of `commit` that the base lacks. */
  store: string;
  /** The files that are too large to be in `commit`, each with its stamp. */
  leftOut: [path: string, stamp: string][];
}

/** Derived, so that a worktree made outside Arboretum has the same id after every start. */
export function worktreeId(repoId: string, path: string): string {
  return createHash("sha256").update(`${repoId}\0${path}`).digest("hex").slice(0, 16);
}

export function amend(
  records: Table<WorktreeRecord>,
  { id, repoId }: { id: string; repoId: string },
  change: Partial<WorktreeRecord>,
): Promise<void> {
  return records.set(id, { ...records.get(id), repoId, ...change });
}
