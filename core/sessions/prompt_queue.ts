// The prompts that wait for one session to be idle. Each is sent once, whenever the daemon may die.

import type { QueuedPrompt } from "../../protocol/sessions.ts";
import { newId } from "../platform/ids.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Screen } from "../terminal/shim/protocol.ts";
import { findInputBox, hasStash } from "../agents/claude/screen/layout.ts";
import type { SessionRow } from "./session_row.ts";
import type { InputBox } from "../agents/claude/prompt_sender.ts";

/** Claude is idle for a moment between a background task's end and the turn that it starts. */
const IDLE_MS = 300;
/** A draft is put aside only once its writer has paused for this long. */
const DRAFT_IDLE_MS = 2000;
const RETRY_MS = 2000;
/** What fits in one row of the store. */
const MAX_QUEUE_BYTES = 700 * 1024;

export interface StoredPrompt {
  id: string;
  text: string;
  imagePaths: string[];
  /** Saved just before Enter is pressed, so that the next daemon can tell whether it was. */
  typed?: { draft: string; inputs: number };
}

export function storedPrompt(text: string, imagePaths: string[] = []): StoredPrompt {
  return { id: newId(), text, imagePaths };
}

export class PromptQueue {
  readonly #slot: SessionRow<StoredPrompt[]>;
  readonly #box: InputBox;
  readonly #wake: (afterMs: number) => void;
  /** Since when Claude has been idle, with this in its input box. */
  #calm: { draft: string; since: number } | undefined;
  #sending: StoredPrompt | undefined;
  #obstacle: string | undefined;

  /** `wake` asks for another `offer`. */
  constructor(slot: SessionRow<StoredPrompt[]>, box: InputBox, wake: (afterMs: number) => void) {
    this.#slot = slot;
    this.#box = box;
    this.#wake = wake;
  }

  /** The one being typed is still among them. */
  list(isIdle: boolean): QueuedPrompt[] {
    const prompts = this.#sending ? [this.#sending, ...this.#without(this.#sending.id)] : this.#prompts;
    const obstacle = isIdle ? this.#obstacle : undefined;
    return prompts.map(({ id, text, imagePaths }, at) => ({
      id,
      text,
      images: imagePaths.length,
      obstacle: at === 0 ? obstacle : undefined,
    }));
  }

  async add(prompt: StoredPrompt): Promise<void> {
    const prompts = [...this.#prompts, prompt];
    if (new TextEncoder().encode(JSON.stringify(prompts)).length > MAX_QUEUE_BYTES) {
      throw new Refusal("too_large", "Cannot queue the prompt: the queue is full. Cancel one, or wait for Claude");
    }
    await this.#save(prompts);
  }

  async cancel(promptId: string): Promise<void> {
    if (this.#sending?.id === promptId) throw new Refusal("conflict", "Cannot cancel the prompt: it is being sent");
    if (!this.#prompts.some(({ id }) => id === promptId)) {
      throw new Refusal("not_found", `Cannot cancel prompt "${promptId}": it is not queued`);
    }
    await this.#save(this.#without(promptId));
  }

  /** Sends the next prompt if it is time. `screen` is undefined unless Claude is idle. */
  async offer(screen: Screen | undefined, onSent: (text: string) => void): Promise<void> {
    const [next] = this.#prompts;
    const draft = screen && findInputBox(screen)?.draft;
    if (this.#sending) return;
    // Any input since may have been its Enter. If it was not, it came from someone who has the draft before them.
    if (next?.typed && screen && (next.typed.inputs !== screen.inputs || next.typed.draft !== draft)) {
      return await this.#save(this.#without(next.id));
    }
    const obstacle = next && screen && obstacleTo(next, screen);
    if (obstacle !== this.#obstacle) {
      this.#obstacle = obstacle;
      this.#wake(0);
    }
    if (!next || draft === undefined || obstacle) {
      this.#calm = undefined;
      return;
    }
    if (this.#calm?.draft !== draft) this.#calm = { draft, since: Date.now() };
    const remaining = this.#calm.since + (draft ? DRAFT_IDLE_MS : IDLE_MS) - Date.now();
    if (remaining > 0) return this.#wake(remaining);

    this.#sending = next;
    let sent = false;
    try {
      sent = await this.#send(next);
      if (sent) onSent(next.text);
    } finally {
      this.#sending = this.#calm = undefined;
      this.#wake(sent ? 0 : RETRY_MS);
    }
  }

  async #send({ typed, ...prompt }: StoredPrompt): Promise<boolean> {
    const draft = typed?.draft ?? await this.#box.fill(prompt.text, prompt.imagePaths);
    if (!draft) return false;
    const inputs = await this.#box.inputs();
    await this.#save([{ ...prompt, typed: { draft, inputs } }, ...this.#without(prompt.id)]);
    const sent = await this.#box.submit(draft);
    await this.#save([...sent ? [] : [prompt], ...this.#without(prompt.id)]);
    return sent;
  }

  #without(promptId: string): StoredPrompt[] {
    return this.#prompts.filter(({ id }) => id !== promptId);
  }

  get #prompts(): StoredPrompt[] {
    return this.#slot.get() ?? [];
  }

  async #save(prompts: StoredPrompt[]): Promise<void> {
    await this.#slot.set(prompts.length > 0 ? prompts : undefined);
    this.#wake(0);
  }
}

function obstacleTo({ text, typed }: StoredPrompt, screen: Screen): string | undefined {
  const draft = findInputBox(screen)?.draft;
  if (draft === undefined) {
    return "The terminal is not showing Claude's input box. Return to it there, and this follows.";
  }
  if (!draft || draft === (typed?.draft ?? text) || !hasStash(screen)) return undefined;
  return "The terminal holds a draft, and another is stashed. Send or clear the draft there, and this follows.";
}
