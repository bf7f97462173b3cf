// Presses keys in one dialog, and in no other. Each key is a conditional write, and none is ever pressed twice.

import { setTimeout as delay } from "node:timers/promises";
import type { Dialog } from "../../../protocol/dialogs.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import { staleDialog } from "../adapter.ts";
import { KEYS } from "./keys.ts";
import { withoutTicks } from "./ticks.ts";
import { waitForScreen } from "./wait.ts";

/**
 * Before a key that decides something, the terminal must have had no input for this long. A key that the agent has yet
 * to act on would otherwise change what ours means. It also outlasts the 150 ms for which a new page drops keys.
 */
const STILLNESS_MS = 180;
/** More than any menu has rows. */
const MAX_STEPS = 100;

export interface MenuRow {
  number?: number;
  /** The row's first line, up to a second column. */
  head: string;
  focused: boolean;
}

/** What the driver needs of an agent's own reading of a dialog. */
export interface ShownMenu {
  kind: Dialog["kind"];
  question: string;
  /** Everything above the rows. */
  text: string;
  rows: MenuRow[];
  behindDraft?: boolean;
}

export interface View<Shown> {
  screen: Screen;
  shown: Shown;
}

/** "gone" once the dialog has closed, and undefined while it cannot be made out, as in a half-drawn frame. */
export type Glance<Shown> = () => Promise<View<Shown> | "gone" | undefined>;

export class MenuDriver<Shown extends ShownMenu> {
  readonly #terminal: TerminalProcess;
  readonly #glance: Glance<Shown>;

  constructor(terminal: TerminalProcess, glance: Glance<Shown>) {
    this.#terminal = terminal;
    this.#glance = glance;
  }

  /** The dialog, once `test` holds of it. */
  async see(test: (shown: Shown) => unknown = () => true): Promise<Shown> {
    return (await this.#until(({ shown }) => test(shown))).shown;
  }

  /** How many characters a field can take before it pushes the rest of the dialog off the screen. */
  async room(): Promise<number> {
    const { cols, rows } = await this.#terminal.screen();
    return cols * rows / 4;
  }

  /** Presses `keys` in the dialog as it stands in `shown`, and waits for that to change. */
  async press(shown: Shown, keys: string): Promise<Shown> {
    await this.send(shown, keys);
    return await this.see((now) => stateOf(now) !== stateOf(shown));
  }

  /** Arrows, and never a digit: which digit means what differs between versions. */
  async moveTo(pick: (shown: Shown) => MenuRow | undefined): Promise<Shown> {
    let shown = await this.see();
    for (let step = 0; step < MAX_STEPS; step++) {
      const target = pick(shown);
      if (!target) break;
      if (target.focused) return shown;
      const from = focusOf(shown);
      await this.send(shown, shown.rows.indexOf(target) > from.index ? KEYS.down : KEYS.up);
      shown = await this.see((now) => focusOf(now).name !== from.name);
    }
    throw interfered();
  }

  /** Presses a key that decides something, and waits for the next page, or for the dialog to close. */
  async commit(shown: Shown, keys: string = KEYS.enter): Promise<Shown | undefined> {
    await this.send(shown, keys, await this.pause());
    const next = await waitForScreen(this.#terminal, async () => {
      const view = await this.#glance();
      return (view === "gone" || view && stateOf(view.shown) !== stateOf(shown)) && view;
    }, shown.kind === "unknown" ? STILLNESS_MS : undefined);
    // A key may well do nothing in a dialog that is not understood.
    if (!next && shown.kind !== "unknown") throw unmoved();
    return next === "gone" ? undefined : next?.shown;
  }

  /** Waits until the count of inputs has stood still, and returns it. */
  async pause(): Promise<number> {
    const still = await this.#until(async ({ screen }) => {
      await delay(STILLNESS_MS);
      return (await this.#terminal.screen()).inputs === screen.inputs;
    });
    return still.screen.inputs;
  }

  /** Presses `keys`, provided that the dialog still stands as in `expected`. */
  async send(expected: Shown, keys: string, inputs?: number): Promise<void> {
    await this.#until(({ screen, shown }) => {
      if (stateOf(shown) !== stateOf(expected) || (inputs ?? screen.inputs) !== screen.inputs) throw interfered();
      return this.#terminal.writeIf(screen.revision, keys);
    });
  }

  async #until(test: (view: View<Shown>) => unknown): Promise<View<Shown>> {
    const view = await waitForScreen(this.#terminal, async () => {
      const view = await this.#glance();
      if (view === "gone") throw staleDialog();
      return view && await test(view) ? view : undefined;
    });
    if (!view) throw unmoved();
    return view;
  }
}

/** The footer is left out: it trails the cursor by a frame, and must not pass for the effect of the next key. */
function stateOf({ question, rows, behindDraft, kind, text }: ShownMenu): string {
  return JSON.stringify([question, rows, behindDraft, kind === "unknown" && withoutTicks(text)]);
}

/** In a list that scrolls, the cursor can change rows and keep its place. */
function focusOf({ rows }: ShownMenu): { index: number; name: string | number | undefined } {
  const index = rows.findIndex(({ focused }) => focused);
  return { index, name: rows[index]?.number ?? rows[index]?.head };
}

function interfered(): Refusal {
  const message = "Cannot answer: someone is using this dialog in the terminal. Try again, or answer it there";
  return new Refusal("conflict", message, "terminal_busy");
}

function unmoved(): Refusal {
  const message = "Cannot answer: the agent did not react to the keys as expected. Answer it in the terminal";
  return new Refusal("conflict", message, "no_reaction");
}
