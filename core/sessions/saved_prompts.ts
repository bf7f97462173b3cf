// The prompts that the user types often, shared by all of their devices.

import { createHash } from "node:crypto";
import { MAX_SAVED_PROMPTS } from "../../protocol/limits.ts";
import type { SavedPrompt } from "../../protocol/prompts.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import type { Topics } from "../topics.ts";
import { cleanPrompt } from "./prompt_text.ts";

export class SavedPrompts {
  readonly #table: Table<SavedPrompt>;
  readonly #topics: Topics;

  constructor({ store, topics }: Context) {
    this.#table = store.table("prompts.saved");
    this.#topics = topics;
  }

  /** In alphabetical order, so that a prompt keeps its place. */
  list(): SavedPrompt[] {
    return this.#table.values().sort((a, b) => a.text.localeCompare(b.text));
  }

  /** The same text is saved only once. */
  async save(typed: string): Promise<SavedPrompt> {
    const text = cleanPrompt(typed);
    if (!text) throw new Refusal("invalid", "Cannot save an empty prompt");
    const id = createHash("sha256").update(text).digest("hex").slice(0, 16);
    if (!this.#table.get(id) && this.#table.values().length >= MAX_SAVED_PROMPTS) {
      throw new Refusal(
        "too_large",
        `Cannot save the prompt: ${MAX_SAVED_PROMPTS} are saved already. Delete one first`,
      );
    }
    await this.#table.set(id, { id, text });
    this.#topics.publish("saved_prompts");
    return { id, text };
  }

  async delete(id: string): Promise<void> {
    if (this.#table.get(id)) await this.#table.delete(id);
    this.#topics.publish("saved_prompts");
  }
}
