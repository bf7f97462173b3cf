// Types a prompt into Claude's input box, and checks each key by its effect. No write can land in a dialog.

import { setTimeout as delay } from "node:timers/promises";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { OutgoingPrompt, SaveProgress, SendResult } from "../adapter.ts";
import { InputBoxDriver, isLeftFromTyping } from "../screen/input_box_driver.ts";
import type { ChatKeys } from "./key_bindings.ts";
import type { Paste } from "./paste.ts";
import { draftReader } from "./screen/draft.ts";
import { endsIn, hasStash } from "./screen/layout.ts";
import { squeeze } from "../screen/squeeze.ts";

/** A draft is put aside only once its writer has paused for this long. */
const DRAFT_IDLE_MS = 2000;
/** Some versions lose an Enter that follows a paste closely. */
const AFTER_PASTE_MS = 60;
/** How long an Enter may show no effect before it is taken for lost. */
const ENTER_PATIENCE_MS = 1500;
const MAX_ENTERS = 3;
/** Claude takes seconds to scale a large image down. */
const IMAGE_PATIENCE_MS = 30_000;
/** On a busy machine, Claude sometimes leaves a sound image as a path. */
const IMAGE_TRIES = 3;

const OBSTACLES = {
  noBox: "Claude's input box is not on screen. Close what covers it in the terminal, and this prompt will be sent.",
  noSubmitKey:
    'Your keybindings.json leaves no key that sends a prompt. Bind one to "chat:submit", and this prompt will be sent.',
  twoDrafts:
    "The terminal holds a draft, and another is stashed. Send or clear the draft, and this prompt will be sent.",
  noStashKey:
    "The terminal holds a draft, and your keybindings.json leaves no key that stashes it. Send or clear the draft, and this prompt will be sent.",
  draftStays: "The terminal holds a draft that could not be put aside. Send or clear it, and this prompt will be sent.",
  notTyped:
    "Claude did not show this prompt when it was typed. Look at the terminal: any key there starts another try.",
  notSubmitted:
    "Claude did not take this prompt when the key that sends it was pressed. Check your keybindings.json: any key in the terminal starts another try.",
};

/** Saved just before the prompt is submitted. */
interface Typed {
  draft: string;
}

export interface SenderOptions {
  terminal: TerminalProcess;
  /** Reads the registry now. */
  isIdle(): boolean;
  readKeys(): Promise<ChatKeys>;
  paste: Paste;
}

export class PromptSender {
  /** A prompt that Claude put back in the box. The conversation or the queue has it too, so it is not worth stashing. */
  returnedDraft: string | undefined;
  /** What Claude's hook has reported since the prompt was first submitted. */
  #reported: string | undefined;
  readonly #terminal: TerminalProcess;
  readonly #readKeys: () => Promise<ChatKeys>;
  readonly #paste: Paste;
  readonly #box: InputBoxDriver;
  #lastDraft: { draft: string; since: number } | undefined;
  /** Keys that had no effect are not pressed again until something has changed. */
  #failure: { circumstances: string; obstacle: string } | undefined;

  constructor({ terminal, isIdle, readKeys, paste }: SenderOptions) {
    this.#terminal = terminal;
    this.#readKeys = readKeys;
    this.#paste = paste;
    this.#box = new InputBoxDriver(terminal, isIdle, draftReader(isIdle));
  }

  async send(
    prompt: OutgoingPrompt,
    saveProgress: SaveProgress,
    { maxEnters = MAX_ENTERS } = {},
  ): Promise<SendResult> {
    const [screen, keys] = await Promise.all([this.#terminal.screen(), this.#readKeys()]);
    const draft = this.#box.draftOn(screen);
    const typed = prompt.typed as Typed | undefined;
    // The last daemon died around its Enter. If the text has left the box, Claude has it or the user has taken it.
    if (typed && typed.draft !== draft) return { sent: true };
    if (draft === undefined) return { sent: false, obstacle: OBSTACLES.noBox };
    if (!keys.submit) return { sent: false, obstacle: OBSTACLES.noSubmitKey };
    const circumstances = (now: Screen): string =>
      JSON.stringify([prompt.text, keys, now.inputs, this.#box.draftOn(now)]);
    if (this.#failure?.circumstances === circumstances(screen)) {
      return { sent: false, obstacle: this.#failure.obstacle };
    }

    const fail = async (obstacle: string): Promise<SendResult> => {
      if (!this.#box.isReady(await this.#terminal.screen())) return { sent: false };
      this.#failure = { circumstances: circumstances(await this.#terminal.screen()), obstacle };
      return { sent: false, obstacle };
    };
    const isTypedAlready = typed ||
      (draft && prompt.imagePaths.length === 0 && squeeze(draft) === squeeze(prompt.text));
    if (draft && !isTypedAlready && (draft === this.returnedDraft || isLeftFromTyping(prompt, screen))) {
      this.returnedDraft = undefined;
      if (!await this.#box.erase(draft)) return { sent: false };
    } else if (draft && !isTypedAlready) {
      if (hasStash(screen)) return { sent: false, obstacle: OBSTACLES.twoDrafts };
      if (!keys.stash) return { sent: false, obstacle: OBSTACLES.noStashKey };
      if (!this.#hasRested(draft)) return { sent: false };
      // Claude brings it back once the prompt is sent.
      if (!await this.#box.press(keys.stash, draft)) return { sent: false };
      if (await this.#box.until((now) => now === "") === undefined) return await fail(OBSTACLES.draftStays);
    }

    const shown = isTypedAlready ? draft : await this.#type(prompt, saveProgress);
    await saveProgress(shown ? { typed: { draft: shown } satisfies Typed } : {});
    if (!shown) return await fail(OBSTACLES.notTyped);
    const result = await this.#submit(prompt.text, shown, keys.submit, maxEnters);
    // The last daemon's Enter may have taken effect only now.
    if (result === "taken" || (typed && await this.#box.untilGone(shown, 0))) return { sent: true };
    await saveProgress({});
    if (result === "disturbed") return { sent: false };
    await this.#box.erase(shown);
    return await fail(OBSTACLES.notSubmitted);
  }

  /** Claude's hook has reported this prompt. */
  noteReceived(text: string): void {
    this.#reported = text;
  }

  #hasRested(draft: string): boolean {
    if (this.#lastDraft?.draft !== draft) this.#lastDraft = { draft, since: Date.now() };
    return Date.now() - this.#lastDraft.since >= DRAFT_IDLE_MS;
  }

  /** Resolves with what the empty box then holds, or undefined if something came between. */
  async #type({ text, imagePaths }: OutgoingPrompt, saveProgress: SaveProgress): Promise<string | undefined> {
    let draft: string | undefined;
    for (let tries = 1; tries <= IMAGE_TRIES; tries++) {
      if (draft && !await this.#box.erase(draft)) return undefined;
      await saveProgress({ inputsBefore: (await this.#terminal.screen()).inputs });
      draft = await this.#pasteImages(imagePaths);
      const shown = squeeze(draft ?? "");
      if (!imagePaths.some((path) => shown.includes(squeeze(path)))) break;
    }
    if (!text || draft === undefined) return draft;
    if (!await this.#box.press(this.#paste((draft ? " " : "") + guardEnding(text)), draft)) return undefined;
    return await this.#box.until(async (now) => {
      if (!now || !endsIn(now, text)) return false;
      await delay(AFTER_PASTE_MS);
      return this.#box.draftOn(await this.#terminal.screen()) === now;
    });
  }

  /** A path pasted alone becomes a tag, in its own time. It stays a path if Claude cannot read the image. */
  async #pasteImages(paths: string[]): Promise<string | undefined> {
    let draft: string | undefined = "";
    for (const path of paths) {
      const before: string | undefined = draft;
      if (before === undefined || !await this.#box.press(this.#paste(path), before)) return undefined;
      const isIn = (now: string): boolean =>
        (lastTag(now) !== undefined && lastTag(now) !== lastTag(before)) ||
        (now !== before && squeeze(now).endsWith(squeeze(path)));
      draft = await this.#box.until(isIn, IMAGE_PATIENCE_MS);
    }
    return draft;
  }

  /** Presses the key while the box holds exactly `draft`. */
  async #submit(
    text: string,
    draft: string,
    key: string,
    maxEnters: number,
  ): Promise<"taken" | "disturbed" | "ignored"> {
    this.#reported = undefined;
    // A prompt that one of the user's hooks blocks can be back in the box before it was seen to leave.
    const wasReported = (): boolean => this.#reported !== undefined && squeeze(this.#reported).includes(squeeze(text));
    for (let presses = 0; presses < maxEnters; presses++) {
      if (!await this.#box.press(key, draft)) return presses > 0 ? "taken" : "disturbed";
      if (await this.#box.untilGone(draft, ENTER_PATIENCE_MS) || wasReported()) return "taken";
    }
    return await this.#box.untilGone(draft) ? "taken" : "ignored";
  }
}

/** After a backslash, Enter starts a new line. After a mention, it accepts a completion. */
function guardEnding(text: string): string {
  return /\\$|(^|\s)[@#:]\S*$|\s\/\S*$/.test(text.slice(-1000)) ? `${text} ` : text;
}

/** The image's tag that a draft ends in. Each image has a number of its own. */
function lastTag(draft: string): string | undefined {
  return /\[Image#\d+\]$/.exec(squeeze(draft))?.[0];
}
