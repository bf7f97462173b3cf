// The change that an Edit or a Write asks for, as the lines of a diff.

import { diffArrays } from "diff/lib/diff/array.js";

/** Past this many changed lines, finding the shortest diff would stall the daemon. */
const MAX_DIFF_EDITS = 500;

/** Each line starts with `-`, `+` or a space. */
export function editDiff(before: string, after: string): string[] {
  const linesOf = (text: string): string[] => text ? text.replace(/\n$/, "").split("\n") : [];
  const [removed, added] = [linesOf(before), linesOf(after)];
  const shortest = before && after ? diffArrays(removed, added, { maxEditLength: MAX_DIFF_EDITS }) : undefined;
  const changes = shortest ??
    [{ value: removed, removed: true, added: false }, { value: added, removed: false, added: true }];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line)
  );
}
