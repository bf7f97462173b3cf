// Which dialog one session has open, and under which id, from its held hooks and its screen.

import type { Dialog } from "../../../../protocol/dialogs.ts";
import { newId } from "../../../platform/ids.ts";
import { optionsOf, replyTo } from "../hooks/decision.ts";
import { type HeldRequest, HeldRequests } from "../hooks/held.ts";
import type { Observation } from "../session_observer.ts";
import { isBusyEpoch } from "../state.ts";
import { type Choice, staleDialog } from "../../adapter.ts";
import { shows } from "./match.ts";
import type { Reading } from "./reading.ts";
import type { DialogIdentity, SavedDialog } from "./saved_dialogs.ts";
import { type Content, describeCall, isSameCall, isSameRequest, type ToolCall } from "./tool_call.ts";
import type { Recognizer } from "./answer_on_screen.ts";

/** A new dialog on screen waits this long: for its hook, which knows more, and for Claude to start taking keys. */
const SETTLE_MS = 350;
/** Longer for a screen that Claude may have yet to draw or to clear, or to explain in its transcript or registry. */
const DOUBTFUL_SETTLE_MS = 1500;

/** The hook does not say why Claude asks. A request that offers no "always" usually has a reason. */
const UNREAD_REASON = "A hook, a rule or a safety check may be why Claude asks. Only its terminal shows the reason.";

/** Presses the keys for an answer in the dialog that `isIt` recognises. */
export type ScreenAnswerer<T> = (isIt: Recognizer) => Promise<T>;

export class DialogTracker {
  readonly held: HeldRequests;
  readonly #saved: SavedDialog;
  readonly #wake: (afterMs: number) => void;
  #open: DialogIdentity | undefined;
  #dialog: Dialog | null = null;
  /** While the open dialog's id is being written: that id, and what clients go on seeing until then. */
  #saving: { id: string; previous: Dialog | null } | undefined;
  /** A reading that is not yet believed. */
  #candidate: { key: string; since: number } | undefined;
  /** What was answered last, which the screen goes on showing for a moment. */
  #answered: DialogIdentity | undefined;
  #typing = false;

  /** `wake` asks for another `update`. */
  constructor(saved: SavedDialog, wake: (afterMs: number) => void) {
    this.held = new HeldRequests(() => wake(0));
    this.#saved = saved;
    this.#wake = wake;
    this.#open = saved.get();
  }

  /** What clients are told. An id is on disk first, so that the next daemon gives the dialog the same one. */
  get current(): Dialog | null {
    return this.#saving ? this.#saving.previous : this.#dialog;
  }

  /** The call that the open dialog is about, if it was opened in this status epoch. */
  callIn(statusEpoch: string): ToolCall | undefined {
    return this.#open?.statusEpoch === statusEpoch ? this.#open.call : undefined;
  }

  /** `observation` is undefined until the session has been looked at in this status epoch. */
  update(statusEpoch: string, isWaiting: boolean, observation: Observation | undefined): void {
    const shown = observation?.reading?.shown;
    this.held.followStatus(statusEpoch, isWaiting);
    if (shown) this.held.followScreen((call) => shows(shown, call));

    const request = this.held.first;
    if (this.#open && this.#open.statusEpoch !== statusEpoch && this.#open.id !== request?.id) this.#forget();
    if (this.#typing) return;
    if (request) this.#showRequest(request, statusEpoch, observation?.reading);
    else if (observation?.reading) this.#showReading(observation.reading, statusEpoch);
    else if (observation) this.#forget();
  }

  /** Replies to the dialog's hook if that is held, and otherwise leaves it to `onScreen`. */
  async deliverChoice<T>(dialogId: string, choice: Choice, onScreen: ScreenAnswerer<T>): Promise<T | undefined> {
    const open = this.#open;
    if (!open || this.#dialog?.id !== dialogId || this.#typing) throw staleDialog();
    const request = this.held.find(dialogId);
    let result: T | undefined;
    try {
      if (request) this.held.reply(request, replyTo(request, choice));
      else {
        this.#typing = true;
        result = await onScreen((observation) => recognize(open, observation));
      }
      this.#answered = open;
      this.#forget();
      return result;
    } finally {
      this.#typing = false;
      this.#wake(0);
    }
  }

  #showRequest(request: HeldRequest, statusEpoch: string, reading: Reading | undefined): void {
    const open = this.#open;
    const shown = reading?.shown && shows(reading.shown, request.call) ? reading.shown : undefined;
    if (open?.id === request.id && open.statusEpoch === statusEpoch && this.#dialog) {
      if (shown) this.#dialog = { ...this.#dialog, reason: shown.reason };
      return;
    }
    // A slow hook can arrive after its dialog was read from the screen.
    const isLate = open?.fingerprint && shown && isSame(open, statusEpoch, reading);
    const isResent = request.isResent && open?.statusEpoch === statusEpoch && open.call &&
      isSameRequest(open.call, request.call);
    if (open && !this.held.find(open.id) && (isLate || isResent)) {
      Object.assign(request, { id: open.id, openedAt: open.openedAt });
    }
    const { id, openedAt, call, suggestions } = request;
    const content = describeCall(call);
    const mayHaveReason = content.kind === "permission" && suggestions.length === 0;
    const reason = shown ? shown.reason : mayHaveReason ? UNREAD_REASON : undefined;
    this.#show({ id, openedAt, statusEpoch, call }, { ...content, reason, options: optionsOf(request) });
  }

  #showReading(reading: Reading, statusEpoch: string): void {
    const { call, fingerprint, outline, content } = reading;
    if (this.#open && isSame(this.#open, statusEpoch, reading)) {
      this.#candidate = undefined;
      // A key is counted before its effect is drawn. Keeping the first outline makes that effect give a new id.
      const first = outline && (this.#open.outline ?? outline);
      return this.#show({ ...this.#open, call: call ?? this.#open.call, fingerprint, outline: first }, content);
    }
    // A screen that is not understood may never hold still, and must be shown all the same.
    const key = statusEpoch + (content.kind === "unknown" ? "" : fingerprint);
    if (this.#candidate?.key !== key) this.#candidate = { key, since: Date.now() };
    const remaining = this.#candidate.since + this.#settleMs(reading, statusEpoch) - Date.now();
    if (remaining > 0) return this.#wake(remaining);
    this.#candidate = this.#answered = undefined;
    this.#show({ id: newId(), openedAt: Date.now(), statusEpoch, call, fingerprint, outline }, content);
  }

  #settleMs(reading: Reading, statusEpoch: string): number {
    const last = this.#open ?? this.#answered;
    if (reading.shown?.kind === "unknown") {
      const isNextStep = last?.statusEpoch === statusEpoch && last.kind === "unknown";
      return isNextStep ? SETTLE_MS : DOUBTFUL_SETTLE_MS;
    }
    const isUnexplained = !reading.call && reading.shown && reading.shown.kind !== "choice";
    const isEcho = statusEpoch
      ? this.#answered?.statusEpoch === statusEpoch
      : this.#answered?.fingerprint === reading.fingerprint;
    return isUnexplained || isEcho || isBusyEpoch(statusEpoch) ? DOUBTFUL_SETTLE_MS : SETTLE_MS;
  }

  #show(proof: Omit<DialogIdentity, "kind">, content: Content): void {
    const { id, openedAt, statusEpoch, fingerprint, outline } = proof;
    const before = this.#open;
    const previous = this.current;
    this.#open = { ...proof, kind: content.kind };
    this.#dialog = { ...content, id, openedAt };
    if (
      before?.id === id && before.statusEpoch === statusEpoch &&
      (before.outline ?? before.fingerprint) === (outline ?? fingerprint)
    ) {
      return;
    }
    const saved = this.#saved.keep(this.#open);
    if (before?.id === id) return;
    this.#saving = { id, previous };
    saved.then(() => {
      if (this.#saving?.id !== id) return;
      this.#saving = undefined;
      this.#wake(0);
    });
  }

  #forget(): void {
    if (this.#open) this.#saved.keep(undefined);
    this.#open = this.#candidate = this.#saving = undefined;
    this.#dialog = null;
  }
}

function isSame(identity: DialogIdentity, statusEpoch: string, reading: Reading | undefined): boolean {
  if (!reading || identity.statusEpoch !== statusEpoch) return false;
  // Of another terminal's dialog, nothing is known but its call, and that only if no other is pending.
  if (!reading.shown) return !identity.call || !reading.call || isSameRequest(identity.call, reading.call);
  if (identity.call && reading.call) return isSameCall(identity.call, reading.call);
  return identity.fingerprint === reading.fingerprint ||
    (reading.outline !== undefined && identity.outline === reading.outline);
}

function recognize(identity: DialogIdentity, { statusEpoch, reading }: Observation): boolean | undefined {
  if (isSame(identity, statusEpoch, reading)) return true;
  // Half a frame has no menu, or a menu that lacks the rows which make it a request.
  const kind = reading?.shown?.kind ?? reading?.content.kind;
  const isHalfDrawn = identity.kind !== "unknown" && kind !== identity.kind &&
    (kind === "unknown" || kind === "choice");
  return identity.statusEpoch === statusEpoch && isHalfDrawn ? undefined : false;
}
