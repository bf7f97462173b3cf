// Gives a dialog a new id each time that it opens, and tells whether a screen still shows it.

import { createHash } from "node:crypto";
import type { Dialog } from "../../../../protocol/dialogs.ts";
import type { Screen } from "../../../terminal/shim/protocol.ts";
import { squeeze } from "../../screen/squeeze.ts";
import { withoutTicks } from "../../screen/ticks.ts";
import type { PendingCall } from "../rollouts/follower.ts";
import { draftOn, reportOn } from "../screen/input_box.ts";
import { type CodexMenu, readMenu } from "../screen/menu.ts";
import { contentOf } from "./content.ts";

/** A screen that is not understood is shown once it has stood this long, so that a half-drawn one never is. */
const UNKNOWN_AFTER_MS = 1000;

export interface Observation {
  screen: Screen;
  /** Absent while the input box is on screen, or a turn runs on behind another view. */
  menu?: CodexMenu;
  pending: PendingCall[];
  /** Grows with each tool call and each result. */
  steps: number;
}

interface DialogIdentity {
  id: string;
  openedAt: number;
  fingerprint: string;
  inputs: number;
  steps: number;
}

export function menuOn(screen: Screen): CodexMenu | undefined {
  const { state } = reportOn(screen);
  if (state === "working" || (state !== "blocked" && draftOn(screen) !== undefined)) return undefined;
  const menu = readMenu(screen);
  return menu.text || menu.rows.length > 0 || state === "blocked" ? menu : undefined;
}

export class DialogTracker {
  readonly #sessionId: string;
  #open: DialogIdentity | undefined;
  /** Of the dialogs that have closed since the last input. */
  #closed = { inputs: -1, count: 0 };

  constructor(sessionId: string) {
    this.#sessionId = sessionId;
  }

  /** Null if there is none. Undefined for a screen that is too new to tell. */
  update(observation: Observation): Dialog | null | undefined {
    const { menu, screen: { inputs }, steps, pending } = observation;
    if (this.#open && !this.isShowing(this.#open.id, observation)) this.close(inputs);
    if (!menu) return null;
    const fingerprint = fingerprintOf(menu);
    // With no key pressed meanwhile, the next daemon gives the same id, so a notification's button still works.
    const earlier = this.#closed.inputs === inputs ? this.#closed.count : 0;
    const id = digest([this.#sessionId, fingerprint, inputs, earlier]);
    const open = this.#open ??= { id, openedAt: Date.now(), fingerprint, inputs, steps };
    if (inputs === open.inputs) open.steps = steps;
    if (menu.kind === "unknown" && Date.now() - open.openedAt < UNKNOWN_AFTER_MS) return undefined;
    return { id: open.id, openedAt: open.openedAt, ...contentOf(menu, pending) };
  }

  /** The same words after a key and a step of the turn are a new request: the model can ask for one command twice. */
  isShowing(dialogId: string, { menu, screen, steps }: Observation): boolean {
    const open = this.#open;
    if (!menu || open?.id !== dialogId || fingerprintOf(menu) !== open.fingerprint) return false;
    return screen.inputs === open.inputs || steps === open.steps;
  }

  /** Whatever is on screen from now on is another dialog. */
  close(inputs: number): void {
    const open = this.#open;
    if (open?.inputs === inputs) {
      // The frames that Codex draws on the way to a dialog differ from one daemon to the next, and do not count.
      const counts = !open.fingerprint.startsWith("unknown");
      this.#closed = { inputs, count: (this.#closed.inputs === inputs ? this.#closed.count : 0) + Number(counts) };
    }
    this.#open = undefined;
  }
}

function fingerprintOf({ kind, text }: CodexMenu): string {
  return kind + digest(squeeze(kind === "unknown" ? withoutTicks(text) : text));
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
