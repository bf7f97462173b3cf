// Claude Code at a usage limit: when that resets, the menu that it opens, and its own wait for the reset.

import type { Dialog } from "../../../protocol/dialogs.ts";
import type { Outcome } from "../../../protocol/sessions.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { StatusReported } from "../adapter.ts";
import { KEYS } from "../screen/keys.ts";
import { waitForScreen } from "../screen/wait.ts";
import { findInputBox, type Grid } from "./screen/layout.ts";
import { squeeze } from "../screen/squeeze.ts";

const USAGE_LIMIT = /hit your .*limit|usage limit|limit reached/i;
/** Releases such as 2.1.252 begin the line with the warning. */
const OWN_WAIT = /^\s*(⚠ Usage limit reached · )?continuing (automatically|shortly)/i;
const MENU_OPTION = "Stopandwaitforlimittoreset";
/** Claude opens its menu within half a second of the limit. One that opens later is the user's doing. */
const MENU_WITHIN_MS = 5000;
/** Well over the time within which two presses of Esc count as a double press, which opens another menu. */
const PRESS_PATIENCE_MS = 1500;
const MAX_PRESSES = 3;
/** Claude says that it waits a moment after the limit. */
const WAIT_SHOWS_WITHIN_MS = 1500;

/** As opposed to a passing 429, or an empty balance. */
export function isUsageLimit(outcome: Outcome | null | undefined): outcome is Outcome {
  return outcome?.kind === "limit" && USAGE_LIMIT.test(outcome.message);
}

/** For versions whose transcript does not say. */
export function resetInStatus(status: StatusReported | undefined, limit: Outcome): number | undefined {
  const usedUp = status?.windows.filter(({ usedPercent, resetsAt }) => usedPercent >= 100 && resetsAt > limit.at) ?? [];
  return usedUp.length > 0 ? Math.max(...usedUp.map(({ resetsAt }) => resetsAt)) : undefined;
}

/** The menu that Claude opened by itself at `openedAt`, after the limit at `limitAt`. */
export function isLimitMenu(dialog: Dialog | null, openedAt: number, limitAt: number): boolean {
  return Math.abs(openedAt - limitAt) < MENU_WITHIN_MS && dialog?.kind === "choice" &&
    dialog.options.some(({ label }) => squeeze(label) === MENU_OPTION);
}

/** While it is open no prompt can be sent, and the status line does not run. Esc chooses nothing. */
export function closeLimitMenu(terminal: TerminalProcess): Promise<void> {
  return escapeWhile(terminal, (grid) => !findInputBox(grid) && squeeze(grid.lines.join("")).includes(MENU_OPTION));
}

/** Below the input box, where no text of the conversation can be. */
export function isWaitingForReset(grid: Grid): boolean {
  const footer = grid.lines.slice(grid.lines.findLastIndex((line) => line.startsWith("──")));
  return !!findInputBox(grid) && footer.some((line) => OWN_WAIT.test(line));
}

export function wasWaitCancelled({ lines }: Grid): boolean {
  return lines.findLast((line) => /^[●⏺∷] |^ {2}⎿/.test(line))?.startsWith("∷ Automatic continue cancelled") ?? false;
}

export async function cancelWait(terminal: TerminalProcess, limitAt: number): Promise<void> {
  const patienceMs = Math.min(limitAt + WAIT_SHOWS_WITHIN_MS - Date.now(), WAIT_SHOWS_WITHIN_MS);
  await waitForScreen(terminal, async () => isWaitingForReset(await terminal.screen()), patienceMs);
  await escapeWhile(terminal, isWaitingForReset);
}

async function escapeWhile(terminal: TerminalProcess, applies: (grid: Grid) => boolean): Promise<void> {
  for (let presses = 0; presses < MAX_PRESSES; presses++) {
    const result = await waitForScreen(terminal, async () => {
      const screen = await terminal.screen();
      return !applies(screen) ? "over" : await terminal.writeIf(screen.revision, KEYS.escape) && "pressed";
    });
    if (result !== "pressed") return;
    await waitForScreen(terminal, async () => !applies(await terminal.screen()), PRESS_PATIENCE_MS);
  }
}
