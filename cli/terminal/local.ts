// The user's own terminal, borrowed for a session and handed back as it was.

import { Buffer } from "node:buffer";
import type { Size } from "../../protocol/terminal.ts";
import { OutputFilter } from "./filter.ts";

const PUSH_TITLE = "\x1b[22;0t";
const POP_TITLE = "\x1b[23;0t";

export function terminalSize(): Size {
  const { columns, rows } = Deno.consoleSize();
  // A terminal that nobody has sized reports zeros.
  return { cols: columns || 80, rows: rows || 24 };
}

export class LocalTerminal implements Disposable {
  readonly #filter = new OutputFilter();
  readonly #settings = stty("-g");

  constructor() {
    // Deno's own raw mode leaves output processing on, which turns every "cursor down" into a new line.
    stty("raw", "-echo", "-iexten");
    // What is on the screen moves into the scrollback.
    write(PUSH_TITLE + "\n".repeat(terminalSize().rows - 1));
  }

  show(output: Uint8Array): void {
    write(this.#filter.pass(output));
  }

  /** Covers the top row, until the session is next drawn. */
  announce(text: string): void {
    write(`\x1b[?2026l\x1b7\x1b[H\x1b[0;7m${text.slice(0, terminalSize().cols)}\x1b[K\x1b8`);
  }

  [Symbol.dispose](): void {
    write(`${this.#filter.undo()}${POP_TITLE}\r\n\x1b[J`);
    stty(this.#settings);
  }
}

function stty(...args: string[]): string {
  return new TextDecoder().decode(new Deno.Command("stty", { args, stdin: "inherit" }).outputSync().stdout).trim();
}

/** Blocks while the terminal is behind, which is what holds back the acknowledgement. */
function write(data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  try {
    for (let at = 0; at < bytes.length;) at += Deno.stdout.writeSync(bytes.subarray(at));
  } catch {
    // The terminal has been closed, and the end of its input ends the attach.
  }
}
