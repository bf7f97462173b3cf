// Pastes a prompt into Codex's input box, and checks each key by its effect. No write can land in a dialog.

import { setTimeout as delay } from "node:timers/promises";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { OutgoingPrompt, SaveProgress, SendResult } from "../adapter.ts";
import { InputBoxDriver, isLeftFromTyping } from "../screen/input_box_driver.ts";
import { KEYS, pasteWhole } from "../screen/keys.ts";
import { squeeze } from "../screen/squeeze.ts";
import { waitForScreen } from "../screen/wait.ts";
import { draftOn, isInTurn } from "./screen/input_box.ts";

/** Codex takes an Enter that follows other input closely for a line break in a paste. */
const AFTER_PASTE_MS = 150;
/** A turn shows within this of the box emptying. A slash command starts none. */
const TURN_PATIENCE_MS = 1500;

const OBSTACLES = {
  noBox: "Codex's input box is not on screen. Close what covers it in the terminal, and this prompt will be sent.",
  starting: "Codex is still starting. This prompt will be sent when it is ready.",
  draft: "The terminal holds a draft. Send or clear it, and this prompt will be sent.",
  notTaken: "Codex did not take this prompt. Look at the terminal: any key there starts another try.",
};

/** Saved just before the prompt is submitted. */
interface Typed {
  draft: string;
}

export class PromptSender {
  readonly #terminal: TerminalProcess;
  readonly #box: InputBoxDriver;
  /** Keys that had no effect are not pressed again until something has changed. */
  #failure: { text: string; inputs: number } | undefined;

  constructor(terminal: TerminalProcess) {
    this.#terminal = terminal;
    this.#box = new InputBoxDriver(terminal, (screen) => !isInTurn(screen), draftOn);
  }

  async send(prompt: OutgoingPrompt, saveProgress: SaveProgress): Promise<SendResult> {
    const screen = await this.#terminal.screen();
    const [draft, typed, text] = [draftOn(screen), prompt.typed as Typed | undefined, textOf(prompt)];
    // The last daemon died around its Enter. If the text has left the box, Codex has it or the user has taken it.
    if (typed && squeeze(typed.draft) !== squeeze(draft ?? "")) return { sent: true };
    if (draft === undefined) return { sent: false, obstacle: OBSTACLES.noBox };
    if (screen.report === null) return { sent: false, obstacle: OBSTACLES.starting };
    if (this.#failure?.text === text && this.#failure.inputs === screen.inputs) {
      return { sent: false, obstacle: OBSTACLES.notTaken };
    }
    const isTypedAlready = typed || (prompt.imagePaths.length === 0 && isShowing(draft, text));
    if (draft && !isTypedAlready) {
      if (!isLeftFromTyping({ ...prompt, text }, screen)) return { sent: false, obstacle: OBSTACLES.draft };
      await this.#box.erase(draft);
      return { sent: false };
    }

    if (!draft) await saveProgress({ inputsBefore: screen.inputs });
    const shown = draft || await this.#type(prompt.imagePaths, text);
    await saveProgress(shown ? { typed: { draft: shown } satisfies Typed } : {});
    if (shown) {
      // The last daemon's Enter may have taken effect only now.
      if (await this.#submit(shown) || (typed && await this.#box.untilGone(shown, 0))) return { sent: true };
      await saveProgress({});
      await this.#box.erase(shown);
    }
    const after = await this.#terminal.screen();
    if (!this.#box.isReady(after)) return { sent: false };
    this.#failure = { text, inputs: after.inputs };
    return { sent: false, obstacle: OBSTACLES.notTaken };
  }

  /** Resolves with what the empty box then holds, or undefined if something came between. */
  async #type(imagePaths: string[], text: string): Promise<string | undefined> {
    let draft: string | undefined = "";
    // A path pasted alone becomes an image. A space ends a mention, whose completion Enter would otherwise accept.
    for (const part of [...imagePaths, ...text ? [`${text} `] : []]) {
      const before: string | undefined = draft;
      if (before === undefined || !await this.#box.press(pasteWhole(part), before)) return undefined;
      draft = await this.#box.until(async (now) => {
        if (now === before) return false;
        await delay(AFTER_PASTE_MS);
        return draftOn(await this.#terminal.screen()) === now;
      });
    }
    return draft;
  }

  async #submit(draft: string): Promise<boolean> {
    if (!await this.#box.press(KEYS.enter, draft) || !await this.#box.untilGone(draft)) return false;
    await waitForScreen(this.#terminal, async () => isInTurn(await this.#terminal.screen()), TURN_PATIENCE_MS);
    return true;
  }
}

/** Codex has no other way to be given a note. A command would take it for an argument. */
function textOf({ text, note }: OutgoingPrompt): string {
  return note && !/^[/!]/.test(text) ? `${text}\n\n${note}` : text;
}

/** Codex shows a long paste as a count of its characters. */
function isShowing(draft: string, text: string): boolean {
  return squeeze(draft) === squeeze(text) || draft === `[Pasted Content ${[...text].length + 1} chars]`;
}
