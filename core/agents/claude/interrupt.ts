// The Stop button.

import { Refusal } from "../../platform/refusal.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import { KEYS } from "../screen/keys.ts";
import { waitForScreen } from "../screen/wait.ts";
import type { RegistryEntry } from "./registry.ts";
import { findInputBox } from "./screen/layout.ts";
import { activityOf, lookOf, statusEpochOf } from "./state.ts";

/** Esc first closes a list of completions, then leaves vim's insert mode, and only then stops the turn. */
const MAX_PRESSES = 3;
/** Well over the time within which two presses of Esc count as one double press. */
const PRESS_PATIENCE_MS = 2000;

/**
 * Presses the key only during a turn or a dialog, and again only if that is still going on: twice at the prompt, Esc
 * opens the menu that rewinds the conversation, and in a start-up dialog it exits.
 */
export async function interrupt(
  terminal: TerminalProcess,
  readEntry: () => RegistryEntry | undefined,
  cancelKey: string | undefined,
): Promise<void> {
  const isInTurn = (screen: Screen): boolean => {
    const status = readEntry()?.status;
    return status ? activityOf({ status }) !== "idle" : lookOf(screen) === "working";
  };
  const statusEpoch = statusEpochOf(readEntry());
  const isOver = (screen: Screen): boolean => !isInTurn(screen) || statusEpochOf(readEntry()) !== statusEpoch;

  for (let presses = 0; presses < MAX_PRESSES; presses++) {
    const before = await terminal.screen();
    if (presses === 0 ? !isInTurn(before) : isOver(before)) return;
    // A dialog has bindings of its own. Ctrl+C cannot be rebound.
    await terminal.write(readEntry()?.status === "waiting" ? KEYS.escape : cancelKey ?? KEYS.ctrlC);
    await waitForScreen(terminal, async () => {
      const screen = await terminal.screen();
      return isOver(screen) || (isInsertMode(before) && !isInsertMode(screen));
    }, PRESS_PATIENCE_MS);
  }
  if (isOver(await terminal.screen())) return;
  throw new Refusal(
    "conflict",
    "Cannot stop Claude: it did not react to the key. Stop it in its terminal",
    "no_reaction",
  );
}

function isInsertMode(screen: Screen): boolean {
  const box = findInputBox(screen);
  return box !== undefined && screen.lines.slice(box.top + 1).some((line) => line.includes("-- INSERT --"));
}
