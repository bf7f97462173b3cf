// An emulator attached to a session: bytes in, keys out, and the session's grid fitted into the room that there is.

import { SearchAddon } from "@xterm/addon-search";
import type { Terminal } from "@xterm/xterm";
import type { Attachment, Client } from "../../../protocol/client.ts";
import { MAX_COLS, MAX_ROWS, MIN_COLS, MIN_ROWS } from "../../../protocol/limits.ts";
import { reflow } from "../../../protocol/reflow.ts";
import { accelerate, openEmulator, SCROLLBACK_LINES } from "./emulator.ts";
import { addShortcuts, type TerminalShortcuts } from "./shortcuts.ts";
import { scrollByTouch } from "./touch.ts";

/** Another viewer's grid is scaled down to this, and panned if it still does not fit. */
const SMALLEST_FONT_PX = { interactive: 9, observer: 6 };
const SCROLLBAR_PX = 14;
/** A phone's bars and keyboard resize the page in bursts, and each resize repaints the program. */
const RESIZE_SETTLE_MS = 100;

export interface ViewOptions extends TerminalShortcuts {
  client: Client;
  sessionId: string;
  mode: "interactive" | "observer";
  fontSize: number;
  /** A room too low for this many rows pans them. */
  fewestRows?: number;
  /** Whether the grid is this view's own, or another viewer's. */
  onFitted(fitted: boolean): void;
  onFailed(message: string): void;
}

const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, Math.floor(value)));

export class TerminalView {
  readonly terminal: Terminal;
  readonly search: SearchAddon = new SearchAddon();
  readonly attachment: Attachment;
  readonly #room: HTMLElement;
  readonly #options: ViewOptions;
  readonly #closed = new AbortController();
  #fontSize: number;
  /** At the full font size. */
  #cell: { width: number; height: number };
  /** False from when the user pans a grid that is too large until they next type. */
  #followsCursor = true;
  #isTooTall = false;

  /** `room` is the box to fill. It scrolls when the grid is larger. */
  constructor(room: HTMLElement, options: ViewOptions) {
    this.#room = room;
    this.#options = options;
    this.#fontSize = options.fontSize;
    const terminal = this.terminal = openEmulator(room, options.fontSize);
    terminal.loadAddon(this.search);
    addShortcuts(terminal, options);
    this.#cell = this.#measureCell();

    this.attachment = options.client.attach(options.sessionId, {
      mode: options.mode,
      ...this.#wanted(),
      write: (bytes, processed) => terminal.write(bytes, processed),
      resized: (cols, rows) => this.#resize(cols, rows),
      failed: options.onFailed,
    });
    if (options.mode === "interactive") this.#sendInput();
    this.#followRoom();
    this.#followCursor();
    scrollByTouch(room, terminal, this.#closed.signal);
    // Each renderer rounds its cells in its own way.
    accelerate(terminal, this.#closed.signal).then(() => this.#remeasure(), () => {});
  }

  setFontSize(fontSize: number): void {
    if (fontSize === this.#fontSize) return;
    this.#fontSize = fontSize;
    this.#remeasure();
  }

  close(): void {
    this.#closed.abort();
    this.attachment.detach();
    this.terminal.dispose();
  }

  #sendInput(): void {
    this.terminal.onData((data) => this.attachment.input(data));
    this.terminal.onBinary((data) => this.attachment.input(Uint8Array.from(data, (char) => char.charCodeAt(0))));
  }

  #followRoom(): void {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#askForSize(), RESIZE_SETTLE_MS);
    });
    observer.observe(this.#room, { box: "border-box" });
    this.#closed.signal.addEventListener("abort", () => {
      observer.disconnect();
      clearTimeout(timer);
    });
  }

  #followCursor(): void {
    const options = { passive: true, signal: this.#closed.signal };
    for (const event of ["touchmove", "wheel"]) {
      this.#room.addEventListener(event, () => this.#followsCursor = false, options);
    }
    this.terminal.onData(() => this.#followsCursor = true);
    this.terminal.onCursorMove(() => this.#followsCursor && this.#isTooTall && this.#revealCursor());
  }

  /** Pans a grid that is too tall, so that the cursor's row is as near the middle as it can be. */
  #revealCursor(): void {
    const rowHeight = this.#measureCell().height;
    const rowsAbove = this.terminal.buffer.active.cursorY;
    this.#room.scrollTop = Math.max(0, rowsAbove * rowHeight - (this.#room.clientHeight - rowHeight) / 2);
  }

  #remeasure(): void {
    if (this.#closed.signal.aborted) return;
    this.terminal.options.fontSize = this.#fontSize;
    this.#cell = this.#measureCell();
    this.#askForSize();
  }

  #askForSize(): void {
    const { cols, rows } = this.#wanted();
    if (this.#options.mode === "interactive") this.attachment.resize(cols, rows);
    this.#scale();
  }

  #resize(cols: number, rows: number): void {
    if (this.#closed.signal.aborted) return;
    reflow(this.terminal, { cols, rows }, SCROLLBACK_LINES);
    this.#scale();
  }

  #scale(): void {
    const { terminal } = this;
    const { cols, rows } = this.#wanted();
    const fontSize = this.#fontSize;
    const scale = Math.min(cols / terminal.cols, rows / terminal.rows);
    terminal.options.fontSize = clamp(fontSize * scale, SMALLEST_FONT_PX[this.#options.mode], fontSize);
    this.#revealCursor();
    this.#isTooTall = this.#room.scrollHeight > this.#room.clientHeight;
    this.#options.onFitted(cols === terminal.cols && rows === terminal.rows);
  }

  #measureCell(): { width: number; height: number } {
    const { width = 0, height = 0 } = this.#room.querySelector(".xterm-screen")?.getBoundingClientRect() ?? {};
    return { width: width / this.terminal.cols, height: height / this.terminal.rows };
  }

  #wanted(): { cols: number; rows: number } {
    return {
      cols: clamp((this.#room.offsetWidth - SCROLLBAR_PX) / this.#cell.width, MIN_COLS, MAX_COLS),
      rows: clamp(this.#room.offsetHeight / this.#cell.height, this.#options.fewestRows ?? MIN_ROWS, MAX_ROWS),
    };
  }
}
