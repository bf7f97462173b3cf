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

/** The keys that turn one text into the other. A phone's keyboard rewrites whole words as it goes. */
export function edit(before: string, after: string): string {
  const [old, now] = [[...before], [...after]];
  const differs = old.findIndex((char, index) => char !== now[index]);
  const kept = differs < 0 ? old.length : differs;
  return BACKSPACE.repeat(old.length - kept) + now.slice(kept).join("");
}
