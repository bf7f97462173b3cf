// Printing rows in columns. Its libraries take 65 ms to load, so import this on demand.

import truncate from "cli-truncate";
import width from "string-width";
import { type Colour, oneLine, paint } from "./output.ts";

export interface Row {
  cells: string[];
  colour?: Colour;
}

/** In a terminal, the last column is cut at the edge. */
export function printTable(rows: Row[]): void {
  const edge = Deno.stdout.isTerminal() && Deno.consoleSize().columns || Number.MAX_SAFE_INTEGER;
  const table = rows.map(({ cells }) => cells.map(oneLine));
  const widths = table[0]?.map((_, column) => Math.max(...table.map((cells) => width(cells[column] ?? "")))) ?? [];
  for (const [row, cells] of table.entries()) {
    const start = cells.slice(0, -1).map((cell, i) => cell + " ".repeat(widths[i]! - width(cell) + 2)).join("");
    const last = truncate(cells.at(-1) ?? "", Math.max(1, edge - width(start)));
    console.log(paint((start + last).trimEnd(), rows[row]?.colour));
  }
}
