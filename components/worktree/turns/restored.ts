// Words for what a rewind or an undo left as it was.

import type { Restored, SkippedPath } from "../../../protocol/turns.ts";

const NAMED_PATHS = 5;

const FILES_ONLY: Record<NonNullable<Restored["filesOnly"]>, string> = {
  published: "the commits since are pushed or landed",
  branch: "the branch of that time has moved or is in use",
  operation: "a merge or a rebase was in progress then",
};

const REASONS: Record<SkippedPath["reason"], string> = {
  too_large: "too large",
  repository: "a repository",
  ignored: "ignored",
  in_the_way: "other files are in its place",
};

/** Empty if everything went back. */
export function exceptionsOf({ filesOnly, skipped }: Omit<Restored, "undoId">): string {
  const named = skipped.slice(0, NAMED_PATHS).map(({ path, reason }) => `${path} (${REASONS[reason]})`);
  const more = skipped.length > NAMED_PATHS ? ` and ${skipped.length - NAMED_PATHS} more` : "";
  return [
    filesOnly && `Only the files went back, because ${FILES_ONLY[filesOnly]}.`,
    named.length > 0 && `Not touched: ${named.join(", ")}${more}.`,
  ].filter(Boolean).join(" ");
}
