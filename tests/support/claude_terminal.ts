// A person at a session's terminal: what they see, and the keys that they press.

import xterm from "@xterm/headless";
import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../../protocol/client.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { until } from "./until.ts";

/** Claude drops the keys that come within 150 ms of a new dialog, and gives no sign of when that ends. */
const GUARD_MS = 300;

export class ClaudeTerminal implements Disposable {
  readonly #screen = new xterm.Terminal({ allowProposedApi: true });
  readonly #drawn = new Emitter();
  readonly #attachment;

  constructor(
    client: Client,
    sessionId: string,
    viewer: { mode: "interactive" | "observer"; cols: number; rows: number },
  ) {
    this.#attachment = client.attach(sessionId, {
      ...viewer,
      write: (bytes, processed) => this.#screen.write(bytes, () => (processed(), this.#drawn.emit())),
      resized: (cols, rows) => this.#screen.resize(cols, rows),
    });
  }

  get text(): string {
    const { buffer: { active }, rows } = this.#screen;
    return Array.from({ length: rows }, (_, row) => active.getLine(active.baseY + row)?.translateToString(true)).join(
      "\n",
    );
  }

  shows(pattern: RegExp): Promise<string> {
    return until(
      () => `${pattern} on the screen:\n${this.text}`,
      this.#drawn,
      () => pattern.test(this.text) && this.text,
    );
  }

  type(keys: string): void {
    this.#attachment.input(keys);
  }

  /** Presses a key in the dialog that matches `pattern`. */
  async answer(pattern: RegExp, key: string): Promise<void> {
    await this.shows(pattern);
    await delay(GUARD_MS);
    this.type(key);
  }

  [Symbol.dispose](): void {
    this.#attachment.detach();
  }
}
