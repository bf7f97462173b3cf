// The Stop button.

import type { Session } from "../../terminal/terminal_process.ts";
import type { Entry } from "./registry.ts";
import { lookUntil } from "./screen/changes.ts";
import { KEYS } from "./screen/keys.ts";
import { activityOf, lookOf, stretchOf } from "./state.ts";

const stopping = new WeakSet<Session>();

/**
 * Presses Esc once, and only during a turn or a dialog: twice at the prompt it opens the menu that rewinds the
 * conversation, and in a start-up dialog it exits.
 */
export async function interrupt(terminal: Session, readEntry: () => Entry | undefined): Promise<void> {
  const screen = await terminal.screen();
  const entry = readEntry();
  const isInTurn = entry?.status ? activityOf({ status: entry.status }) !== "idle" : lookOf(screen) === "working";
  if (!isInTurn || stopping.has(terminal)) return;
  stopping.add(terminal);
  try {
    await terminal.write(KEYS.escape);
    await lookUntil(terminal, () => Promise.resolve(stretchOf(readEntry()) !== stretchOf(entry)), 1000);
  } finally {
    stopping.delete(terminal);
  }
}
