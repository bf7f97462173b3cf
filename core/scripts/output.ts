// What a script printed, as text.

import { stripVTControlCharacters } from "node:util";
import type { ScriptOutput } from "../../protocol/worktrees.ts";

const MAX_CHARS = 64 * 1024;
const ESC = "\x1b";
/** A snapshot skips over blank cells, such as a tab leaves. */
const CURSOR_FORWARD = new RegExp(`${ESC}\\[(\\d+)C`, "g");
const COLOUR = new RegExp(`(${ESC}\\[[\\d;:]*m)`, "g");
/** Such as a title, or the address of a link. */
const OSC = new RegExp(`${ESC}\\][^${ESC}\x07]*(\x07|${ESC}\\\\)`, "g");

/** The end of a terminal's snapshot, or of a log. */
export function readableOutput(printed: string): ScriptOutput {
  const spaced = printed.slice(-2 * MAX_CHARS).replace(OSC, "").replace(
    CURSOR_FORWARD,
    (_, cells: string) => " ".repeat(Math.min(+cells, 1000)),
  );
  const styled = spaced.split(COLOUR).map((part, index) => index % 2 ? part : stripVTControlCharacters(part)).join("");
  const lines = styled.split("\n").map((line) => line.trimEnd().split("\r").at(-1)!);
  const filled = lines.slice(0, lines.findLastIndex((line) => plain(line) !== "") + 1);
  let chars = 0;
  const shown = filled.slice(filled.slice(0, -1).findLastIndex((line) => (chars += line.length + 1) > MAX_CHARS) + 1);
  return {
    output: shown.map((line) => `${plain(line)}\n`).join(""),
    styledOutput: shown.map((line) => `${line}\n`).join(""),
  };
}

function plain(line: string): string {
  return line.replace(COLOUR, "").trimEnd();
}
