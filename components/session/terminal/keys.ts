// What a touch screen's keys and text send to a terminal.

export const BACKSPACE = "\x7f";

export const KEYS = {
  Esc: "\x1b",
  Tab: "\t",
  "Shift+Tab": "\x1b[Z",
  Left: "\x1b[D",
  Up: "\x1b[A",
  Down: "\x1b[B",
  Right: "\x1b[C",
  Enter: "\r",
} as const;

export type KeyName = keyof typeof KEYS;

export function keyInput(name: KeyName, modes: { ctrl: boolean; applicationCursor: boolean }): string {
  const letter = KEYS[name].match(/\[([A-D])$/)?.[1];
  if (letter && modes.ctrl) return `\x1b[1;5${letter}`;
  return letter && modes.applicationCursor ? `\x1bO${letter}` : KEYS[name];
}

/** Text that has no control character stays as it is. */
export function withCtrl(text: string): string {
  return /^[ @-_a-z]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 0x1f) : text;
}

/** What one Backspace deletes. Programs differ: 👨‍👩‍👧 is one grapheme, three spacing characters and five code points. */
export type EraseUnit = "grapheme" | "spacing" | "codePoint";

/**
 * The terminal's modes are the only sign of which kind of program reads the keys. Claude Code asks for focus reports,
 * a shell's line editor only for bracketed paste, and `cat`, which leaves editing to the kernel, for neither.
 */
export function eraseUnit(modes: { sendFocusMode: boolean; bracketedPasteMode: boolean }): EraseUnit {
  if (modes.sendFocusMode) return "grapheme";
  return modes.bracketedPasteMode ? "spacing" : "codePoint";
}

/** The keys that turn one text into the other. A phone's keyboard rewrites whole words as it goes. */
export function edit(before: string, after: string, unit: EraseUnit): string {
  const [old, now] = [split(before, unit), split(after, unit)];
  const differs = old.findIndex((piece, index) => piece !== now[index]);
  const kept = differs < 0 ? old.length : differs;
  return BACKSPACE.repeat(old.length - kept) + now.slice(kept).join("");
}

function split(text: string, unit: EraseUnit): string[] {
  if (unit === "grapheme") return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  return unit === "spacing" ? text.match(/.[\p{Mn}\p{Me}\p{Cf}]*/gsu) ?? [] : [...text];
}

/** A text box of one line would turn its line breaks into spaces, and a tab typed into a shell would complete a word. */
export function needsPaste(text: string): boolean {
  return /\p{Cc}/u.test(text);
}
