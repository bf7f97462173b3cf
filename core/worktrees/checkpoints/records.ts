// What is stored about checkpoints. Each belongs to a series: all that one worktree has had, wherever it was moved.

import type { Turn, Undo } from "../../../protocol/turns.ts";

export interface SeriesRecord {
  repoId: string;
  /** For deleting its refs after the repository was forgotten. */
  gitDir: string;
}

export interface TurnRecord extends Omit<Turn, "worktreeId" | "canRewind" | "isRewound"> {
  seriesId: string;
  /** Checkpoints. Null where none could be made, and `after` also during the turn. */
  before: string | null;
  after: string | null;
  /** Its prompt carried the news of whatever was rewound or discarded before it. */
  wasTold: boolean;
}

/** It is also the journal of its step, which is `writing` until it has ended one way or the other. */
export interface UndoRecord extends Omit<Undo, "state"> {
  seriesId: string;
  state: Undo["state"] | "writing";
  /** Checkpoints: how the worktree was, and what it was brought to. */
  before: string;
  target: string;
  /** For a step that concerns only these, and leaves HEAD alone. */
  paths?: string[];
  /** The time that the whole worktree went back to. Missing with `paths`, and in the records of older versions. */
  backTo?: number;
}

export const CHECKPOINT_REFS = "refs/arboretum/checkpoints";

export function refsOf(seriesId: string): string {
  return `${CHECKPOINT_REFS}/${seriesId}`;
}
