// Tells where Codex's turns start and end. The rollout says so, and the terminal's report makes up for what that lacks.

import type { TurnEnded, TurnStarted } from "../adapter.ts";
import type { Turn } from "./rollouts/follower.ts";
import type { Report } from "./screen/input_box.ts";

/** The rollout and the terminal's report are within this of each other, in either order, even on a busy machine. */
const LAG_MS = 4000;
/** Codex takes up the prompt of its command line within this of showing its input box. */
const FIRST_PROMPT_MS = 20_000;

export interface TurnEvidence {
  turns: Turn[];
  state: Report["state"];
  /** The input box is on screen. */
  hasBox: boolean;
  /** Why the rollout cannot be read. */
  problem?: string;
}

export class TurnTracker {
  readonly #launchedAt: number;
  #awaitsFirstPrompt: boolean;
  /** `wasReported`: the terminal has been seen at work on it. */
  #latest: { turn: Turn; hasEnded: boolean; noticedAt: number; wasReported: boolean } | undefined;
  /** Codex has done work that no turn in the rollout accounts for. */
  #hasUnrecordedWork = false;
  #wasInTurn = false;
  /** Since when the terminal has reported no work, while a turn was still expected to start or to end. */
  #quietSince: number | undefined;

  constructor(launchedAt: number, hasFirstPrompt: boolean) {
    this.#launchedAt = launchedAt;
    this.#awaitsFirstPrompt = hasFirstPrompt;
  }

  /** A turn is under way, or its start or its end has yet to be reported. */
  get isBusy(): boolean {
    return this.#awaitsFirstPrompt || this.#hasUnrecordedWork || this.#latest?.hasEnded === false;
  }

  /** Codex has taken a prompt that was sent at that time. A quick turn can come and go between two looks. */
  expectTurn(sentAt: number): void {
    if (!this.#latest || this.#latest.turn.at < sentAt) this.#hasUnrecordedWork = true;
  }

  update({ turns, state, hasBox, problem }: TurnEvidence): (TurnStarted | TurnEnded)[] {
    const isInTurn = state === "working" || state === "blocked";
    if (isInTurn && !this.#wasInTurn && !this.#accountsForWork()) this.#hasUnrecordedWork = true;
    this.#wasInTurn = isInTurn;
    if (state !== "idle") this.#awaitsFirstPrompt = false;
    // A resumed conversation's earlier turns are no news, not even one that a crash left open.
    const events = turns.filter(({ at }) => at >= this.#launchedAt).flatMap((turn) => this.#follow(turn));
    if (isInTurn && this.#latest) this.#latest.wasReported = true;

    const isQuiet = this.isBusy && !isInTurn && (hasBox || !this.#awaitsFirstPrompt);
    this.#quietSince = isQuiet ? this.#quietSince ?? Date.now() : undefined;
    const patienceMs = this.#awaitsFirstPrompt ? FIRST_PROMPT_MS : LAG_MS;
    if (!this.#quietSince || Date.now() - this.#quietSince < patienceMs) return events;
    return [...events, this.#giveUp(state, problem)];
  }

  /** The terminal can report a quick turn after the rollout has ended it. */
  #accountsForWork(): boolean {
    const latest = this.#latest;
    return !!latest && (!latest.hasEnded || (!latest.wasReported && Date.now() - latest.noticedAt < LAG_MS));
  }

  #follow(turn: Turn): (TurnStarted | TurnEnded)[] {
    const events: (TurnStarted | TurnEnded)[] = [];
    const { at, prompt, outcome } = turn;
    if (this.#latest?.turn !== turn) {
      // The prompt is written a moment after the start.
      if (prompt === undefined && outcome === undefined && Date.now() - at < LAG_MS) return [];
      if (this.#latest?.hasEnded === false) events.push({ type: "TurnEnded", outcome: null });
      // A turn that was over before this daemon looked has only its ending reported.
      const wasMissed = !this.#latest && outcome !== undefined && Date.now() - (outcome?.at ?? at) > LAG_MS;
      if (!wasMissed) events.push({ type: "TurnStarted", at, prompt });
      this.#latest = { turn, hasEnded: false, noticedAt: Date.now(), wasReported: false };
      this.#awaitsFirstPrompt = this.#hasUnrecordedWork = false;
    }
    if (outcome === undefined || this.#latest.hasEnded) return events;
    this.#latest.hasEnded = true;
    return [...events, { type: "TurnEnded", outcome }];
  }

  /** Codex has stopped, and the rollout does not say how. */
  #giveUp(state: Report["state"], problem = "it does not record this turn"): TurnEnded {
    if (this.#latest) this.#latest.hasEnded = true;
    this.#awaitsFirstPrompt = this.#hasUnrecordedWork = false;
    this.#quietSince = undefined;
    const message =
      `Codex has ended its turn. Read its reply in the terminal. Cannot read its session file: ${problem}.`;
    return { type: "TurnEnded", outcome: state === "idle" ? null : { kind: "error", message, at: Date.now() } };
  }
}
