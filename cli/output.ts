// Printing for people. Titles, branches and paths are untrusted, and must never act on the terminal.

import { makeVisible } from "../protocol/visible.ts";

const SGR = { dim: 2, red: 31, green: 32, yellow: 33 };
export type Colour = keyof typeof SGR;

export function paint(text: string, colour?: Colour): string {
  return colour && !Deno.noColor && Deno.stdout.isTerminal() ? `\x1b[${SGR[colour]}m${text}\x1b[m` : text;
}

export function oneLine(text: string): string {
  return makeVisible(text.replace(/\s+/g, " ").trim());
}

/** JSON itself escapes only the first 32 control characters. */
export function printJson(value: unknown): void {
  const escape = (char: string): string => `\\u00${char.charCodeAt(0).toString(16)}`;
  console.log(JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escape));
}
