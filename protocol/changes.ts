// A worktree's work as it is reviewed and landed.

import type { List } from "./rest.ts";

/** Longer than any line that a person wrote. */
const MAX_LINE_CHARS = 2000;

export type FileKind = "file" | "executable" | "symlink" | "submodule";

export interface FileChange {
  path: string;
  oldPath: string | null;
  status: "added" | "modified" | "deleted" | "renamed";
  /** Differs whenever either side's content does, or the file changes its kind. */
  version: string;
  /** Null on a side where the file does not exist. */
  oldKind: FileKind | null;
  kind: FileKind | null;
  added: number;
  removed: number;
  /** Only text has lines to show. A file is `unread` when it is too large or cannot be opened. */
  content: "text" | "binary" | "unread";
}

export interface ChangedFile extends FileChange {
  uncommitted: boolean;
  /** Marked as viewed, and unchanged since. */
  viewed: boolean;
  /** A lock file, or another file that a program wrote. */
  generated?: boolean;
}

/** Which part of the work is shown. With neither field, all of it. */
export interface Scope {
  /** A turn's id. */
  turn?: string;
  /** `unreviewed`: what has changed since the work was last marked as reviewed. */
  scope?: "uncommitted" | "unreviewed";
}

/** What a worktree's page shows: the diff of a scope, or else one file or folder. */
export interface ReviewView extends Scope {
  /** From the worktree's root, which is the empty path. */
  file?: string;
  line?: number;
}

export function reviewUrl(worktreeId: string, view: ReviewView): string {
  return `/worktrees/${worktreeId}${queryOf(view)}`;
}

/** With its `?`, and without the fields that are undefined. */
export function queryOf(fields: object): string {
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined));
  return query.size > 0 ? `?${query}` : "";
}

export function parseReviewView(query: URLSearchParams): ReviewView {
  const { turn, scope, file, line } = Object.fromEntries(query);
  const isScope = !turn && (scope === "uncommitted" || scope === "unreviewed");
  return { turn: turn || undefined, scope: isScope ? scope : undefined, file, line: Number(line) || undefined };
}

/** Work in the worktree that Commit and Land leave out. */
export interface Exclusion {
  path: string;
  /**
   * `repository`: a git repository of its own. `submodule`: uncommitted work inside a submodule.
   * `marked`: an edit to a file that is marked assume-unchanged or skip-worktree.
   */
  reason: "repository" | "submodule" | "marked";
}

/** The result of `GET /worktrees/:id/changes`: committed, uncommitted and untracked work against the merge base. */
export interface Changes {
  /** Those of the scope that was asked for. Every other field is about all of the work. */
  files: ChangedFile[];
  /** Differs whenever the work does. Committing it changes nothing. */
  version: string;
  /** When the work was last marked as reviewed. */
  reviewedAt: number | null;
  /** It has not changed since then. */
  reviewed: boolean;
  excluded: Exclusion[];
  /** The subjects of the branch's own commits, oldest first. */
  commits: string[];
  /** How many files differ from the last of those commits. A machine with an older release does not say. */
  uncommittedFiles?: number;
  /** Not yet sent. */
  comments: LineComment[];
  /** Sent, and not yet closed. */
  sentComments: SentComment[];
  /** The latest that was asked for, until it is dismissed. */
  agentReview?: AgentReview;
  /** The local branch that Land would move. Null where there is nothing to land on. */
  target: string | null;
  /** Only with a long list of files. Sent back as `?since=`, it makes the next answer a `ChangesUpdate`. */
  revision?: string;
}

/** An agent's reading of the work. What it finds about a line becomes one of the `comments`. */
export interface AgentReview {
  agent: string;
  sessionId: string;
  state: "running" | "done" | "failed";
  /** How many comments it left. */
  findings?: number;
  /** The rest of its reply, or why it failed. */
  remark?: string;
}

export interface ChangesUpdate extends Omit<Changes, "files"> {
  /** A pair stands for the earlier answer's files from the first index up to, but not including, the second. */
  files: (ChangedFile | [start: number, end: number])[];
}

export function applyUpdate(earlier: Changes | undefined, update: ChangesUpdate): Changes {
  return { ...update, files: update.files.flatMap((it) => Array.isArray(it) ? earlier?.files.slice(...it) ?? [] : it) };
}

export interface DiffLine {
  /** A `hunk` starts a run of lines and names the enclosing function. A `note` is git's remark on the line above. */
  kind: "hunk" | "context" | "added" | "removed" | "note";
  old: number | null;
  new: number | null;
  /** Without its line ending. */
  text: string;
  /** It ends in a carriage return and a line feed. */
  crlf?: boolean;
  /** Only for a line that was cut short. */
  fullLength?: number;
  /** For a `hunk` in a diff that was asked for with `reveal`: the unchanged lines that are left out above it. */
  hidden?: LineRange;
}

/** Both ends count, and are numbered as in the new file. */
export type LineRange = [first: number, last: number];

export interface DiffOptions extends Scope {
  /** Lines that differ only in their blanks count as unchanged. */
  ignoreWhitespace?: boolean;
  /** Unchanged lines to show as well. */
  reveal?: LineRange[];
}

/** A line as the diff shows it, and as a comment quotes it. */
export function shortenLine(text: string): string {
  return text.length > MAX_LINE_CHARS ? `${text.slice(0, MAX_LINE_CHARS).toWellFormed()}…` : text;
}

export function shortened(line: DiffLine): DiffLine {
  const text = shortenLine(line.text);
  return text === line.text ? line : { ...line, text, fullLength: line.text.length };
}

/** The result of `GET /worktrees/:id/diff`. */
export interface DiffPage extends List<DiffLine> {
  /** Of the file as these lines show it. */
  version: string;
  /** What a comment on either side names as its `blob`. */
  blobs: { old?: string; new?: string };
}

/** A line that is commented on. The daemon answers with its place as it is now. */
export interface Anchor {
  path: string;
  /** A removed line is numbered as in the `old` file. */
  side: "old" | "new";
  line: number;
  /** For a range, which starts at `line`. */
  endLine?: number;
  /** The first line as it was when the comment was written. */
  quote: string;
  /** The content that `line` counts in. Without it, the nearest line that reads as `quote` is meant. */
  blob?: string;
  /** The line, or one in the range, has been rewritten or deleted since, and `line` is what took its place. */
  outdated?: boolean;
}

export interface NewComment extends Anchor {
  text: string;
  /** The id of the agent that wrote it. Absent for the user's own. */
  author?: string;
}

export interface LineComment extends NewComment {
  id: string;
}

export interface SentComment extends LineComment {
  sentAt: number;
}

/** Such as `cart.ts:10-14`. */
export function placeOfAnchor({ path, line, endLine }: Anchor): string {
  return `${path}:${line}${endLine ? `-${endLine}` : ""}`;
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
  /** Lands although others have pushed commits to the branch that the worktree lacks. */
  withoutIncoming?: boolean;
  /** The `version` of the changes that the user saw. Any other work is refused. */
  version?: string;
}

/** What a squash of commits with these subjects says, unless the user words it. */
export function squashMessage([first = "Land", ...rest]: string[]): string {
  return [first, "", ...rest.map((subject) => `* ${subject}`)].join("\n").trim();
}

/** A step that was taken, and what the user should know about it. */
interface Step {
  /** Such as git hooks that are missing, or a remote that could not be reached. */
  warning?: string;
}

export interface Committed extends Step {
  commit: string;
}

export interface Landed extends Step {
  target: string;
  commit: string;
}

export interface Updated extends Step {
  /** False if the worktree already had everything. */
  changed: boolean;
  from: string;
}

export interface Pushed extends Step {
  remote: string;
  /** The forge's page for a new pull request, where the remote is on GitHub or GitLab. */
  pullRequestUrl: string | null;
}
