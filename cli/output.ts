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

export interface Row {
  cells: string[];
  colour?: Colour;
}

/** In a terminal, the last column is cut at the edge. */
export function printTable(rows: Row[]): void {
  const edge = Deno.stdout.isTerminal() && Deno.consoleSize().columns || Infinity;
  const table = rows.map(({ cells }) => cells.map(oneLine));
  const widthOfColumn = (column: number): number => Math.max(...table.map((cells) => width(cells[column] ?? "")));
  for (const [row, cells] of table.entries()) {
    const start = cells.slice(0, -1).map((cell, i) => cell + " ".repeat(widthOfColumn(i) - width(cell) + 2)).join("");
    console.log(paint((start + clip(cells.at(-1) ?? "", edge - width(start))).trimEnd(), rows[row]?.colour));
  }
}

const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;

/** In terminal cells. */
function width(text: string): number {
  return [...text.replace(/\p{M}/gu, "").replace(WIDE, "  ")].length;
}

function clip(text: string, cells: number): string {
  if (width(text) <= cells) return text;
  let kept = "";
  for (const char of text) {
    if (width(kept + char) >= cells) break;
    kept += char;
  }
  return `${kept}…`;
}
