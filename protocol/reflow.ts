// Resizing an xterm.js terminal without losing text. The shim and the pages do it alike, so their screens agree.

import { sameSize, type Size } from "./terminal.ts";

/** The most scrollback that rewrapping may grow to: 1,000 full lines of 300 columns fit a phone's 45. */
export const MAX_REFLOWED_CELLS = 320_000;
const MAX_REFLOWED_ROWS = 10_000;
/** xterm.js rewraps every line before it drops any: from 1,000 columns to 2 at once, that overflows heap and stack. */
const MAX_STEP = 4;

interface Row {
  isWrapped: boolean;
  getCell(x: number): { getWidth(): number; getChars(): string } | undefined;
}

interface Buffer {
  baseY: number;
  cursorX: number;
  cursorY: number;
  getLine(y: number): Row | undefined;
}

/** The part of xterm.js that the browser's and the headless terminal share. */
export interface ReflowingTerminal extends Size {
  options: { scrollback?: number; reflowCursorLine?: boolean };
  modes: { bracketedPasteMode: boolean };
  buffer: { active: Buffer & { type: string }; normal: Buffer };
  registerMarker(rowsFromCursor: number): { line: number; dispose(): void } | undefined;
  resize(cols: number, rows: number): void;
}

/** `scrollback` is the terminal's usual number of rows. It keeps more for as long as rewrapped lines need them. */
export function reflow(terminal: ReflowingTerminal, { cols, rows }: Size, scrollback: number): void {
  while (!sameSize(terminal, { cols, rows })) {
    const step = Math.min(Math.max(cols, Math.ceil(terminal.cols / MAX_STEP)), terminal.cols * MAX_STEP);
    keepingCursorLine(terminal, () => keepingScrollback(terminal, scrollback, () => terminal.resize(step, rows)));
  }
}

/** Afterwards the scrollback has the same lines, and as many free rows. */
function keepingScrollback(terminal: ReflowingTerminal, usual: number, resize: () => void): void {
  const { options, buffer } = terminal;
  const free = (options.scrollback ?? usual) - buffer.normal.baseY;
  options.scrollback = Math.max(usual, MAX_REFLOWED_ROWS);
  resize();
  const most = Math.min(MAX_REFLOWED_ROWS, Math.floor(MAX_REFLOWED_CELLS / terminal.cols));
  options.scrollback = Math.max(usual, Math.min(buffer.normal.baseY + free, most));
}

/**
 * By default xterm.js cuts off the cursor's line, and expects the program to draw it again. A line editor does, and
 * counts on the line's old rows for that. A plain question, such as that of `rm -i`, is never drawn again.
 */
function keepingCursorLine(terminal: ReflowingTerminal, resize: () => void): void {
  const { cols, options, modes, buffer: { active } } = terminal;
  const isLineEditor = modes.bracketedPasteMode;
  options.reflowCursorLine = !isLineEditor;
  if (isLineEditor || active.type !== "normal") return resize();

  const cursorRow = active.baseY + active.cursorY;
  let [row, offset] = [cursorRow, active.cursorX];
  while (row > 0 && active.getLine(row)?.isWrapped) offset += cellsOf(active, --row, cols);
  const lineStart = terminal.registerMarker(row - cursorRow);
  resize();
  if (lineStart && lineStart.line >= 0) placeCursor(terminal, lineStart.line, offset);
  lineStart?.dispose();
}

/** xterm.js rewraps the line, but leaves the cursor in its old column, where the next key would overwrite text. */
function placeCursor(terminal: ReflowingTerminal, row: number, offset: number): void {
  const { cols, rows, buffer: { active } } = terminal;
  while (active.getLine(row + 1)?.isWrapped && offset >= cellsOf(active, row, cols)) {
    offset -= cellsOf(active, row++, cols);
  }
  // A private field of the pinned xterm.js: an escape sequence could land in the middle of one of the program's.
  const { buffer } = (terminal as unknown as { _core: { buffer: { x: number; y: number } } })._core;
  buffer.x = Math.min(offset, cols);
  buffer.y = Math.max(0, Math.min(row - active.baseY, rows - 1));
}

/** How much of its line a row that wraps holds. A wide character that does not fit leaves the last cell empty. */
function cellsOf(buffer: Buffer, row: number, cols: number): number {
  const last = buffer.getLine(row)?.getCell(cols - 1);
  const isGap = last?.getWidth() === 1 && !last.getChars() && buffer.getLine(row + 1)?.getCell(0)?.getWidth() === 2;
  return isGap ? cols - 1 : cols;
}
