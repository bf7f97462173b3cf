// Arranges a diff's lines for display: side by side, in colour, and with comments under the right ones.

import type { DiffLine, NewComment } from "../../../protocol/changes.ts";
import type { Span } from "../../ui/text/highlight.ts";

export type Anchor = Pick<NewComment, "side" | "line" | "quote">;

/** One cell spans the row. Of two, the first is the old file's and the second the new one's. */
export type DiffRow = [DiffLine] | [DiffLine | undefined, DiffLine | undefined];

/** Each run of removed lines is set beside the added ones that follow it. */
export function sideBySide(lines: DiffLine[]): DiffRow[] {
  const rows: DiffRow[] = [];
  let unpaired: DiffRow[] = [];
  for (const line of lines) {
    const partner = line.kind === "added" && unpaired.shift();
    if (partner) partner[1] = line;
    else if (line.kind === "added") rows.push([undefined, line]);
    else if (line.kind === "removed") unpaired.push(rows[rows.push([line, undefined]) - 1]!);
    else rows.push(line.kind === "context" ? [line, line] : [line]);
    if (line.kind === "context" || line.kind === "hunk") unpaired = [];
  }
  return rows;
}

export function anchorOf({ old, new: current, text }: DiffLine): Anchor {
  return { side: current === null ? "old" : "new", line: current ?? old ?? 0, quote: text };
}

/** The nearest line that still reads the same, since edits above a comment move its line. */
export function findAnchor(lines: DiffLine[], { side, line, quote }: Anchor): DiffLine | undefined {
  const distance = (candidate: DiffLine): number => Math.abs((candidate[side] ?? 0) - line);
  return lines.filter((it) => it.text === quote && it[side] !== null).sort((a, b) => distance(a) - distance(b))[0];
}

/** Each side of a hunk is coloured as one text, so that a comment or a string can span lines. */
export function colour(lines: DiffLine[], highlight: (code: string) => Span[]): Map<DiffLine, Span[]> {
  const coloured = new Map<DiffLine, Span[]>();
  let hunks = 0;
  for (const hunk of Map.groupBy(lines, ({ kind }) => kind === "hunk" ? ++hunks : hunks).values()) {
    for (const side of ["old", "new"] as const) {
      const ofSide = hunk.filter((line) => line[side] !== null);
      const spans = splitLines(highlight(ofSide.map(({ text }) => text).join("\n")));
      ofSide.forEach((line, index) => coloured.set(line, spans[index] ?? []));
    }
  }
  return coloured;
}

function splitLines(spans: Span[]): Span[][] {
  const lines: Span[][] = [[]];
  for (const { text, colour } of spans) {
    text.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push({ text: piece, colour });
    });
  }
  return lines;
}
