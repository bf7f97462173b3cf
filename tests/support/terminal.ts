// A viewer as a page has one: xterm.js, attached through the shared client.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import type { Attachment, Client } from "../../protocol/client.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { reflow } from "../../protocol/reflow.ts";
import { swallowQueries, type ViewerMode } from "../../protocol/terminal.ts";
import { until } from "./until.ts";

const MODES = [1, 6, 7, 25, 45, 66, 1000, 1002, 1003, 1004, 1006, 1049, 2004];
/** Asks for those modes, the cursor's place, and the scroll region. */
const STATE_QUERIES = MODES.map((mode) => `\x1b[?${mode}$p`).join("") + "\x1b[4$p\x1b[6n\x1bP$qr\x1b\\";

export class TestScreen {
  readonly xterm: InstanceType<typeof xterm.Terminal>;
  readonly changed = new Emitter();
  title = "";

  constructor({ cols = 80, rows = 24 } = {}) {
    this.xterm = new xterm.Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
    this.xterm.loadAddon(new Unicode11Addon());
    this.xterm.unicode.activeVersion = "11";
    this.xterm.onTitleChange((title) => this.title = title);
    this.xterm.onWriteParsed(() => this.changed.emit());
  }

  get size() {
    return [this.xterm.cols, this.xterm.rows];
  }

  get lines(): string[] {
    return this.#rows().map((row) => row.translateToString(true).trimEnd());
  }

  write(data: string | Uint8Array): Promise<void> {
    return new Promise((resolve) => this.xterm.write(data, resolve));
  }

  /** Waits for a whole line, so that the echo of the command that prints it does not count. */
  untilLine(line: string | RegExp): Promise<string> {
    const matches = (text: string) => typeof line === "string" ? text === line : line.test(text);
    return until(() => `${line} in:\n${this.lines.join("\n")}`, this.changed, () => this.lines.find(matches));
  }

  /** Everything that a user or a program could tell two terminals apart by. */
  async state() {
    const answers: string[] = [];
    const listener = this.xterm.onData((answer) => answers.push(answer));
    await this.write(STATE_QUERIES);
    listener.dispose();
    const styles = this.#rows().map((row) =>
      Array.from({ length: this.xterm.cols }, (_, x) => {
        const cell = row.getCell(x)!;
        const ink = cell.getChars().trim() && [cell.getFgColor(), !!cell.isBold(), !!cell.isDim(), !!cell.isInverse()];
        return `${cell.getBgColor()}:${ink}`;
      }).join(" ")
    );
    return { lines: this.lines, styles, answers, title: this.title };
  }

  #rows() {
    const { active } = this.xterm.buffer;
    return Array.from({ length: this.xterm.rows }, (_, row) => active.getLine(active.baseY + row)!);
  }
}

export class TestTerminal extends TestScreen {
  readonly attachment: Attachment;
  readonly failures: string[] = [];
  /** Everything that it was sent, snapshots included. */
  readonly received: Uint8Array[] = [];

  constructor(client: Client, sessionId: string, { mode = "interactive" as ViewerMode, cols = 80, rows = 24 } = {}) {
    super({ cols, rows });
    this.attachment = client.attach(sessionId, {
      mode,
      cols,
      rows,
      write: (bytes, processed) => {
        this.received.push(bytes);
        this.xterm.write(bytes, processed);
      },
      resized: (cols, rows) => reflow(this.xterm, { cols, rows }, 1000),
      failed: (message) => {
        this.failures.push(message);
        this.changed.emit();
      },
    });
  }

  /** Makes it send what xterm.js itself types, as a page does. */
  wireUp(): this {
    swallowQueries(this.xterm.parser);
    this.xterm.onData((data) => this.attachment.input(data));
    return this;
  }

  run(command: string): void {
    this.attachment.input(`${command}\r`);
  }
}
