// The dialog that one session has open, the one answer that it takes, and what a late answer is told.

import type { Answer, Dialog } from "../../protocol/dialogs.ts";
import { type Choice, staleDialog } from "../agents/adapter.ts";
import { choiceOf } from "./choice.ts";

/** More than can close while a notification waits to be tapped. */
const REMEMBERED_DIALOGS = 50;
const CLOSED_UNSEEN = "it was answered in the terminal, or the agent has stopped asking";

const ANSWERED = { allow: "allowed", allow_always: "allowed", deny: "denied", other: "answered" };

export class OpenDialog {
  current: Dialog | null = null;
  /** By id, what became of the latest dialogs that were answered from here. */
  readonly #answered = new Map<string, string>();

  /** Claims the dialog before anything is awaited, so that of two answers only the first reaches `deliver`. */
  async answerOnce(answer: Answer, deviceName: string, deliver: (choice: Choice) => Promise<void>): Promise<Choice> {
    const { dialogId } = answer;
    const whatHappened = this.#answered.get(dialogId);
    if (whatHappened || this.current?.id !== dialogId) throw staleDialog(whatHappened ?? CLOSED_UNSEEN);
    const choice = choiceOf(this.current, answer);
    this.#answered.set(dialogId, `it was already ${ANSWERED[choice.option?.intent ?? "other"]} from ${deviceName}`);
    for (const old of [...this.#answered.keys()].slice(0, -REMEMBERED_DIALOGS)) this.#answered.delete(old);
    try {
      await deliver(choice);
      return choice;
    } catch (error) {
      this.#answered.delete(dialogId);
      throw error;
    }
  }
}
