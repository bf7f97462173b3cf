// The turns that agents took in a worktree, and the ways back.

import type { FileChange } from "./changes.ts";

/** For each worktree. The oldest go first. */
export const MAX_TURNS = 200;
export const MAX_UNDOS = 50;

/** Why a turn's changes may not be exactly its own. */
export type TurnCaveat =
  /** No checkpoint was made at the very start, or at the very end. The nearest one stands in. */
  | "missed_start"
  | "missed_end"
  /** Further turns followed while Arboretum was not running, and their changes are counted here. */
  | "later_turns"
  /** Another session, or the setup script, was at work in the worktree meanwhile. */
  | "overlap"
  | "setup"
  /** A checkpoint is missing altogether, so what it changed is not known. */
  | "unknown";

export type TurnFile = Pick<FileChange, "path" | "status" | "added" | "removed" | "content">;

/** An item of `GET /worktrees/:id/turns` and of `GET /history/:id/turns`. */
export interface Turn {
  id: string;
  worktreeId: string;
  sessionId: string;
  claudeSessionId: string | null;
  /** Cut short if it is very long. Empty for a turn that the agent began by itself. */
  prompt: string;
  startedAt: number;
  /** Null during the turn. */
  endedAt: number | null;
  /** How many files it changed, and how many lines in them. */
  files: number;
  added: number;
  removed: number;
  firstFiles: TurnFile[];
  caveats: TurnCaveat[];
  /** There is a checkpoint from before it, to rewind to or start a task from. */
  canRewind: boolean;
  /** A rewind or an undo has taken its changes out of the worktree. */
  isRewound: boolean;
}

/** One hunk of a file's diff against the merge base, with three lines of context. */
export interface HunkRef {
  /** Of the file as the user saw it. */
  version: string;
  /** Any line that the hunk removes (`old`) or adds (`new`). */
  side: "old" | "new";
  line: number;
}

/** The body of `POST /worktrees/:id/discard`. */
export interface Discard {
  path: string;
  hunk?: HunkRef;
}

/** A path that was left as it is. */
export interface SkippedPath {
  path: string;
  /** `too_large` also stands for unreadable. `in_the_way`: something that no checkpoint holds is in its place. */
  reason: "too_large" | "repository" | "ignored" | "in_the_way";
}

/** The result of a rewind, a discard or an undo. */
export interface Restored {
  /** Takes this step back. */
  undoId: string;
  /**
   * Why HEAD and the index stayed as they were: the commits since are pushed or landed, the branch of that time cannot
   * be returned to, or a merge or the like was in progress at that time.
   */
  filesOnly: "published" | "branch" | "operation" | null;
  skipped: SkippedPath[];
}

/** An item of `GET /worktrees/:id/undos`: a step that overwrote files. */
export interface Undo extends Omit<Restored, "undoId"> {
  id: string;
  kind: "rewind" | "discard" | "undo";
  /** Such as `Discarded a hunk of cart.ts`. */
  summary: string;
  at: number;
  /** A step that is `cut_short` failed halfway. Its undo works all the same. */
  state: "done" | "undone" | "cut_short";
}

/** The body of `POST /worktrees/:id/turns/:turnId/task`. */
export interface TaskFromTurn {
  /** Whether the new worktree has the files from before the turn, which is the default, or from after it. */
  from?: "before" | "after";
  prompt?: string;
  branch?: string;
  permissionMode?: string;
}
