// Which dialog one session has open, under which id, and the one answer that it takes.

import type { Answer, Dialog } from "../../../../protocol/dialogs.ts";
import { newId } from "../../../platform/ids.ts";
import { optionsOf, replyTo } from "../hooks/decision.ts";
import { type HeldRequest, HeldRequests } from "../hooks/held.ts";
import type { Sight } from "../lookout.ts";
import type { Slot } from "../slot.ts";
import { type Choice, choiceOf, staleDialog } from "./choice.ts";
import { shows } from "./match.ts";
import type { Reading } from "./reading.ts";
import { type Content, describeCall, isSameCall, type ToolCall } from "./tool_call.ts";
import type { Recognizer } from "./typist.ts";

/** A new dialog on screen waits this long: for its hook, which knows more, and for Claude to start taking keys. */
const SETTLE_MS = 350;
/** Longer for a screen that Claude may have yet to draw or to clear, or to explain in its transcript. */
const DOUBTFUL_SETTLE_MS = 1500;
/** A larger call is not saved. After a restart it is read from the transcript, as a new dialog. */
const MAX_SAVED_CALL_CHARS = 200_000;

/** What proves, even to the next daemon, that a dialog is still the same one. */
export interface Appearance {
  id: string;
  openedAt: number;
  stretch: string;
  kind: Dialog["kind"];
  call?: ToolCall;
  face?: string;
  outline?: string;
}

/** Presses the keys for `choice` in the dialog that `isIt` recognises. */
export type Typist = (choice: Choice, isIt: Recognizer) => Promise<void>;

export class Dialogs {
  current: Dialog | null = null;
  readonly held: HeldRequests;
  readonly #saved: Slot<Appearance>;
  readonly #wake: (afterMs: number) => void;
  #open: Appearance | undefined;
  /** A reading that is not yet believed. */
  #candidate: { key: string; since: number } | undefined;
  /** What was answered last, which the screen goes on showing for a moment. */
  #answered: Appearance | undefined;
  #typing = false;

  /** `wake` asks for another `update`. */
  constructor(saved: Slot<Appearance>, wake: (afterMs: number) => void) {
    this.held = new HeldRequests(() => wake(0));
    this.#saved = saved;
    this.#wake = wake;
    this.#open = saved.get();
  }

  /** The call that the open dialog is about, if it was opened in this stretch. */
  callIn(stretch: string): ToolCall | undefined {
    return this.#open?.stretch === stretch ? this.#open.call : undefined;
  }

  /** `sight` is undefined until the session has been looked at in this stretch. */
  update(stretch: string, isWaiting: boolean, sight: Sight | undefined): void {
    const shown = sight?.reading?.shown;
    this.held.followStatus(stretch, isWaiting);
    if (shown) this.held.followScreen((call) => shows(shown, call));

    const request = this.held.first;
    if (this.#open && this.#open.stretch !== stretch && this.#open.id !== request?.id) this.#close();
    if (this.#typing) return;
    if (request) this.#showRequest(request, stretch, sight?.reading);
    else if (sight?.reading) this.#showReading(sight.reading, stretch);
    else if (sight) this.#close();
  }

  /** Claims the dialog before anything is awaited, so that of two answers only the first does anything. */
  async answer(answer: Answer, typist: Typist): Promise<Choice> {
    const [dialog, open] = [this.current, this.#open];
    if (!dialog || !open || dialog.id !== answer.dialogId || this.#typing) throw staleDialog();
    const choice = choiceOf(dialog, answer);
    const request = this.held.find(dialog.id);
    try {
      if (request) this.held.reply(request, replyTo(request, choice));
      else {
        this.#typing = true;
        await typist(choice, (sight) => recognize(open, sight));
      }
      this.#answered = open;
      this.#close();
      return choice;
    } finally {
      this.#typing = false;
      this.#wake(0);
    }
  }

  #showRequest(request: HeldRequest, stretch: string, reading: Reading | undefined): void {
    const open = this.#open;
    if (open?.id === request.id && open.stretch === stretch && this.current) return;
    // A slow hook can arrive after its dialog was read from the screen.
    const isLate = open && !this.held.find(open.id) && open.face && reading?.shown &&
      isSame(open, stretch, reading) && shows(reading.shown, request.call);
    if (isLate) Object.assign(request, { id: open.id, openedAt: open.openedAt });
    const { id, openedAt, call } = request;
    this.#show({ id, openedAt, stretch, call }, { ...describeCall(call), options: optionsOf(request) });
  }

  #showReading(reading: Reading, stretch: string): void {
    const { call, face, outline, content } = reading;
    if (this.#open && isSame(this.#open, stretch, reading)) {
      this.#candidate = undefined;
      return this.#show({ ...this.#open, call: call ?? this.#open.call, face, outline }, content);
    }
    // A screen that is not understood may never hold still, and must be shown all the same.
    const key = stretch + (content.kind === "unknown" ? "" : face);
    if (this.#candidate?.key !== key) this.#candidate = { key, since: Date.now() };
    const remaining = this.#candidate.since + this.#settleMs(reading, stretch) - Date.now();
    if (remaining > 0) return this.#wake(remaining);
    this.#candidate = this.#answered = undefined;
    this.#show({ id: newId(), openedAt: Date.now(), stretch, call, face, outline }, content);
  }

  #settleMs(reading: Reading, stretch: string): number {
    const last = this.#open ?? this.#answered;
    if (reading.shown?.kind === "unknown") {
      const isNextStep = last?.stretch === stretch && last.kind === "unknown";
      return isNextStep ? SETTLE_MS : DOUBTFUL_SETTLE_MS;
    }
    const isUnexplained = !reading.call && reading.shown && reading.shown.kind !== "choice";
    const isEcho = stretch ? this.#answered?.stretch === stretch : this.#answered?.face === reading.face;
    return isUnexplained || isEcho ? DOUBTFUL_SETTLE_MS : SETTLE_MS;
  }

  #show(proof: Omit<Appearance, "kind">, content: Content): void {
    const { id, openedAt, stretch, call, face, outline } = proof;
    const before = this.#open;
    this.#open = { ...proof, kind: content.kind };
    this.current = { ...content, id, openedAt };
    if (before?.id === id && before.stretch === stretch && (before.outline ?? before.face) === (outline ?? face)) {
      return;
    }
    const fits = JSON.stringify(call ?? null).length <= MAX_SAVED_CALL_CHARS;
    this.#saved.keep(fits ? this.#open : undefined);
  }

  #close(): void {
    if (this.#open) this.#saved.keep(undefined);
    this.#open = this.#candidate = undefined;
    this.current = null;
  }
}

function isSame(appearance: Appearance, stretch: string, reading: Reading | undefined): boolean {
  if (!reading || appearance.stretch !== stretch) return false;
  // A request that was held for another terminal can no longer be answered from here, which makes it a new dialog.
  if (appearance.call && reading.call && reading.shown) return isSameCall(appearance.call, reading.call);
  return appearance.face === reading.face || (reading.outline !== undefined && appearance.outline === reading.outline);
}

function recognize(appearance: Appearance, { stretch, reading }: Sight): boolean | undefined {
  if (isSame(appearance, stretch, reading)) return true;
  const isHalfDrawn = appearance.stretch === stretch && appearance.kind !== "unknown" &&
    reading?.content.kind === "unknown";
  return isHalfDrawn ? undefined : false;
}
