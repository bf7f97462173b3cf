// Repositories and their worktrees as clients see them.

export interface Repo {
  id: string;
  name: string;
  path: string;
  defaultBranch: string;
  /** Why it cannot be read now, such as a directory that was moved. */
  problem: string | null;
  remote: string | null;
  /** Worktrees with unlanded work that conflict neither with their base nor with each other. */
  landTogether: string[];
}

export interface Worktree {
  id: string;
  repoId: string;
  path: string;
  branch: string | null;
  main: boolean;
  base: string;
  /** Files with uncommitted changes, untracked ones included. */
  changedFiles: number;
  /** Lines against the merge base, uncommitted work included. */
  added: number;
  removed: number;
  ahead: number;
  behind: number;
  landed: boolean;
  operation: "merge" | "rebase" | "cherry-pick" | "revert" | "bisect" | null;
  /** A null `worktreeId` is a conflict with the base branch. */
  conflicts: { worktreeId: string | null; files: string[] }[];
  /** The setup hook, until it has succeeded. */
  setup: "unapproved" | "running" | "failed" | null;
}

/** The body of `POST /tasks`: a worktree, its setup, and then Claude. */
export interface NewTask {
  repoId: string;
  /** Derived from the prompt when blank. */
  branch?: string;
  base?: string;
  prompt?: string;
  permissionMode?: string;
  cols?: number;
  rows?: number;
}

export interface Task {
  worktree: Worktree;
  /** Null while Claude waits for the setup hook. */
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
