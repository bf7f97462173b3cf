// Reads an agent's input box, and presses keys in it. Each is a conditional write, made only while the agent is idle.

import type { Screen } from "../../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { OutgoingPrompt } from "../adapter.ts";
import { KEYS } from "./keys.ts";
import { waitForScreen } from "./wait.ts";

/** After this long, there is nothing left on that side of the caret. */
const ERASE_PATIENCE_MS = 1000;

/** A daemon died while it pasted this prompt, one image at a time and then the text, and nobody has typed since. */
export function isLeftFromTyping({ inputsBefore, imagePaths, text }: OutgoingPrompt, { inputs }: Screen): boolean {
  const writes = inputs - (inputsBefore ?? inputs);
  return writes > 0 && writes <= imagePaths.length + (text ? 1 : 0);
}

export class InputBoxDriver {
  readonly #terminal: TerminalProcess;
  readonly #isIdle: (screen: Screen) => boolean;
  /** Undefined when there is no box on screen. */
  readonly draftOn: (screen: Screen) => string | undefined;

  /** `isIdle` says how the agent stands now. */
  constructor(terminal: TerminalProcess, isIdle: (screen: Screen) => boolean, draftOn: InputBoxDriver["draftOn"]) {
    this.#terminal = terminal;
    this.#isIdle = isIdle;
    this.draftOn = draftOn;
  }

  isReady(screen: Screen): boolean {
    return this.draftOn(screen) !== undefined && this.#isIdle(screen);
  }

  /** Presses `keys` if the box holds `draft`. A refused write means that the screen has moved on, so it looks again. */
  async press(keys: string, draft: string | undefined): Promise<boolean> {
    const result = await waitForScreen(this.#terminal, async () => {
      const screen = await this.#terminal.screen();
      const shown = this.draftOn(screen);
      if (!this.#isIdle(screen)) return "unfit";
      // The box is gone for a moment whenever the agent draws its whole screen again.
      if (shown === undefined) return false;
      if (shown !== draft) return "unfit";
      return await this.#terminal.writeIf(screen.revision, keys) && "written";
    });
    return result === "written";
  }

  /** Deletes `draft` line by line. Ctrl+C would do it at once, but a second one soon after ends the session. */
  async erase(draft: string): Promise<boolean> {
    let left = draft;
    for (const key of [KEYS.deleteToStart, KEYS.deleteToEnd]) {
      while (left) {
        if (!await this.press(key.repeat(2 * left.split("\n").length), left)) return false;
        const shorter = await this.until((now) => now !== left, ERASE_PATIENCE_MS);
        if (shorter === undefined) break;
        left = shorter;
      }
    }
    return left === "";
  }

  /** The draft, once `test` holds of it. Undefined if it does not in time. */
  async until(test: (draft: string) => boolean | Promise<boolean>, patienceMs?: number): Promise<string | undefined> {
    const found = await waitForScreen(this.#terminal, async () => {
      const draft = this.draftOn(await this.#terminal.screen());
      return draft !== undefined && await test(draft) && { draft };
    }, patienceMs);
    return found?.draft;
  }

  /** Whether `draft` leaves the screen in time, or the agent sets to work. */
  async untilGone(draft: string, patienceMs?: number): Promise<boolean> {
    const isGone = async (): Promise<boolean> => {
      const screen = await this.#terminal.screen();
      return this.draftOn(screen) !== draft || !this.#isIdle(screen);
    };
    return await waitForScreen(this.#terminal, isGone, patienceMs) ?? false;
  }
}
