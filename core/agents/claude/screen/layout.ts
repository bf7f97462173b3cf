// The lines that Claude Code draws to divide its screen, and the input box between two of them.

import type { Screen } from "../../../terminal/shim/protocol.ts";
import { squeeze } from "../../screen/squeeze.ts";

export type Grid = Pick<Screen, "lines" | "undimmed" | "cols">;

export interface InputBox {
  /** The row of its upper rule, or -1 when a long draft has pushed that off the screen. */
  top: number;
  /** What is typed in it, as wrapped on screen. */
  draft: string;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Text cannot pass for a rule, since Claude draws it at other margins. */
function spans(line: string, cols: number, pattern: RegExp): boolean {
  const margin = indentOf(line);
  return (margin === 0 || margin === 2) && line.trimEnd().length + margin === cols && pattern.test(line.trim());
}

/** A solid rule opens a dialog. In some releases, that of a menu ends in a notice such as "◐ medium · /effort". */
export function isRule(line: string, cols: number): boolean {
  return spans(line, cols, /^(─+|▔+( .+ ▔)?)$/);
}

/** A pair of dashed rules encloses a command, a diff or a plan. */
export function isFence(line: string, cols: number): boolean {
  return spans(line, cols, /^╌+$/);
}

export function findInputBox({ lines, undimmed }: Grid): InputBox | undefined {
  const bottom = lines.findLastIndex((line) => /^─{2,}( ↓ \d+ more.*─)?\s*$/.test(line));
  if (bottom < 1) return undefined;
  const first = lines.findLastIndex((line, row) => row < bottom && /^\S/.test(line));
  const typed = (from: number): string => undimmed.slice(from, bottom).map((line) => line.slice(2)).join("\n").trim();

  if (first === -1) {
    const isDraft = lines.slice(0, bottom).every((line) => /^( {2}|$)/.test(line)) && lines[bottom - 1]?.trim() &&
      lines.slice(bottom + 1).filter((line) => line.trim()).length <= 2;
    return isDraft ? { top: -1, draft: typed(0) } : undefined;
  }
  if (/^─+ ↑ \d+ more/.test(lines[first] ?? "")) return { top: first, draft: typed(first + 1) };
  // The upper rule carries the conversation's name, once it has been given one. `!` is the prompt of shell mode.
  const prompt = lines[first]?.match(/^([❯!])(\s|$)/)?.[1];
  if (!prompt || !/^─.*─\s*$/.test(lines[first - 1] ?? "─ ─")) return undefined;
  return { top: first - 1, draft: (prompt === "!" ? "!" : "") + typed(first) };
}

/** Enough of a prompt's end to know it by. */
const TAIL_CHARS = 24;

/** Claude scrolls a long text, shows a long paste as a tag, and follows a command with a hint of its arguments. */
export function endsIn(draft: string, text: string): boolean {
  const [shown, typed] = [squeeze(draft), squeeze(text)];
  return shown.endsWith(typed.slice(-Math.min(TAIL_CHARS, shown.length))) || /text#\d+[^[]*\]$/.test(shown) ||
    (text.startsWith("/") && shown.startsWith(typed));
}

/** Ctrl+S has put a draft aside. There is room for only one. */
export function hasStash(grid: Grid): boolean {
  return grid.lines.slice(Math.max(0, (findInputBox(grid)?.top ?? 0) - 2)).some((line) =>
    /(›|draft) [Ss]tashed/.test(line)
  );
}

/** Undoes the wrapping of one paragraph. Only a word longer than a whole line is ever broken. */
export function unwrap(lines: string[], cols: number): string {
  return lines.map((line, row) => {
    const next = lines[row + 1];
    if (next === undefined) return line.trim();
    const word = `${line.trim().split(" ").at(-1)}${next.trim().split(" ")[0]}`;
    const isBroken = line.trimEnd().length >= cols - 2 && word.length > cols - 2 - indentOf(next);
    return line.trim() + (isBroken ? "" : " ");
  }).join("");
}
