// Types a prompt into Claude's input box. Every write is conditional on the box being there, so none lands in a dialog.

import { setTimeout as delay } from "node:timers/promises";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import { waitForScreen } from "../screen/wait.ts";
import { KEYS, paste } from "../screen/keys.ts";
import { findInputBox, hasStash, squeeze } from "./screen/layout.ts";
import { guardEnding } from "../../sessions/prompt_text.ts";

/** Some versions lose an Enter that follows a paste closely. */
const AFTER_PASTE_MS = 60;
/** How long an Enter may show no effect before it is taken for lost. */
const ENTER_PATIENCE_MS = 1500;
/** Claude takes seconds to scale a large image down. */
const IMAGE_PATIENCE_MS = 30_000;
const MAX_ENTERS = 3;
/** Enough of a prompt's end to know it by. */
const TAIL_CHARS = 24;

type Test = (draft: string, screen: Screen) => boolean;

export class InputBox {
  readonly #terminal: TerminalProcess;
  readonly #isIdle: () => boolean;

  /** `isIdle` reads the registry now. */
  constructor(terminal: TerminalProcess, isIdle: () => boolean) {
    this.#terminal = terminal;
    this.#isIdle = isIdle;
  }

  /**
   * Puts the prompt in the box, alone. The user's draft is stashed, and Claude brings it back once the prompt is sent.
   * Resolves with what the box then holds, or undefined if something came between.
   */
  async fill(text: string, imagePaths: string[]): Promise<string | undefined> {
    let draft = await this.#draft();
    if (draft && imagePaths.length === 0 && squeeze(draft) === squeeze(text)) return draft;
    if (draft) {
      const before = draft;
      if (!await this.#write(KEYS.stash, (now, screen) => now === before && !hasStash(screen))) return undefined;
      draft = await this.#draft((now) => now === "");
    }
    for (const path of imagePaths) {
      // A path pasted alone becomes a tag, in its own time. It stays a path if Claude cannot read the image.
      const before = draft;
      if (!await this.#write(paste(path), (now) => now === before)) return undefined;
      const isIn = (now: string): boolean => /\[Image#\d+\]$/.test(now) || now.endsWith(squeeze(path));
      draft = await this.#draft((now) => now !== before && isIn(squeeze(now)), IMAGE_PATIENCE_MS);
    }
    if (!text) return draft;

    const before = draft;
    if (!await this.#write(paste((before ? " " : "") + guardEnding(text)), (now) => now === before)) return undefined;
    return await waitForScreen(this.#terminal, async () => {
      const typed = findInputBox(await this.#terminal.screen())?.draft;
      if (!typed || !endsIn(typed, text)) return undefined;
      await delay(AFTER_PASTE_MS);
      return findInputBox(await this.#terminal.screen())?.draft === typed && typed;
    });
  }

  /** Presses Enter while the box holds exactly `draft`. Resolves with whether it was pressed. */
  async submit(draft: string): Promise<boolean> {
    for (let attempt = 0; attempt < MAX_ENTERS; attempt++) {
      if (!await this.#write(KEYS.enter, (now) => now === draft)) return attempt > 0;
      const isGone = async (): Promise<boolean> => findInputBox(await this.#terminal.screen())?.draft !== draft;
      if (await waitForScreen(this.#terminal, isGone, ENTER_PATIENCE_MS)) break;
    }
    return true;
  }

  /** How many times anyone has written to the terminal. */
  async inputs(): Promise<number> {
    return (await this.#terminal.screen()).inputs;
  }

  async #draft(test: Test = () => true, patienceMs?: number): Promise<string | undefined> {
    const found = await waitForScreen(this.#terminal, async () => {
      const screen = await this.#terminal.screen();
      const box = findInputBox(screen);
      return box && test(box.draft, screen) && box;
    }, patienceMs);
    return found?.draft;
  }

  /** A refused write means that the screen has moved on, so it is looked at again. */
  async #write(keys: string, test: Test): Promise<boolean> {
    const result = await waitForScreen(this.#terminal, async () => {
      const screen = await this.#terminal.screen();
      const box = findInputBox(screen);
      if (!box || !this.#isIdle() || !test(box.draft, screen)) return "unfit";
      return await this.#terminal.writeIf(screen.revision, keys) && "written";
    });
    return result === "written";
  }
}

/** Claude scrolls a long text, shows a long paste as a tag, and follows a command with a hint of its arguments. */
function endsIn(draft: string, text: string): boolean {
  const [shown, typed] = [squeeze(draft), squeeze(text)];
  return shown.endsWith(typed.slice(-Math.min(TAIL_CHARS, shown.length))) || /text#\d+[^[]*\]$/.test(shown) ||
    (text.startsWith("/") && shown.startsWith(typed));
}
