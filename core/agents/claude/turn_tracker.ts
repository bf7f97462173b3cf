// When one session's turns start and end. Claude says only that it is busy or idle; how a turn ended comes later.

import type { Entry } from "../../../protocol/conversation.ts";
import type { Outcome } from "../../../protocol/sessions.ts";
import { CoalescingTimer } from "../../platform/coalescing_timer.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { TurnEnded, TurnStarted } from "../adapter.ts";
import type { HookEvent } from "./hooks/events.ts";
import { endsIn, findInputBox } from "./screen/layout.ts";
import { readBlockedPrompt } from "./screen/trouble.ts";
import { hasEnded, outcomeOfHook, outcomeOfTurn } from "./turn_ending.ts";
import { isUsageLimit } from "./usage_limit.ts";

/** A turn whose ending is not found in this much idleness has none. A prompt that has not started one never will. */
const ENDING_PATIENCE_MS = 3000;
const ENDING_POLL_MS = 80;
/** Time enough to close the menu that follows a usage limit, and for the status line to run then. */
const RESET_LOOKS = 60;
/** Short, since with hooks off a turn that the user starts this soon looks the same. */
const LIMIT_MENU_WITHIN_MS = 2000;
/** Once a turn is taken to be over, the transcript is read again after these intervals, in case it was very late. */
const REREAD_AFTER_MS = [0, 1000, 4000];

/** `menu` is one such as `/model`, which is no part of a turn. */
export type Phase = "starting" | "working" | "menu" | "idle";

interface Turn {
  startedAt: number;
  /** False while a prompt has been sent, and Claude has yet to say that it is busy. */
  hasBegun: boolean;
  /** Claude has reported its prompt. */
  hasPrompt?: boolean;
  idleSince?: number;
}

export interface TurnSources {
  /** When the process started. Replies from before then are the conversation's past. */
  since(): number;
  read(): Promise<{ turn: Entry[]; screen?: Screen }>;
  /** When the usage limit that ended a turn resets. Undefined while nothing says. */
  readReset(limit: Outcome, turnStartedAt: number): Promise<number | null | undefined>;
  /** There are events to take, or `isSettled` has changed. */
  onChange(): void;
  /** Claude has put the prompt back in its input box, which now holds this. */
  onPromptReturned(draft: string): void;
}

export class TurnTracker implements Disposable {
  readonly #sources: TurnSources;
  readonly #timer = new CoalescingTimer(() => this.#lookForEnding());
  #events: (TurnStarted | TurnEnded)[] = [];
  #turn: Turn | undefined;
  #lastStartedAt = 0;
  /**
   * Claude runs a prompt's hooks side by side, and stops waiting at the first that blocks it. Ours can then arrive when
   * Claude is idle again, or even after the refusal was reported, and must not be taken for a new prompt.
   */
  #unreportedPrompt: "submitted" | "refused" | undefined;
  /** From a hook that ran before Claude said that it is idle. */
  #announced: Outcome | undefined;
  #phase: Phase = "starting";
  #statusEpoch = "";
  #rereads: number[] = [];
  /** A turn may have ended while no daemon ran. */
  #hasCaughtUp = false;
  /** The latest usage limit, and how many more times its reset is looked for. */
  #limit: { at: number; looksLeft: number } | undefined;

  constructor(sources: TurnSources) {
    this.#sources = sources;
  }

  /** No turn is under way, and the ending of the last has been reported. */
  get isSettled(): boolean {
    return this.#hasCaughtUp && !this.#turn;
  }

  get isAboutToStart(): boolean {
    return this.#turn?.hasBegun === false;
  }

  get limitAt(): number | undefined {
    return this.#limit?.at;
  }

  takeEvents(): (TurnStarted | TurnEnded)[] {
    return this.#events.splice(0);
  }

  /** A prompt that runs hooks is about to be submitted or, with `false`, was not after all. */
  setSubmitting(isSubmitting: boolean): void {
    this.#unreportedPrompt = isSubmitting ? "submitted" : undefined;
  }

  /** A prompt has been sent, by keys that were pressed after `sentAt`. */
  expect(sentAt: number, prompt: string): void {
    if (!this.#turn && this.#lastStartedAt < sentAt) this.#start(sentAt, false, prompt);
  }

  /** Claude has a prompt, and may not have said yet that it is busy. False if that starts no turn. */
  receive(prompt: string): boolean {
    const unreported = this.#unreportedPrompt;
    this.#unreportedPrompt = undefined;
    if (unreported === "refused" && !this.#turn) return false;
    const isIdle = this.#turn?.idleSince !== undefined && unreported !== "submitted";
    const isOver = this.#turn?.hasBegun && (this.#announced || isIdle);
    if (isOver) this.#end({ outcome: this.#announced ?? null });
    const turn = this.#turn ?? this.#start(Date.now(), false, prompt);
    const isFirst = !turn.hasPrompt;
    turn.hasPrompt = true;
    return isFirst;
  }

  /** `at` is when the phase began. */
  follow(reported: Phase, statusEpoch: string, at: number): void {
    const phase = reported === "working" && this.#opensLimitMenu(at) ? "menu" : reported;
    const isNew = phase !== this.#phase || statusEpoch !== this.#statusEpoch;
    [this.#phase, this.#statusEpoch] = [phase, statusEpoch];
    if (phase === "working") {
      if (this.#turn?.hasBegun && this.#turn.idleSince !== undefined) this.#end({ outcome: null });
      if (this.#turn) Object.assign(this.#turn, { hasBegun: true, idleSince: undefined });
      else this.#start(at, true);
    } else if (phase === "starting") {
      if (this.#turn) this.#turn.idleSince = undefined;
    } else {
      // The hook does not say when a usage limit resets.
      if (isUsageLimit(this.#announced)) this.#timer.set(ENDING_POLL_MS);
      else if (this.#announced) this.#end({ outcome: this.#announced });
      const isNewlyIdle = phase === "idle" && this.#turn && this.#turn.idleSince === undefined;
      if (this.#turn && isNewlyIdle) this.#turn.idleSince = Date.now();
      if (isNew) this.#rereads = [...REREAD_AFTER_MS];
      if (isNew || isNewlyIdle) this.#timer.set(0);
    }
  }

  handleHook(event: HookEvent): void {
    if (!event.agent_id) this.#announced = outcomeOfHook(event);
  }

  /** The process holds another conversation now, whose transcript says nothing of this turn. */
  abandon(): void {
    if (this.#turn?.hasBegun) this.#end({ outcome: null });
  }

  [Symbol.dispose](): void {
    this.#timer[Symbol.dispose]();
  }

  /** Releases such as 2.1.252 say that they are busy while they open the menu that follows a usage limit. */
  #opensLimitMenu(busyAt: number): boolean {
    const limitAt = (isUsageLimit(this.#announced) ? this.#announced.at : this.#limit?.at) ?? -Infinity;
    return this.#lastStartedAt < limitAt && limitAt < busyAt && busyAt < limitAt + LIMIT_MENU_WITHIN_MS;
  }

  #start(at: number, hasBegun: boolean, prompt?: string): Turn {
    this.#lastStartedAt = at;
    this.#hasCaughtUp = true;
    this.#events.push({ type: "TurnStarted", at, prompt });
    return this.#turn = { startedAt: at, hasBegun };
  }

  #end(ending: Omit<TurnEnded, "type">): void {
    this.#unreportedPrompt = ending.refusedPrompt && !this.#turn?.hasPrompt ? "refused" : undefined;
    this.#turn = this.#announced = undefined;
    this.#events.push({ type: "TurnEnded", ...ending });
  }

  async #lookForEnding(): Promise<void> {
    const [statusEpoch, turn] = [this.#statusEpoch, this.#turn];
    if (this.#phase === "working" || this.#phase === "starting") return;
    const isOverdue = Date.now() - (turn?.idleSince ?? Infinity) > ENDING_PATIENCE_MS;
    const { turn: entries, screen } = await this.#sources.read();
    const announced = isUsageLimit(this.#announced) ? this.#announced : undefined;
    const found = announced ?? outcomeOfTurn(entries, this.#sources.since());
    const outcome = isUsageLimit(found) ? await this.#withReset(found, turn) : found;
    if (statusEpoch !== this.#statusEpoch || turn !== this.#turn) return this.#timer.set(0);
    if (outcome === undefined) {
      this.#timer.set(ENDING_POLL_MS);
      return this.#sources.onChange();
    }

    const returned = screen && this.#returnedPrompt(entries, screen, turn);
    if (returned) this.#end(returned);
    else if (turn ? announced || isOverdue || hasEnded(entries, turn.startedAt) : outcome) this.#end({ outcome });
    this.#hasCaughtUp = true;

    if (!this.#turn && !turn) this.#rereads.shift();
    const next = this.#turn ? (this.#phase === "idle" ? ENDING_POLL_MS : undefined) : this.#rereads[0];
    if (next !== undefined) this.#timer.set(next);
    this.#sources.onChange();
  }

  /** Undefined while its reset may yet be found. */
  async #withReset(limit: Outcome, turn: Turn | undefined): Promise<Outcome | undefined> {
    // The transcript still ends in the limit of an earlier turn.
    if (turn && limit.at < turn.startedAt) return limit;
    if (!this.#limit || (turn && this.#limit.at < turn.startedAt)) {
      this.#limit = { at: limit.at, looksLeft: RESET_LOOKS };
    }
    const resetsAt = await this.#sources.readReset(limit, turn?.startedAt ?? 0);
    return resetsAt === undefined && this.#limit.looksLeft-- > 0 ? undefined : { ...limit, resetsAt: resetsAt ?? null };
  }

  /** A prompt that a hook blocked, or that Esc took back before the first word of a reply, leaves no ending. */
  #returnedPrompt(entries: Entry[], screen: Screen, turn: Turn | undefined): Omit<TurnEnded, "type"> | undefined {
    const draft = findInputBox(screen)?.draft ?? "";
    const [prompt, ...answers] = entries.filter(({ kind }) => kind !== "notice");
    const blocked = turn && !entries.some(({ at, kind }) => kind !== "notice" && at >= turn.startedAt) &&
      readBlockedPrompt(screen);
    const isWithdrawn = prompt?.kind === "prompt" && answers.length === 0 && draft && endsIn(draft, prompt.text);
    if (!blocked && !isWithdrawn) return undefined;
    this.#sources.onPromptReturned(draft);
    if (!blocked) return { outcome: null, withdrawnPrompt: prompt?.uuid };
    return {
      outcome: { kind: "error", message: `One of your hooks blocked the prompt: ${blocked}`, at: Date.now() },
      refusedPrompt: true,
    };
  }
}
