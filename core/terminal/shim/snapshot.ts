// The escape sequences that rebuild a terminal's screen and modes in another terminal.

import { SerializeAddon } from "@xterm/addon-serialize";
import type { IFunctionIdentifier, Terminal } from "@xterm/headless";
import { MAX_REFLOWED_CELLS } from "../../../protocol/reflow.ts";
import { RESET } from "../../../protocol/terminal.ts";

const CSI = "\x1b[";
const ALTERNATE_SCREEN = `${CSI}?1049h`;
const SHOW_CURSOR = 25;
const MOUSE_ENCODINGS = [1006, 1016];

/** Keeps, by watching the parser, the state that xterm.js's serializer leaves out and its API does not show. */
export class Snapshotter {
  title = "";
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  #cursorVisible = true;
  #cursorShape = 0;
  #savedCursor = "";
  #mouseEncoding: number | undefined;
  #lineDrawing = false;
  #regions: Partial<Record<"normal" | "alternate", { top: number; bottom: number }>> = {};

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    terminal.loadAddon(this.#serializer);
    terminal.onTitleChange((title) => this.title = title);
    terminal.onResize(() => this.#regions = {});
    terminal.buffer.onBufferChange(() => delete this.#regions.alternate);

    this.#onCsi({ prefix: "?", final: "h" }, (modes) => this.#setModes(modes, true));
    this.#onCsi({ prefix: "?", final: "l" }, (modes) => this.#setModes(modes, false));
    this.#onCsi({ intermediates: " ", final: "q" }, ([shape = 0]) => this.#cursorShape = shape);
    this.#onCsi({ final: "r" }, ([top, bottom]) => this.#setRegion(top || 1, bottom || terminal.rows));
    this.#onCsi({ final: "s" }, () => this.#saveCursor());
    this.#onEsc({ final: "7" }, () => this.#saveCursor());
    this.#onEsc({ intermediates: "(", final: "0" }, () => this.#lineDrawing = true);
    this.#onEsc({ intermediates: "(", final: "B" }, () => this.#lineDrawing = false);
    this.#onCsi({ intermediates: "!", final: "p" }, () => this.#softReset());
    this.#onEsc({ final: "c" }, () => {
      this.#softReset();
      this.#regions = {};
      this.#mouseEncoding = undefined;
    });
  }

  take(): string {
    const { cols, buffer, modes } = this.#terminal;
    const region = this.#regions[buffer.active.type];
    // Serializing takes time by the cell, so a very wide terminal's snapshot has fewer lines of scrollback.
    const content = this.#serializer.serialize({ scrollback: Math.floor(MAX_REFLOWED_CELLS / cols) });
    return [
      RESET,
      // The serializer ends the normal screen in the current colours, but starts the alternate one as if in none.
      content.replace(ALTERNATE_SCREEN, `${CSI}m${ALTERNATE_SCREEN}`),
      this.#savedCursor && `${this.#savedCursor}\x1b7`,
      this.title && `\x1b]2;${this.title}\x07`,
      this.#mouseEncoding && `${CSI}?${this.#mouseEncoding}h`,
      this.#cursorShape && `${CSI}${this.#cursorShape} q`,
      // Stated either way, since xterm.js keeps a hidden cursor hidden through a reset.
      `${CSI}?${SHOW_CURSOR}${this.#cursorVisible ? "h" : "l"}`,
      // Setting a region or origin mode homes the cursor, so its place comes after both.
      region && `${CSI}${region.top};${region.bottom}r`,
      this.#placeCursor(modes.originMode && region ? region.top : 1),
      this.#lineDrawing && "\x1b(0",
    ].filter(Boolean).join("");
  }

  #placeCursor(firstRow: number): string {
    const { cols, buffer: { active } } = this.#terminal;
    const moveTo = (x: number): string => `${CSI}${active.cursorY + 2 - firstRow};${x + 1}H`;
    if (active.cursorX < cols) return moveTo(active.cursorX);
    // The cursor is about to wrap, and only printing a row's last character puts it there.
    const line = active.getLine(active.baseY + active.cursorY);
    const x = line?.getCell(cols - 1)?.getWidth() === 0 ? cols - 2 : cols - 1;
    return moveTo(x) + (line?.getCell(x)?.getChars() ?? "");
  }

  #setModes(modes: number[], on: boolean): void {
    for (const mode of modes) {
      if (mode === SHOW_CURSOR) this.#cursorVisible = on;
      if (MOUSE_ENCODINGS.includes(mode)) this.#mouseEncoding = on ? mode : undefined;
    }
  }

  #setRegion(top: number, bottom: number): void {
    const { rows, buffer } = this.#terminal;
    if (top < Math.min(bottom, rows)) this.#regions[buffer.active.type] = { top, bottom };
  }

  #saveCursor(): void {
    const { cursorX, cursorY } = this.#terminal.buffer.active;
    this.#savedCursor = `${CSI}${cursorY + 1};${cursorX + 1}H`;
  }

  #softReset(): void {
    this.#cursorVisible = true;
    this.#cursorShape = 0;
    this.#savedCursor = "";
    this.#lineDrawing = false;
    delete this.#regions[this.#terminal.buffer.active.type];
  }

  // Each handler returns false, so that the terminal's own runs after it.

  #onCsi(id: IFunctionIdentifier, watch: (params: number[]) => void): void {
    this.#terminal.parser.registerCsiHandler(id, (params) => {
      watch(params.filter((param) => typeof param === "number"));
      return false;
    });
  }

  #onEsc(id: IFunctionIdentifier, watch: () => void): void {
    this.#terminal.parser.registerEscHandler(id, () => {
      watch();
      return false;
    });
  }
}
