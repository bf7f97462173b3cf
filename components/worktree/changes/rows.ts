// Arranges a diff's lines for display: side by side, in colour, and with comments under the right ones.

import type { Anchor, DiffLine, DiffPage } from "../../../protocol/changes.ts";
import type { Span } from "../../ui/text/highlight.ts";

export const TAB_SIZE = 4;
/** Git shows this many unchanged lines around a change, and joins hunks whose lines touch. */
const CONTEXT_LINES = 3;

/** A part of a line's text, up to but not including `end`. */
export type Stretch = [start: number, end: number];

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

/**
 * The lines that an anchor covers, if they are in the diff. The daemon numbers an anchor in the file as it is now. In a
 * diff of any other version, the text of its first line decides.
 */
export function findAnchor({ items, blobs }: DiffPage, anchor: Anchor): DiffLine[] {
  const { side, line, endLine = line, quote, blob } = anchor;
  const ofSide = items.filter((it) => it[side] !== null);
  const distance = (candidate: DiffLine): number => Math.abs(candidate[side]! - line);
  const first = blob === blobs[side]
    ? line
    : ofSide.filter(({ text }) => text === quote).sort((a, b) => distance(a) - distance(b))[0]?.[side];
  return first ? ofSide.filter((it) => it[side]! >= first && it[side]! <= first + endLine - line) : [];
}

/** The range from one end of `from` to `line`. Undefined if `line` is not on the same side of the same file. */
export function extendAnchor(diff: DiffPage, from: Anchor, line: DiffLine): Anchor | undefined {
  const { path, side } = from;
  const covered = findAnchor(diff, from);
  if (!covered[0] || line[side] === null) return undefined;
  const [first, last] = line[side] < covered[0][side]! ? [line, covered.at(-1)!] : [covered[0], line];
  const endLine = first === last ? undefined : last[side]!;
  return { path, side, line: first[side]!, endLine, quote: first.text, blob: diff.blobs[side] };
}

/** Each hunk as git cuts it: from the row that it starts at, to its first changed line. */
export function hunkStarts(lines: DiffLine[]): Map<DiffLine, DiffLine> {
  const starts = new Map<DiffLine, DiffLine>();
  let unchanged = Infinity;
  lines.forEach((line, index) => {
    if (line.kind === "hunk") unchanged = Infinity;
    else if (line.kind === "context") unchanged++;
    else if (line.kind !== "note") {
      if (unchanged > 2 * CONTEXT_LINES) {
        const before = lines.slice(Math.max(index - CONTEXT_LINES - 1, 0), index + 1);
        starts.set(before.findLast(({ kind }) => kind === "hunk") ?? before.at(-CONTEXT_LINES - 1) ?? before[0]!, line);
      }
      unchanged = 0;
    }
  });
  return starts;
}

/** Cuts the spans of a line where its `marks` start and end. */
export function withMarks(spans: Span[], marks: Stretch[]): (Span & { isMarked: boolean })[] {
  let offset = 0;
  return spans.flatMap(({ text, colour }) => {
    const [start, end] = [offset, offset += text.length];
    const cuts = [start, ...marks.flat().filter((at) => at > start && at < end)];
    return cuts.map((from, index) => ({
      text: text.slice(from - start, (cuts[index + 1] ?? end) - start),
      colour,
      isMarked: marks.some((mark) => mark[0] <= from && from < mark[1]),
    }));
  });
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
