// Why Claude Code exited with an error, going by the screen that it left.

import type { ExitExplanation } from "../../adapter.ts";
import { findInputBox, type Grid } from "./layout.ts";
import { parseDialog } from "./parse.ts";

const MAX_LINES = 6;

export function explainExit(grid: Grid): ExitExplanation | undefined {
  const dialog = parseDialog(grid);
  // A start-up dialog stays on screen: with the cursor on its way out, or, after Esc, with nothing below its hint.
  const choseExit = dialog?.rows.some(({ focused, label }) => focused && /\bexit\b/i.test(label));
  if (dialog?.kind === "choice" && (choseExit || /to (cancel|exit|confirm)$/.test(dialog.footer))) {
    return { reason: `You chose to exit at “${dialog.title.replace(/:$/, "")}”.`, isUsersChoice: true };
  }
  if (findInputBox(grid)) return undefined;
  const lines = grid.lines.map((line) => line.trimEnd()).filter(Boolean).slice(-MAX_LINES);
  const reason = lines.map((line) => line.length < grid.cols ? `${line}\n` : line).join("").trim();
  return reason ? { reason, isUsersChoice: false } : undefined;
}
