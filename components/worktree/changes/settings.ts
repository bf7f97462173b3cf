// How the diff is shown.

import type { Scope } from "../../../protocol/changes.ts";

export interface DiffSettings {
  scope: Scope;
  split: boolean;
  ignoreWhitespace: boolean;
}

export function isAllWork({ turn, scope }: Scope): boolean {
  return !turn && !scope;
}

/** Whoever has read this scope has seen all of the work, now or earlier. */
export function completesReview({ turn, scope }: Scope): boolean {
  return !turn && scope !== "uncommitted";
}
