// A worktree's work as it is reviewed and landed.

export interface FileChange {
  path: string;
  oldPath: string | null;
  status: "added" | "modified" | "deleted" | "renamed";
  /** Differs whenever either side's content does. */
  version: string;
  added: number;
  removed: number;
  /** Only text has lines to show. A file is `unread` when it is too large or cannot be opened. */
  content: "text" | "binary" | "unread";
}

export interface ChangedFile extends FileChange {
  uncommitted: boolean;
  /** Marked as viewed, and unchanged since. */
  viewed: boolean;
}

/** The result of `GET /worktrees/:id/changes`: committed, uncommitted and untracked work against the merge base. */
export interface Changes {
  files: ChangedFile[];
  /** The subjects of the branch's own commits, oldest first. */
  commits: string[];
  comments: LineComment[];
  /** The local branch that Land would move. Null where there is nothing to land on. */
  target: string | null;
}

export interface DiffLine {
  /** A `hunk` starts a run of lines and names the enclosing function. A `note` is git's remark on the line above. */
  kind: "hunk" | "context" | "added" | "removed" | "note";
  old: number | null;
  new: number | null;
  text: string;
}

export interface NewComment {
  path: string;
  /** A removed line is numbered as in the `old` file. */
  side: "old" | "new";
  line: number;
  /** The line as it was when the comment was written. */
  quote: string;
  text: string;
}

export interface LineComment extends NewComment {
  id: string;
}

/** Where a composed prompt went. */
export interface Delivery {
  sessionId: string;
  queued: boolean;
}

export type LandMethod = "merge" | "squash" | "fast-forward";

/** The body of `POST /worktrees/:id/land`. */
export interface Landing {
  method: LandMethod;
  message?: string;
}

/** What a squash of commits with these subjects says, unless the user words it. */
export function squashMessage([first = "Land", ...rest]: string[]): string {
  return [first, "", ...rest.map((subject) => `* ${subject}`)].join("\n").trim();
}

export interface Landed {
  target: string;
  commit: string;
}

export interface Updated {
  /** False if the worktree already had everything. */
  changed: boolean;
  from: string;
}

export interface Pushed {
  remote: string;
  /** The forge's page for a new pull request, where the remote is on GitHub or GitLab. */
  pullRequestUrl: string | null;
}
