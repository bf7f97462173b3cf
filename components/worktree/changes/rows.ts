// Arranges a diff's lines for display: side by side, in colour, and with comments under the right ones.

import type { Anchor, DiffLine, DiffPage } from "../../../protocol/changes.ts";
import type { Span } from "../../ui/text/highlight.ts";

export const TAB_SIZE = 4;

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

export function anchorOf(path: string, { blobs }: DiffPage, { old, new: current, text }: DiffLine): Anchor {
  const side = current === null ? "old" : "new";
  return { path, side, line: current ?? old ?? 0, quote: text, blob: blobs[side] };
}

/** The daemon numbers an anchor. Only while that and the diff are of two versions does the line's text decide. */
export function findAnchor(
  { items, blobs }: DiffPage,
  { side, line, quote, blob, outdated }: Anchor,
): DiffLine | undefined {
  if (outdated || blob === blobs[side]) return items.find((it) => it[side] === line);
  const distance = (candidate: DiffLine): number => Math.abs((candidate[side] ?? 0) - line);
  return items.filter((it) => it.text === quote && it[side] !== null).sort((a, b) => distance(a) - distance(b))[0];
}

/** The changed lines that could pass for a line on the other side, since only their blanks or their endings differ. */
export function lookalikes(lines: DiffLine[]): { blanks: Set<DiffLine>; endings: Set<DiffLine> } {
  const changed = lines.filter(({ kind }) => kind === "added" || kind === "removed");
  const differingOnlyIn = (rest: (line: DiffLine) => string, part: (line: DiffLine) => unknown): Set<DiffLine> => {
    const alike = Map.groupBy(changed, rest).values();
    const varies = (group: DiffLine[], by: typeof part): boolean => new Set(group.map(by)).size > 1;
    return new Set(
      alike.filter((group) => varies(group, ({ kind }) => kind) && varies(group, part)).flatMap((it) => it),
    );
  };
  // Deeper or shallower indentation shows by itself.
  const asDrawn = ({ text }: DiffLine): string =>
    text.trimEnd().replace(
      /([^\t]*)\t/g,
      (_, before: string) => before + " ".repeat(TAB_SIZE - before.length % TAB_SIZE),
    );
  return {
    blanks: differingOnlyIn(asDrawn, ({ text }) => text),
    endings: differingOnlyIn(asDrawn, ({ crlf }) => crlf),
  };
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
