// Reads a dialog off Claude's screen, by its structure: a rule, a heading, a fenced detail, a question, a menu.

import type { Dialog } from "../../../../protocol/dialogs.ts";
import { findInputBox, type Grid, indentOf, isFence, isRule, unwrap } from "./layout.ts";
import { squeeze } from "../../screen/squeeze.ts";
import { findMenu, type Menu, type Row } from "./menu.ts";

export interface ScreenDialog {
  kind: Dialog["kind"];
  /** Empty when it has scrolled away. */
  title: string;
  /** What a request's heading says below its title. For an edit, the file's path. */
  subject?: string;
  /** What it asks, just above the menu. Empty on the page that reviews a set of answers. */
  question: string;
  /** The command, diff or plan, as far as it is shown. Otherwise, all the text above the menu. */
  detail: string;
  /** Why a request needs a person, where Claude says: a hook, a rule, or a danger. */
  reason?: string;
  /** Everything above the menu. */
  text: string;
  /** Part of the detail is not on screen. */
  cut: boolean;
  subagent?: string;
  rows: Row[];
  footer: string;
  /** A draft in the input box takes every key. */
  behindDraft: boolean;
}

/** The line above a question that names it and its fellows. In plan mode, the plan's path comes first. */
const QUESTION_TABS = /^\s*(Ask( ·| {2})|(← +)?[☐☒] )/;

/** The first and last lines of a note such as "Hook PreToolUse:Bash requires confirmation for this command: …". */
const NOTE_START = /^[ │]*(Hook|Rule|Permission rule)\b/;
const WHERE_TO_CHANGE = /^ {0,3}\S[^│]* to update (hooks|rules)$/;

const BLANK = { title: "", question: "", cut: false, rows: [], footer: "", behindDraft: false };

/** Undefined when there is no menu, or when the input box below it shows that it is only text. */
export function parseDialog(grid: Grid): ScreenDialog | undefined {
  const { cols } = grid;
  const box = findInputBox(grid);
  const hint = box && grid.lines.findLastIndex((line) => /^ {1,2}Send or clear your/.test(line));
  if (box && (!hint || hint < 0 || hint < box.top - 3 || !box.draft)) return undefined;

  const lines = grid.lines.slice(0, hint).map((line) => line.trimEnd());
  const menu = findMenu(lines, cols);
  if (!menu || menu.rows.filter(({ focused }) => focused).length !== (box ? 0 : 1)) return undefined;

  const above = lines.slice(0, menu.top);
  const isPlan = isPlanMenu(menu);
  const ruleBefore = (end: number): number => above.findLastIndex((line, at) => at < end && isRule(line, cols));
  // A plan has a second rule, between itself and its question.
  const rule = isPlan ? ruleBefore(ruleBefore(above.length)) : ruleBefore(above.length);
  const body = above.slice(rule + 1).filter((line) => !isRule(line, cols));
  const text = dedent(body.filter((line) => !isFence(line, cols)).map(withoutBar));
  const common = { text, detail: text, cut: rule === -1, rows: menu.rows, footer: menu.footer, behindDraft: !!box };

  const isRequest = isPlan || isPermissionMenu(menu, text);
  // A command can hold a line that looks like a question's tabs, but not right below the rule.
  const tabs = isRequest ? paragraphsOf(rule === -1 ? [] : body)[0]?.slice(0, 1) ?? [] : body;
  const isNumbered = menu.rows[0]?.number !== undefined;
  if (isNumbered && (isQuestionMenu(menu) || tabs.some((line) => QUESTION_TABS.test(line)))) {
    return { ...common, ...readQuestion(body, menu, cols) };
  }
  if (isRequest) {
    return {
      ...common,
      kind: isPlan ? "plan" : "permission",
      ...readRequest(body, rule === -1, cols),
      ...isPlan && { reason: undefined },
    };
  }
  const [heading = [], ...paragraphs] = paragraphsOf(body);
  const question = paragraphs.map((lines) => unwrap(lines, cols)).findLast((text) => text.endsWith("?")) ?? "";
  const title = firstSentence(heading, cols);
  return {
    ...common,
    kind: "choice",
    title: unwrap(title, cols),
    question,
    detail: reflow([...after(title, body), "", ...menu.notes], cols),
  };
}

/** Any wait that `parseDialog` cannot read. Its `text` is what lies below the last rule, where nothing blinks. */
export function unknownDialog(grid: Grid): ScreenDialog {
  const { lines, cols } = grid;
  const rule = findInputBox(grid) ? -1 : lines.findLastIndex((line) => isRule(line, cols));
  const below = lines.slice(rule + 1);
  const title = rule === -1 ? "" : unwrap(firstSentence(paragraphsOf(below)[0] ?? [], cols), cols);
  const detail = dedent(lines).replace(/\n{3,}/g, "\n\n");
  return { ...BLANK, kind: "unknown", title, detail, text: dedent(below).replaceAll("●", " ") };
}

function isPlanMenu({ rows, footer }: Menu): boolean {
  const offers = (pattern: RegExp): boolean => rows.some(({ head, rest }) => pattern.test(squeeze(head + rest)));
  return rows.every(({ checked }) => checked === undefined) && offers(/^Yes/) && !/navigate/.test(footer) &&
    offers(/^Yes,manuallyapprove|approvewiththisfeedback|^No,keepplanning/);
}

function isQuestionMenu({ rows }: Menu): boolean {
  return rows.some(({ head }) => /^(Type something( else|\.)?|Chat about this|Submit answers)$/.test(head));
}

function isPermissionMenu({ rows, footer }: Menu, text: string): boolean {
  return [/^Yes\b/, /^No\b/].every((word) => rows.some(({ head }) => word.test(head))) &&
    (/Doyouwantto(?!usethisAPIkey)/.test(squeeze(text)) || /tab to amend/i.test(footer));
}

type Reading = Pick<ScreenDialog, "title" | "question"> & Partial<ScreenDialog>;

function readQuestion(body: string[], { rows }: Menu, cols: number): Reading & { kind: "question" } {
  const paragraphs = paragraphsOf(body);
  const tabs = paragraphs.findIndex((lines) => lines.some((line) => QUESTION_TABS.test(line)));
  const isReview = rows[0]?.head === "Submit answers";
  const question = isReview ? "" : unwrap(paragraphs.slice(tabs + 1).flat().map(withoutBar), cols);
  return { kind: "question", title: isReview ? "Submit your answers?" : question, question, cut: false };
}

function readRequest(body: string[], isScrolled: boolean, cols: number): Reading {
  const fences = body.flatMap((line, at) => isFence(line, cols) ? [at] : []);
  const closing = fences.at(-1) ?? -1;
  const asks = body.findLastIndex((line, at) => at > closing && /^ {0,3}(Do you want|Claude has written)/.test(line));
  const questionAt = asks === -1 ? closing + 1 : asks;
  const question = unwrap(body.slice(questionAt).filter((line) => line.trim()), cols);

  const opening = fences.length > 1 ? fences[0] ?? -1 : -1;
  const headingEnd = fences.length > 1 ? opening : isScrolled ? 0 : body.indexOf("", 1);
  const head = isScrolled ? [] : body.slice(0, Math.max(headingEnd, 1));
  const [heading, noteAbove] = splitOffNote(head.filter((line) => line.trim()));
  const [detail, noteBelow] = fences.length > 0
    ? [body.slice(opening + 1, closing), body.slice(closing + 1, questionAt)]
    : splitAtMargin(
      body.slice(head.filter((line) => line.trim()).length, questionAt),
      indentOf(body[questionAt] ?? ""),
    );
  const isElided = detail.some((line) => /^[ │]*(…|\.\.\.|[↑↓]) ?\+?\d+ (more )?(lines?|char)/.test(line));
  const notes = [...noteAbove, ...noteBelow].filter((line) => !WHERE_TO_CHANGE.test(line));
  return {
    ...readHeading(heading),
    question,
    detail: dedent(detail.map(withoutBar)),
    reason: reflow(notes, cols) || undefined,
    cut: fences.length === 1 || (isScrolled && fences.length === 0) || isElided,
  };
}

/** For a file, the note on the hook or the rule that asks stands between the title and the path. */
function splitOffNote(heading: string[]): [rest: string[], note: string[]] {
  const start = heading.findIndex((line, at) => at > 0 && NOTE_START.test(line));
  const end = heading.findLastIndex((line) => WHERE_TO_CHANGE.test(line)) + 1;
  return start === -1 || end <= start
    ? [heading, []]
    : [heading.toSpliced(start, end - start), heading.slice(start, end)];
}

/** Where there are no fences, the detail is indented, and a note follows it at the question's margin. */
function splitAtMargin(lines: string[], margin: number): [detail: string[], note: string[]] {
  const end = lines.findLastIndex((line) => line.trim() && (indentOf(line) > margin || line[margin] === "│")) + 1;
  return end === 0 ? [lines, []] : [lines.slice(0, end), lines.slice(end)];
}

/** "Bash command · from the X agent". On a narrow screen, its two halves wrap as two columns. */
function readHeading(heading: string[]): Pick<ScreenDialog, "title" | "subject" | "subagent"> {
  const [first = "", second = ""] = heading;
  const linesFrom = (row: number): string => heading.slice(row).map((line) => withoutBar(line).trim()).join("\n");
  const column = first.indexOf("· from");
  if (column === -1) return { title: first.trim(), subject: linesFrom(1) };
  const wraps = !first.endsWith("agent");
  const half = (from: number, to?: number): string =>
    [first, wraps ? second : ""].map((line) => line.slice(from, to).trim()).join(" ").trim();
  return {
    title: half(0, column),
    subject: linesFrom(wraps ? 2 : 1),
    subagent: half(column).replace(/^· from (the )?|\s*agent$/g, ""),
  };
}

/** The lines of a paragraph up to the first that ends by choice, and not because the next word would not fit. */
function firstSentence(paragraph: string[], cols: number): string[] {
  const last = paragraph.findIndex((line, at) =>
    `${line.trimEnd()} ${paragraph[at + 1]?.trim().split(" ")[0] ?? ""}`.length <= cols - 2 * indentOf(line)
  );
  return last === -1 ? paragraph : paragraph.slice(0, last + 1);
}

/** Prose as it was written, for a card that is not as wide as the terminal. */
function reflow(lines: string[], cols: number): string {
  const sentences = (paragraph: string[]): string[] => {
    const first = firstSentence(paragraph, cols);
    return first.length === 0 ? [] : [unwrap(first, cols), ...sentences(paragraph.slice(first.length))];
  };
  const unbarred = lines.map((line) => withoutBar(line).padStart(line.length));
  return paragraphsOf(unbarred).map((paragraph) => sentences(paragraph).join("\n")).join("\n\n");
}

function after(heading: string[], body: string[]): string[] {
  return body.slice(body.findIndex((line) => line.trim()) + heading.length);
}

function paragraphsOf(lines: string[]): string[][] {
  return lines.join("\n").split(/\n\s*\n/).map((text) => text.split("\n").filter((line) => line.trim()))
    .filter((paragraph) => paragraph.length > 0);
}

function withoutBar(line: string): string {
  return line.replace(/^( {0,3})│( |$)/, "$1");
}

function dedent(lines: string[]): string {
  const margin = Math.min(...lines.filter((line) => line.trim()).map(indentOf));
  return lines.map((line) => line.slice(margin).trimEnd()).join("\n").replace(/^\n+|\n+$/g, "");
}
