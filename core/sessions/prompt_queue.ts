// The prompts that wait for one agent to be idle. Each is sent once, whenever the daemon may die.

import { Buffer } from "node:buffer";
import pLimit from "p-limit";
import type { PauseReason, QueuedPrompt } from "../../protocol/sessions.ts";
import type { AgentDriver } from "../agents/adapter.ts";
import { CoalescingTimer } from "../platform/coalescing_timer.ts";
import { newId } from "../platform/ids.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { SessionRows, StoredPrompt } from "./session_rows.ts";

/** An agent is left alone for this long after a turn, in case it starts another by itself. */
const IDLE_MS = 300;
/** How soon a prompt that could not be sent is tried again. */
const RETRY_MS = 500;
/** What fits in one row of the store. */
const MAX_QUEUE_BYTES = 700 * 1024;
/** More prompts than can arrive while a client is still repeating one request. */
const REMEMBERED_IDS = 100;

export function storedPrompt(text: string, imagePaths: string[] = [], id: string = newId()): StoredPrompt {
  return { id, text, imagePaths };
}

export interface QueueOptions {
  rows: Pick<SessionRows, "prompts" | "acceptedPrompts">;
  send: AgentDriver["send"];
  onChange(): void;
}

export class PromptQueue implements Disposable {
  readonly #options: QueueOptions;
  readonly #timer = new CoalescingTimer(() => this.#exclusively(() => this.#trySendNext()));
  /** A prompt cannot be edited or cancelled while it is being typed. */
  readonly #exclusively = pLimit(1);
  #idleSince: number | undefined;
  #isHeld = false;
  #obstacle: { promptId: string; text: string } | undefined;
  /** The prompt that the current turn began with, if it came from here. */
  #lastSent: StoredPrompt | undefined;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  list(): QueuedPrompt[] {
    return this.#prompts.map(({ id, text, imagePaths, pausedBy, refusal }) => {
      const obstacle = this.#obstacle?.promptId === id && !pausedBy ? this.#obstacle.text : refusal;
      return {
        id,
        text,
        images: imagePaths.length,
        obstacle,
        pausedBy: pausedBy ?? (this.#isHeld ? "limit" : undefined),
      };
    });
  }

  /** Some prompt will be sent without the user's doing anything. */
  get hasUnpaused(): boolean {
    return this.#prompts.some(({ pausedBy }) => !pausedBy);
  }

  /** For a usage limit. Unlike a pause it holds later prompts too, and `release` does not end it. */
  setHeld(isHeld: boolean): void {
    if (isHeld === this.#isHeld) return;
    [this.#isHeld, this.#obstacle] = [isHeld, undefined];
    if (this.#prompts.length === 0) return;
    this.#timer.set(0);
    this.#options.onChange();
  }

  setIdle(isIdle: boolean): void {
    this.#idleSince = isIdle ? this.#idleSince ?? Date.now() : undefined;
    if (!isIdle) this.#obstacle = undefined;
    else if (this.#prompts.length > 0) this.#timer.set(0);
  }

  /** Does nothing for an id that it has been given before. */
  async add(prompt: StoredPrompt, { first = false } = {}): Promise<void> {
    const accepted = this.#options.rows.acceptedPrompts.get() ?? [];
    if (accepted.includes(prompt.id) || this.#prompts.some(({ id }) => id === prompt.id)) return;
    await this.#save(withinLimit(first ? [prompt, ...this.#prompts] : [...this.#prompts, prompt]));
  }

  edit(promptId: string, text: string): Promise<void> {
    return this.#exclusively(() => {
      if (this.#get("edit", promptId).imagePaths.length === 0 && !text) {
        throw new Refusal("invalid", "Cannot save an empty prompt. Cancel it instead");
      }
      return this.#save(withinLimit(this.#changed(promptId, { text, typed: undefined, refusal: undefined })));
    });
  }

  cancel(promptId: string): Promise<void> {
    return this.#exclusively(() => this.#save(this.#without(this.#get("cancel", promptId).id)));
  }

  /** Holds back the prompts that are queued now, and no later one. Resolves once none is being typed. */
  async pause(reason: PauseReason): Promise<void> {
    if (this.#prompts.length === 0) return;
    await this.#save(this.#prompts.map((prompt) => ({ ...prompt, pausedBy: prompt.pausedBy ?? reason })));
    await this.#exclusively(() => {});
  }

  async release(): Promise<void> {
    await this.#save(this.#prompts.map(({ pausedBy: _, refusal: __, ...prompt }) => prompt));
  }

  /** Puts the prompt that was sent last back at the front, because the agent refused it. */
  async takeBack(refusal: string): Promise<void> {
    const prompt = this.#lastSent;
    this.#lastSent = undefined;
    if (!prompt) return;
    await this.#save([{ ...prompt, typed: undefined, pausedBy: "error", refusal }, ...this.#without(prompt.id)]);
  }

  /** The turn is over, so whatever the agent refuses from now on did not come from here. */
  forgetLastSent(): void {
    this.#lastSent = undefined;
  }

  [Symbol.dispose](): void {
    this.#idleSince = undefined;
    this.#timer[Symbol.dispose]();
  }

  get #prompts(): StoredPrompt[] {
    return this.#options.rows.prompts.get() ?? [];
  }

  async #trySendNext(): Promise<void> {
    const next = this.#prompts.find(({ pausedBy }) => !pausedBy);
    if (!next || this.#isHeld || this.#idleSince === undefined) return;
    const remaining = this.#idleSince + IDLE_MS - Date.now();
    // More than the whole remains only if the clock was set back.
    if (remaining > 0 && remaining <= IDLE_MS) return this.#timer.set(remaining);

    const obstacle = await this.#send(next).catch((error: unknown) => `${messageOf(error)}.`);
    this.#obstacle = obstacle && this.#idleSince !== undefined ? { promptId: next.id, text: obstacle } : undefined;
    this.#options.onChange();
    this.#timer.set(RETRY_MS);
  }

  /** Resolves with what stood in the way, if anything. */
  async #send(prompt: StoredPrompt): Promise<string | undefined> {
    const result = await this.#options.send(prompt, ({ typed, inputsBefore }) => {
      this.#lastSent = typed ? prompt : undefined;
      return this.#save(this.#changed(prompt.id, { typed, inputsBefore }));
    });
    if (!result.sent) return result.obstacle;
    if (this.#idleSince !== undefined) this.#idleSince = Date.now();
    // It may have been refused already, and is then back in the queue.
    await this.#save(this.#prompts.filter(({ id, refusal }) => id !== prompt.id || refusal !== undefined));
  }

  #get(action: string, promptId: string): StoredPrompt {
    const prompt = this.#prompts.find(({ id }) => id === promptId);
    if (prompt) return prompt;
    throw new Refusal("not_found", `Cannot ${action} that prompt: it has already been sent or cancelled`);
  }

  #changed(promptId: string, change: Partial<StoredPrompt>): StoredPrompt[] {
    return this.#prompts.map((prompt) => prompt.id === promptId ? { ...prompt, ...change } : prompt);
  }

  #without(promptId: string): StoredPrompt[] {
    return this.#prompts.filter(({ id }) => id !== promptId);
  }

  async #save(prompts: StoredPrompt[]): Promise<void> {
    const { rows } = this.#options;
    const leaving = this.#prompts.map(({ id }) => id).filter((id) => !prompts.some((it) => it.id === id));
    // The store writes in order, so wherever the daemon dies, an id is in one of the two rows.
    if (leaving.length > 0) {
      rows.acceptedPrompts.keep([...rows.acceptedPrompts.get() ?? [], ...leaving].slice(-REMEMBERED_IDS));
    }
    try {
      await rows.prompts.set(prompts.length > 0 ? prompts : undefined);
      this.#timer.set(0);
    } finally {
      this.#options.onChange();
    }
  }
}

function withinLimit(prompts: StoredPrompt[]): StoredPrompt[] {
  if (Buffer.byteLength(JSON.stringify(prompts)) <= MAX_QUEUE_BYTES) return prompts;
  throw new Refusal("too_large", "Cannot queue the prompt: the queue is full. Cancel one, or wait until one is sent");
}
