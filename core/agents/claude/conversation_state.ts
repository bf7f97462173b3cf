// Which conversation a process holds, under which title, and where it works.

import { CoalescingTimer } from "../../platform/coalescing_timer.ts";
import { realPathOf } from "../../platform/paths.ts";
import type { AttachTarget, Identified } from "../adapter.ts";
import type { RegistryEntry } from "./registry.ts";
import type { ClaudeTranscripts } from "./transcripts/reader.ts";

/** The transcript is written a little after the registry, so a change has it read at once, and again at these intervals. */
const REREAD_AFTER_MS = [200, 800, 3000];

export class ConversationState implements Disposable {
  #id: string | null;
  readonly #transcripts: ClaudeTranscripts;
  readonly #timer: CoalescingTimer;
  /** The registry resolves symbolic links, and the directory that was asked for is the better name. */
  readonly #launchedIn: { asked: string; real?: string } | undefined;
  #entry: RegistryEntry | undefined;
  /** Undefined until it has a transcript. */
  #recordedTitle: string | null | undefined;
  #rereads: number[] = [];

  constructor({ conversationId, terminal }: AttachTarget, transcripts: ClaudeTranscripts, onChange: () => void) {
    this.#id = conversationId;
    this.#transcripts = transcripts;
    this.#timer = new CoalescingTimer(() => this.#readTitle().then(onChange));
    const launchedIn: { asked: string; real?: string } | undefined = terminal && { asked: terminal.state.cwd };
    this.#launchedIn = launchedIn;
    // The timer reports it, unless the session has ended by then.
    if (launchedIn) {
      realPathOf(launchedIn.asked).then((real) => (launchedIn.real = real, this.#entry && this.#timer.set(0)));
    }
  }

  get id(): string | null {
    return this.#id;
  }

  get identified(): Identified | undefined {
    if (!this.#id) return undefined;
    const entry = this.#entry?.sessionId === this.#id ? this.#entry : undefined;
    const title = (entry && nameOf(entry)) ?? this.#recordedTitle ?? undefined;
    const { asked, real = entry?.cwd } = this.#launchedIn ?? {};
    const cwd = entry && (asked && entry.cwd === real ? asked : entry.cwd);
    return { type: "Identified", conversationId: this.#id, title, cwd, isRecorded: this.#recordedTitle !== undefined };
  }

  follow(entry: RegistryEntry | undefined): void {
    // Until it has a status, a process that resumes a conversation may still go by another id.
    if (!entry || entry === this.#entry || (!entry.status && this.#id)) return;
    if (entry.sessionId !== this.#id) [this.#id, this.#recordedTitle] = [entry.sessionId, undefined];
    this.#entry = entry;
    this.#rereads = [...REREAD_AFTER_MS];
    this.#timer.set(0);
  }

  [Symbol.dispose](): void {
    this.#timer[Symbol.dispose]();
  }

  async #readTitle(): Promise<void> {
    const [id, entry] = [this.#id, this.#entry];
    if (!id || !entry || (nameOf(entry) && this.#recordedTitle !== undefined)) return;
    const next = this.#rereads.shift();
    if (next !== undefined) this.#timer.set(next);
    const title = await this.#transcripts.title(id);
    if (id === this.#id && title !== undefined) this.#recordedTitle = title;
  }
}

/** A derived name, such as "shop-53", says nothing about the conversation. */
function nameOf({ name, nameSource }: RegistryEntry): string | undefined {
  return nameSource === "derived" ? undefined : name || undefined;
}
