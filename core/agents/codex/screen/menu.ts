// Reads whatever Codex shows in place of its input box: the rows of a menu, if there are any, and the text above them.

import type { Screen } from "../../../terminal/shim/protocol.ts";
import type { MenuRow, ShownMenu } from "../../screen/menu_driver.ts";
import { reportOn } from "./input_box.ts";

const ROW = /^ {0,2}([›>]| ) (\d+)\. (.*)$/;
/** The lines of hints below a menu. */
const FOOTER_LINES = 3;
const REQUEST_TITLE = /^ {2}Would you like to (run|make) the following/;
const QUESTION_TITLE = /^ {2}Question \d+\/\d+/;

export interface Row extends MenuRow {
  number: number;
}

export interface CodexMenu extends ShownMenu {
  rows: Row[];
  /** The conversation, which is on screen above a request. */
  above: string[];
  /** The top of the request is on screen. */
  hasTitle: boolean;
}

export function readMenu(screen: Pick<Screen, "lines" | "report">): CodexMenu {
  const lines = screen.lines.map((line) => line.trimEnd());
  const { rows, top } = findRows(lines);
  const { state, kind: reported } = reportOn(screen);
  const isBlocked = state === "blocked";
  const before = lines.slice(0, top);
  // The first title, since a command can hold a line that reads like one, and must not hide its own start that way.
  const titleAt = before.findIndex((line) => (reported === "question" ? QUESTION_TITLE : REQUEST_TITLE).test(line));
  const hasTitle = isBlocked && titleAt >= 0;
  const kind = rows.length === 0
    ? "unknown"
    : isBlocked && reported === "permission"
    ? "permission"
    : hasTitle
    ? "question"
    : "choice";
  const start = hasTitle ? titleAt : kind === "choice" ? startOfMenu(before) : 0;
  const text = before.slice(start).map((line) => kind === "unknown" ? line : line.replace(/^ {2}/, "")).join("\n");
  return { kind, rows, hasTitle, question: "", text: text.replace(/^\n+|\s+$/g, ""), above: before.slice(0, start) };
}

/** The lowest run of numbered rows, if one has the cursor and only hints follow. `top` is its first line. */
function findRows(lines: string[]): { rows: Row[]; top: number } {
  const none = { rows: [], top: lines.length };
  const last = lines.findLastIndex((line) => ROW.test(line));
  const isContinuation = (line: string | undefined): boolean => /^ {5,}\S/.test(line ?? "");
  const footer = lines.slice(last + 1).filter((line) => line && !isContinuation(line));
  if (last < 0 || footer.length > FOOTER_LINES) return none;

  const rows: Row[] = [];
  let top = last;
  for (let at = last; at >= 0 && rows[0]?.number !== 1; at--) {
    const [, mark, number, first = ""] = ROW.exec(lines[at]!) ?? [];
    if (!number && isContinuation(lines[at])) continue;
    if (!number || (rows[0] && Number(number) !== rows[0].number - 1)) break;
    const [head = "", description] = first.split(/ {2,}/);
    const wrapped = [head];
    for (let next = at + 1; !description && isContinuation(lines[next]); next++) wrapped.push(lines[next]!.trim());
    rows.unshift({ number: Number(number), head: wrapped.join(" "), focused: mark !== " " });
    top = at;
  }
  return rows.filter(({ focused }) => focused).length === 1 ? { rows, top } : none;
}

/** Two blank lines set a menu off from the conversation. Failing that, it follows the last line at the left edge. */
function startOfMenu(lines: string[]): number {
  const afterGap = lines.findLastIndex((line, at) => line && lines[at - 1] === "" && lines[at - 2] === "");
  const lastAtEdge = lines.findLastIndex((line) => /^\S|^ {2}>_ /.test(line));
  return Math.max(0, afterGap, lastAtEdge < 0 ? 0 : lines.indexOf("", lastAtEdge), lastAtEdge);
}
