// The list of options at the foot of a dialog.

import { indentOf, isFence, isRule, unwrap } from "./layout.ts";

export interface Row {
  /** Absent where a digit must not answer, as in start-up dialogs, and on the Submit or Next row of a multiple choice. */
  number?: number;
  /** The row's first line, up to a second column. */
  head: string;
  /** The rest: a description, or the end of a wrapped label. */
  rest: string;
  /** The head, joined with the lines that it wrapped onto. */
  label: string;
  checked?: boolean;
  focused: boolean;
}

export interface Menu {
  /** The line of its first row. */
  top: number;
  rows: Row[];
  /** Any text between its last row and the hints. */
  notes: string[];
  /** The hints below it. */
  footer: string;
}

/** Arrows mark the ends of a list that scrolls. Some versions drop the space after the number of a wrapped row. */
const NUMBERED = /^( *(?:[❯↑↓] *)?)(\d{1,2})\. ?(.*)$/;
const CHECKBOX = /^\[(.)\] ?/;
const BUTTON = /^ *(❯ +)?(Submit|Next) *$/;
/** On a narrow screen, 2.1.286 draws "No" over the last line of the row above, which leaves such as "Nohift+tab)". */
const OVERDRAWN_NO = /^([ ❯]*\d\. No)(?!,).*\+tab\)$/;
/** Numbers further right than this belong to a command, a plan or a description. */
const MAX_NUMBER_COLUMN = 6;

export function findMenu(lines: string[], cols: number): Menu | undefined {
  return numberedMenu(lines, cols) ?? plainMenu(lines, cols);
}

function numberedMenu(lines: string[], cols: number): Menu | undefined {
  const numbered = lines.flatMap((line, at) => {
    const [, margin = "", number] = line.match(NUMBERED) ?? [];
    return number && margin.length <= MAX_NUMBER_COLUMN ? [{ at, column: margin.length, number: Number(number) }] : [];
  });
  const floor = lines.findLastIndex((line) => isFence(line, cols));
  const candidates = numbered.filter(({ at }) => at > floor);
  const anchor = candidates.findLast(({ at }) => lines[at]?.trimStart().startsWith("❯")) ?? candidates.at(-1);
  if (!anchor) return undefined;

  const starts = [anchor];
  const aligned = candidates.filter(({ column }) => Math.abs(column - anchor.column) <= 1);
  for (const line of aligned.filter(({ at }) => at < anchor.at).reverse()) {
    if (line.number > 0 && line.number === anchor.number - starts.length) starts.unshift(line);
  }
  for (const line of aligned.filter(({ at }) => at > anchor.at)) {
    if (line.number === (starts[0] ?? anchor).number + starts.length) starts.push(line);
  }
  if (starts.length < 2) return undefined;

  let end = 0;
  const rows = starts.flatMap(({ at, column, number }, index) => {
    const limit = starts[index + 1]?.at ?? lines.length;
    const continues = (line = ""): boolean =>
      line.trim() !== "" && !isRule(line, cols) && (indentOf(line) >= column || BUTTON.test(line));
    for (end = at + 1; end < limit && continues(lines[end]);) end++;
    return numberedRows(number, lines.slice(at, end).map((line) => line.replace(OVERDRAWN_NO, "$1")), cols);
  });
  return {
    top: (starts[0] ?? anchor).at,
    rows,
    notes: [],
    footer: unwrap(lines.slice(end).filter((line) => line.trim()), cols),
  };
}

/** One option, and the button that follows it if it is the last of a multiple choice. */
function numberedRows(number: number, [first = "", ...more]: string[], cols: number): Row[] {
  const [, margin = "", , text = ""] = first.match(NUMBERED) ?? [];
  const mark = text.match(CHECKBOX)?.[1];
  const button = mark === undefined ? undefined : more.at(-1)?.match(BUTTON);
  const below = button ? more.slice(0, -1) : more;
  const [left = "", ...right] = text.replace(CHECKBOX, "").trim().split(/ {2,}/);
  const head = left.replace(/ ✔$/, "");

  const hint = below.findIndex((line) => /^ *(shift|ctrl)\+\w+ to /.test(line));
  const wrapped = unwrap([first, ...below.slice(0, hint === -1 ? undefined : hint)], cols);
  const row: Row = {
    number,
    head,
    rest: [...right, unwrap(below, cols)].join(" ").trim(),
    label: right.length > 0 ? head : wrapped.slice(wrapped.indexOf(head, wrapped.indexOf(".") + 1)).replace(/ ✔$/, ""),
    checked: mark === undefined ? undefined : mark !== " ",
    focused: margin.includes("❯"),
  };
  return button ? [row, plainRow(button[2] ?? "", Boolean(button[1]))] : [row];
}

function plainRow(label: string, focused: boolean): Row {
  return { head: label, rest: "", label, focused };
}

/** With no numbers to go by, a menu is the paragraph that holds the cursor, above a hint to confirm or below a question. */
function plainMenu(lines: string[], cols: number): Menu | undefined {
  const cursor = lines.findLastIndex((line) => /^ +❯ \S/.test(line));
  if (cursor === -1) return undefined;
  const column = indentOf(lines[cursor] ?? "") + 2;
  const belongs = (at: number): boolean => at === cursor || /^ *(?=\S)/.exec(lines[at] ?? "")?.[0].length === column;
  let [top, end] = [cursor, cursor];
  while (belongs(top - 1)) top--;
  while (belongs(end)) end++;
  const hint = lines.findIndex((line, at) => at >= end && /^ *(enter to confirm|esc to cancel)/i.test(line));
  const notes = lines.slice(end, Math.max(end, hint));
  const footer = unwrap(lines.slice(end + notes.length).filter((line) => line.trim()), cols);
  const isAsked = lines[top - 1]?.endsWith("?") && /esc to cancel$/i.test(footer) && !/navigate/.test(footer);
  if (!isAsked && !/(^|· )enter to confirm/i.test(footer)) return undefined;

  const paragraphs: string[][] = [];
  for (const line of lines.slice(top, end)) {
    const previous = paragraphs.at(-1);
    const word = line.trim().split(" ")[0] ?? "";
    const didNotFit = `${previous?.at(-1)?.trimEnd()} ${word}`.length > cols - (column - 2);
    if (previous && !/^(❯|Yes|No),?$/.test(word) && (didNotFit || /^[a-z(]/.test(word))) previous.push(line);
    else paragraphs.push([line]);
  }
  const rows = paragraphs.map((paragraph) => unwrap(paragraph, cols))
    .map((text) => plainRow(text.replace(/^❯ /, ""), text.startsWith("❯ ")));
  return rows.length < 2 ? undefined : { top, rows, notes, footer };
}
