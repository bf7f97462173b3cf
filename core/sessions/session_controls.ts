// One session's model, effort and permission mode. A change waits until the agent can take it, ahead of any prompt.

import pLimit from "p-limit";
import type { Controls } from "../../protocol/controls.ts";
import type { AgentState } from "../../protocol/sessions.ts";
import type { AgentDriver, SendResult, StatusReported } from "../agents/adapter.ts";
import type { Context } from "../context.ts";
import { CoalescingTimer } from "../platform/coalescing_timer.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { conversationControls, mergeControls } from "./conversation_controls.ts";
import type { SessionRows } from "./session_rows.ts";

/** How soon a change that an idle agent could not take is tried again. */
const RETRY_MS = 500;
/** In the order that they are changed: a model decides which efforts there are, and a mode can be changed mid-turn. */
const LABELS = [["permissionMode", "permission mode"], ["model", "model"], ["effort", "effort"]] as const;

export interface ControlsOptions {
  context: Context;
  rows: SessionRows;
  driver(): AgentDriver | undefined;
  isIdle(): boolean;
  onChange(): void;
  /** A change was given up. The prompts behind it may have counted on it. */
  onFailure(): void;
}

export class SessionControls implements Disposable {
  readonly #options: ControlsOptions;
  /** A change and a prompt are typed into the same box. */
  readonly #exclusively = pLimit(1);
  readonly #timer = new CoalescingTimer(() => this.#exclusively(() => this.#tryChange()));
  #obstacle: string | undefined;
  #modeAtLastStatus: string | undefined;

  constructor(options: ControlsOptions) {
    this.#options = options;
    this.#modeAtLastStatus = options.rows.permissionMode.get();
  }

  get state(): Pick<AgentState, keyof Controls | "controlChange"> {
    const { status, permissionMode, controlChange } = this.#options.rows;
    const { model, effort } = status.get()?.model ? status.get() ?? {} : this.#chosen ?? {};
    const { wanted, failure } = controlChange.get() ?? {};
    const change = wanted && { wanted, failure, obstacle: this.#obstacle };
    return { model, effort, permissionMode: permissionMode.get(), controlChange: change };
  }

  /** Resolves once it has been tried. `pending` says that it will be made later. */
  change(controls: Controls): Promise<{ pending: boolean }> {
    const { controlChange } = this.#options.rows;
    return this.#exclusively(async () => {
      const wanted = mergeControls(this.#wanted, controls);
      await controlChange.set({ wanted, isUnderWay: controlChange.get()?.isUnderWay });
      await this.#tryChange();
      const { failure } = controlChange.get() ?? {};
      if (failure) throw new Refusal("conflict", failure, "no_reaction");
      return { pending: this.#wanted !== undefined };
    });
  }

  /** Drops a change that waits, or the news of one that failed. */
  cancel(): Promise<void> {
    return this.#exclusively(() => this.#options.rows.controlChange.set(undefined)).finally(this.#options.onChange);
  }

  /** Sends a prompt, unless a change is still to be made. The queue then tries again. */
  thenSend(send: () => Promise<SendResult>): Promise<SendResult> {
    return this.#wanted ? Promise.resolve({ sent: false }) : this.#exclusively(send);
  }

  onActivityChanged(): void {
    if (this.#wanted) this.#timer.set(0);
  }

  /** Call it before the report is saved. What the user changes in the terminal is kept by a resume too. */
  onStatus({ model, effort }: StatusReported): void {
    const { status, permissionMode } = this.#options.rows;
    const [last, lastMode] = [status.get(), this.#modeAtLastStatus];
    this.#modeAtLastStatus = permissionMode.get();
    // A model that changes along with the mode is the agent's choice, as when it plans with a larger one.
    if (!last?.model || lastMode !== this.#modeAtLastStatus) return;
    this.#remember({ model: model === last.model ? "" : model, effort: effort === last.effort ? "" : effort });
  }

  /** Call it before the session's identity is saved. A process keeps its choices when it starts a new conversation. */
  onNewConversation(conversationId: string): void {
    const row = conversationControls(this.#options.context, conversationId);
    if (this.#chosen && !row.get()) row.keep(this.#chosen);
  }

  [Symbol.dispose](): void {
    this.#timer[Symbol.dispose]();
  }

  get #wanted(): Controls | undefined {
    const change = this.#options.rows.controlChange.get();
    return change?.failure ? undefined : change?.wanted;
  }

  get #conversationId(): string {
    return this.#options.rows.identity.get()?.claudeSessionId ?? "";
  }

  get #chosen(): Controls | undefined {
    return conversationControls(this.#options.context, this.#conversationId).get();
  }

  #remember({ model, effort }: Controls): void {
    if (!this.#conversationId || !(model || effort)) return;
    const chosen = mergeControls(this.#chosen, { model, effort });
    conversationControls(this.#options.context, this.#conversationId).keep(chosen);
  }

  async #tryChange(): Promise<void> {
    const { rows: { controlChange }, isIdle, onChange, onFailure } = this.#options;
    const driver = this.#options.driver();
    let wanted = this.#wanted;
    if (!wanted || !driver) return;
    if (controlChange.get()?.isUnderWay) await driver.abandonControl?.().catch(() => {});
    this.#obstacle = undefined;
    onChange();

    for (const [name, label] of LABELS) {
      const { [name]: value, ...rest }: Controls = wanted;
      if (!value) continue;
      try {
        await controlChange.set({ wanted, isUnderWay: true });
        const result = await driver.setControl?.(name, value);
        if (!result) throw new Error("this agent takes it only when it starts");
        if (!result.sent) {
          this.#obstacle = isIdle() ? result.obstacle : undefined;
          break;
        }
      } catch (error) {
        // If the agent has exited, its resume makes the change.
        if (this.#options.driver() !== driver) break;
        onFailure();
        controlChange.keep({ wanted, failure: `Cannot change the ${label} to "${value}": ${messageOf(error)}` });
        return onChange();
      }
      this.#remember({ [name]: value });
      wanted = rest;
    }
    const isDone = Object.keys(wanted).length === 0;
    controlChange.keep(isDone ? undefined : { wanted });
    if (!isDone && isIdle()) this.#timer.set(RETRY_MS);
    onChange();
  }
}
