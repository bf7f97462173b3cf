// What both ends know about a terminal.

/** How every snapshot starts. Being in band, it also ends whatever sequence the terminal was in the middle of. */
export const RESET = "\x1bc";

export interface Size {
  cols: number;
  rows: number;
}

/** An observer cannot type, and never slows or resizes the program. */
export type ViewerMode = "interactive" | "observer";

export function sameSize(a: Size, b: Size): boolean {
  return a.cols === b.cols && a.rows === b.rows;
}

interface SequenceId {
  prefix?: string;
  intermediates?: string;
  final: string;
}

/** The part of xterm.js's `terminal.parser` that the browser's and the headless terminal share. */
export interface SequenceParser {
  registerCsiHandler(id: SequenceId, handler: (params: (number | number[])[]) => boolean): unknown;
  registerDcsHandler(id: SequenceId, handler: () => boolean): unknown;
  registerOscHandler(id: number, handler: (data: string) => boolean): unknown;
}

const CSI_QUERIES: SequenceId[] = [
  { final: "c" }, // device attributes
  { prefix: ">", final: "c" },
  { final: "n" }, // status and cursor position
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" }, // modes
  { prefix: "?", intermediates: "$", final: "p" },
  { prefix: ">", final: "q" }, // version
];
const COLOUR_QUERIES = [4, 10, 11, 12];

/** Keeps a viewer's terminal from answering the program's queries. The shim has answered them already. */
export function swallowQueries(parser: SequenceParser): void {
  for (const id of CSI_QUERIES) parser.registerCsiHandler(id, () => true);
  for (const id of COLOUR_QUERIES) parser.registerOscHandler(id, (data) => data.includes("?"));
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
}

/** Repeat a character, insert or delete lines, scroll, and move by tab stops. xterm.js does each in a loop. */
const COUNTED = "bLMSTIZ";
const MAX_COUNT = 65_535;

/** Keeps a stray sequence with a count in the billions from hanging a terminal, or using up its memory. */
export function ignoreAbsurdCounts(parser: SequenceParser): void {
  for (const final of COUNTED) parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_COUNT);
}

const MAX_NARROWING = 4;

/** Narrows by steps, since xterm.js overflows its stack on a large one. `reflow` does that too, and loses no text. */
export function resizeInSteps(
  terminal: Size & { resize(cols: number, rows: number): void },
  { cols, rows }: Size,
): void {
  while (terminal.cols > cols * MAX_NARROWING) terminal.resize(Math.ceil(terminal.cols / MAX_NARROWING), rows);
  terminal.resize(cols, rows);
}
