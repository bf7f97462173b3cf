// Lets a listener keep a session still at either end of a turn, for as long as it takes to look at its files.

import { Emitter } from "../../protocol/emitter.ts";
import { within } from "../platform/within.ts";

/** With the time that an agent's hook takes to start and to answer, a prompt is held for less than 2 s. */
const HOLD_MS = 1500;

export interface Hold {
  sessionId: string;
  /** Call it at once. The session goes on when `work` has settled, or at the time limit. */
  waitFor(work: Promise<unknown>): void;
}

export interface PromptHold extends Hold {
  text: string;
  /** Only for a session that is yet to be started. */
  worktreeId?: string;
}

export class TurnHolds {
  /** Before the agent acts on a prompt. One prompt can come twice: from Arboretum, and then from the agent. */
  readonly prompts: Emitter<PromptHold> = new Emitter();
  /** When a turn is over, before anyone is told. */
  readonly endings: Emitter<Hold> = new Emitter();
  /** Asks what the agent should be told along with its next prompt. */
  readonly notes: Emitter<{ sessionId: string; add(note: string): void }> = new Emitter();

  constructor(readonly limitMs: number = HOLD_MS) {}

  /** Undefined if nobody holds it, and so is `holdEnding`. */
  holdPrompt(prompt: Omit<PromptHold, "waitFor">): Promise<unknown> | undefined {
    return this.#gather((waitFor) => this.prompts.emit({ ...prompt, waitFor }));
  }

  holdEnding(sessionId: string): Promise<unknown> | undefined {
    return this.#gather((waitFor) => this.endings.emit({ sessionId, waitFor }));
  }

  noteFor(sessionId: string): string | undefined {
    const notes: string[] = [];
    this.notes.emit({ sessionId, add: (note) => notes.push(note) });
    return notes.join("\n\n") || undefined;
  }

  #gather(announce: (waitFor: Hold["waitFor"]) => void): Promise<unknown> | undefined {
    const work: Promise<unknown>[] = [];
    announce((it) => work.push(it));
    return work.length > 0 ? within(this.limitMs, Promise.allSettled(work)) : undefined;
  }
}
