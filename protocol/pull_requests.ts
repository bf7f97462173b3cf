// A worktree's pull request on GitHub.

export interface PullRequest {
  number: number;
  url: string;
  title: string;
  state: "open" | "merged" | "closed";
  draft: boolean;
  /** Null if its head commit has none. */
  checks: "pending" | "passed" | "failed" | null;
  /** Null if nobody has decided, and nobody has to. */
  review: "approved" | "changes_requested" | "required" | null;
  /** Its last commit, which a merge has to name. */
  head: string;
  /** The branch that it merges into. */
  base: string;
  /** The owner of the fork that it comes from, if it comes from one. */
  fork: string | null;
  conflicting: boolean;
  /** `stopped` means that Arboretum turned it off, because commits came after the one that it was turned on for. */
  autoMerge: "on" | "stopped" | null;
  /** How many review threads are unresolved. */
  unresolved: number;
  /** What the user has neither handed to the agent nor dismissed. */
  feedback: Feedback[];
  /** Why GitHub cannot be asked now. The rest is then as it was last seen. */
  problem?: string;
}

export type FeedbackKind = "ci" | "review";

/** A failed check, or a reviewer's comment. */
export interface Feedback {
  id: string;
  kind: FeedbackKind;
  /** The check's name, or the reviewer's. */
  from: string;
  /** The start of what it says. */
  text: string;
  url: string | null;
}

/** The body of `POST /worktrees/:id/pull-request`. */
export interface NewPullRequest {
  title: string;
  /** By default, the list of commits and the repository's template. */
  body?: string;
  draft?: boolean;
  /** Commits what is uncommitted first, with the title as the message. */
  commit?: boolean;
  /** The `Changes.version` that the user saw. */
  version?: string;
}

/** The result of `GET /worktrees/:id/pull-request/draft`. */
export interface PullRequestDraft {
  title: string;
  body: string;
  base: string;
  /** The `Changes.version` that it describes. */
  version: string;
}

export type MergeMethod = "squash" | "merge" | "rebase";

/** The result of `GET /worktrees/:id/pull-request/merge`. */
export interface MergeOptions {
  head: string;
  /** Those that the repository allows. */
  methods: MergeMethod[];
  canAutoMerge: boolean;
  /** The pull request has commits that the worktree lacks, so Changes does not show them. */
  hasUnseenCommits: boolean;
  /** The worktree has work that the pull request lacks. */
  hasUnpushedWork: boolean;
}

/** The body of `POST /worktrees/:id/pull-request/merge`. */
export interface MergeRequest {
  /** The commit that the user saw. Nothing else is merged. */
  head: string;
  /** By default, the first that the repository allows. */
  method?: MergeMethod;
  /** Has GitHub merge it once its checks and reviews allow. */
  auto?: boolean;
}

/** The result of `GET /repos/:id/issue?from=`: an issue or a pull request that a task can start from. */
export interface TaskSource {
  kind: "issue" | "pull_request";
  number: number;
  title: string;
  author: string;
  url: string;
  fork: string | null;
}
