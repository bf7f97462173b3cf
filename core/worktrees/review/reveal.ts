// Shows unchanged lines between a diff's hunks.

import type { DiffLine, LineRange } from "../../../protocol/changes.ts";
import { contentOf } from "../../git/patch.ts";

/**
 * `diff` with the lines of `newText` that lie in `ranges`. A `hunk` then stands wherever lines are still left out, the
 * end of the file included, and says which they are.
 */
export function revealLines(diff: DiffLine[], newText: string, ranges: LineRange[]): DiffLine[] {
  const texts = newText.replace(/\n$/, "").split("\n");
  const lines: DiffLine[] = [];
  const next = { old: 1, new: 1 };

  function fillUpTo(end: number, heading: string): void {
    for (; next.new < end; next.old++, next.new++) {
      const [number, last] = [next.new, lines.at(-1)];
      if (ranges.some(([from, to]) => from <= number && number <= to)) {
        lines.push({ kind: "context", ...next, ...contentOf(texts[number - 1] ?? "") });
      } else if (last?.hidden) last.hidden[1] = number;
      else lines.push({ kind: "hunk", old: null, new: null, text: "", hidden: [number, number] });
    }
    // The heading names the function around the hunk's first line, so it fits no other place.
    const last = lines.at(-1);
    if (last?.hidden) last.text = heading;
  }

  diff.forEach((line, index) => {
    // Any hunk with lines left out above it starts with an unchanged line.
    if (line.kind === "hunk") return fillUpTo(diff[index + 1]?.new ?? 1, line.text);
    lines.push(line);
    if (line.old !== null) next.old = line.old + 1;
    if (line.new !== null) next.new = line.new + 1;
  });
  // A note ends a file, or a diff that was cut short.
  if (diff.at(-1)?.kind !== "note") fillUpTo(texts.length + 1, "");
  return lines;
}
