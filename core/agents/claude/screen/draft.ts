// Reads the draft in Claude's input box.

import type { Screen } from "../../../terminal/shim/protocol.ts";
import { findInputBox } from "./layout.ts";

/** For a screen reader, Claude draws no box: only a `$`, on the last line. The draft is then only that line. */
export function draftReader(isIdle: () => boolean): (screen: Screen) => string | undefined {
  let isScreenReaderMode = false;
  return (screen) => {
    const box = findInputBox(screen);
    if (box) {
      isScreenReaderMode = false;
      return box.draft;
    }
    const { lines, undimmed, cursor: { row } } = screen;
    if (lines.slice(row + 1).some((line) => line.trim())) return undefined;
    isScreenReaderMode ||= /^\$(\s|$)/.test(lines[row] ?? "") && isIdle();
    return isScreenReaderMode ? undimmed[row]?.replace(/^\$(\s|$)/, "").trim() : undefined;
  };
}
