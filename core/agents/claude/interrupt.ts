// The Stop button.

import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { RegistryEntry } from "./registry.ts";
import { waitForScreen } from "../screen/wait.ts";
import { KEYS } from "../screen/keys.ts";
import { activityOf, lookOf, statusEpochOf } from "./state.ts";

const stopping = new WeakSet<TerminalProcess>();

/**
 * Presses Esc once, and only during a turn or a dialog: twice at the prompt it opens the menu that rewinds the
 * conversation, and in a start-up dialog it exits.
 */
export async function interrupt(terminal: TerminalProcess, readEntry: () => RegistryEntry | undefined): Promise<void> {
  const screen = await terminal.screen();
  const entry = readEntry();
  const isInTurn = entry?.status ? activityOf({ status: entry.status }) !== "idle" : lookOf(screen) === "working";
  if (!isInTurn || stopping.has(terminal)) return;
  stopping.add(terminal);
  try {
    await terminal.write(KEYS.escape);
    await waitForScreen(terminal, () => Promise.resolve(statusEpochOf(readEntry()) !== statusEpochOf(entry)), 1000);
  } finally {
    stopping.delete(terminal);
  }
}
