// The bytes that a terminal sends for keys and pastes.

import type { DialogOption } from "../../../protocol/dialogs.ts";

export const KEYS = {
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  tab: "\t",
  shiftTab: "\x1b[Z",
  space: " ",
  backspace: "\x7f",
  enter: "\r",
  escape: "\x1b",
  ctrlC: "\x03",
  ctrlS: "\x13",
  /** Ctrl+U and Ctrl+K. At the edge of a line, each deletes the line break. */
  deleteToStart: "\x15",
  deleteToEnd: "\x0b",
  /** Ctrl+K and Ctrl+U, for both sides of the caret. */
  clearLine: "\x0b\x15",
} as const;

const KEY_LABELS = {
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
  tab: "Tab",
  space: "Space",
  backspace: "⌫",
  enter: "Enter",
  escape: "Esc",
};

/** What a dialog that is not understood is answered with. Each id is a key of `KEYS`. */
export const KEY_OPTIONS: DialogOption[] = Object.entries(KEY_LABELS).map(([id, label]) => ({
  id,
  label,
  intent: "other",
}));

/** Claude tells the model that a paste of 4 lines or 900 characters is quoted material, so text goes in smaller ones. */
const PIECE = /(?:[^\n]{1,200}\n?|\n){1,2}/gu;
/** Past this, text is material rather than an instruction, and typing it out would take Claude seconds. */
const MAX_TYPED_CHARS = 8000;

/** Control characters could end a paste early, and have the rest taken for keys. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "");
}

export function paste(text: string): string {
  const clean = printable(text);
  const pieces = clean.length > MAX_TYPED_CHARS ? [clean] : clean.match(PIECE) ?? [];
  return pieces.map(pasteWhole).join("");
}

export function pasteWhole(text: string): string {
  return `\x1b[200~${printable(text)}\x1b[201~`;
}
