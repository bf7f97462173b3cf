// File names and lines are bytes, and need not be UTF-8. In a string, the stray byte 0xNN is the private-use character
// U+10FFNN, which survives JSON and URLs, and is turned back into that byte for git.

const OFFSET = 0x10ff00;

export const RAW_BYTE: RegExp = /[\u{10ff80}-\u{10ffff}]/gu;

export function charOfByte(byte: number): string {
  return String.fromCodePoint(OFFSET + byte);
}

export function byteOfChar(char: string): number {
  return char.codePointAt(0)! - OFFSET;
}

/** For people to read, as in `caf\xE9.txt`. */
export function spellRawBytes(text: string): string {
  return text.replace(RAW_BYTE, (char) => `\\x${byteOfChar(char).toString(16).toUpperCase()}`);
}
