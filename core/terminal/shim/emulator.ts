// The shim's own terminal: it knows what is on the screen, and it alone answers the program's queries.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import type { IBufferLine, Terminal } from "@xterm/headless";
// By its path, since the package points a bundler at a file that it does not have.
// @ts-types="@xterm/headless"
import xterm from "@xterm/headless/lib-headless/xterm-headless.js";
import { reflow } from "../../../protocol/reflow.ts";
import { ignoreAbsurdCounts, type Size } from "../../../protocol/terminal.ts";
import type { Screen } from "./protocol.ts";
import { Snapshotter } from "./snapshot.ts";

/** Costs about 3 MiB when full, and most of the time that an attach takes. */
const SCROLLBACK_LINES = 1000;
/** The foreground and background of the page's terminal, by the OSC number that asks for each. */
const COLOURS = { 10: "rgb:e4e4/e4e4/e7e7", 11: "rgb:0c0c/0d0d/0e0e" };
const STATUS_REPORT = 7501;

export class Emulator {
  readonly #terminal: Terminal;
  readonly #snapshotter: Snapshotter;
  #report: string | null = null;

  constructor({ cols, rows }: Size, answer: (text: string) => void) {
    const options = { cols, rows, scrollback: SCROLLBACK_LINES, allowProposedApi: true, logLevel: "off" } as const;
    const terminal: Terminal = this.#terminal = new xterm.Terminal(options);
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    ignoreAbsurdCounts(terminal.parser);
    this.#snapshotter = new Snapshotter(terminal);

    terminal.onData((text) => text && answer(text));
    for (const [id, colour] of Object.entries(COLOURS)) {
      terminal.parser.registerOscHandler(Number(id), (payload) => {
        if (payload === "?") answer(`\x1b]${id};${colour}\x1b\\`);
        return true;
      });
    }
    terminal.parser.registerOscHandler(STATUS_REPORT, (payload) => {
      if (payload === "?") answer(`\x1b]${STATUS_REPORT};?\x1b\\`);
      // A report with an id is about one of the program's tasks, and not the program.
      else if (!/(^|:)id=/.test(payload)) this.#report = payload;
      return true;
    });
  }

  get size(): Size {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  /** How many lines it keeps, on the screen and above it. */
  get capacity(): number {
    return this.#terminal.options.scrollback! + this.#terminal.rows;
  }

  /** Parses before it returns. */
  write(output: Uint8Array): void {
    // xterm.js parses on a timer, except for the first write after the user has typed.
    this.#terminal.input("", true);
    this.#terminal.write(output);
  }

  /** Writes `output`, and tells whether that scrolled the screen. */
  scrollsBy(output: Uint8Array): boolean {
    let scrolled = false;
    const listener = this.#terminal.onScroll(() => scrolled = true);
    this.write(output);
    listener.dispose();
    return scrolled;
  }

  resize(size: Size): void {
    reflow(this.#terminal, size, SCROLLBACK_LINES);
  }

  snapshot(): string {
    return this.#snapshotter.take();
  }

  read(): Omit<Screen, "revision" | "inputs"> {
    const { cols, rows, buffer: { active } } = this.#terminal;
    const visible = Array.from({ length: rows }, (_, row) => active.getLine(active.baseY + row)!);
    return {
      cols,
      rows,
      lines: visible.map((line) => line.translateToString(true, 0, cols).trimEnd()),
      undimmed: visible.map((line) => this.#undimmed(line)),
      cursor: { row: active.cursorY, col: active.cursorX },
      title: this.#snapshotter.title,
      report: this.#report,
    };
  }

  #undimmed(line: IBufferLine): string {
    const cell = this.#terminal.buffer.active.getNullCell();
    let text = "";
    for (let x = 0; x < this.#terminal.cols; x += cell.getWidth() || 1) {
      line.getCell(x, cell);
      // A program that draws its own cursor puts it, in inverse video, on the first letter of a dim hint.
      const isHint = cell.isDim() || (cell.isInverse() && line.getCell(x + 1)?.isDim());
      text += (!isHint && cell.getChars()) || " ";
    }
    return text.trimEnd();
  }
}
