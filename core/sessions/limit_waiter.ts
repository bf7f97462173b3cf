// One session at a usage limit: holds its queue until the reset, and then has its stopped turn go on exactly once.

import type { Command, LimitWait, Outcome } from "../../protocol/sessions.ts";
import type { AgentDriver, Continuer, TurnStarted } from "../agents/adapter.ts";
import { CoalescingTimer } from "../platform/coalescing_timer.ts";
import type { UsageService } from "../usage/usage_service.ts";
import { type PromptQueue, storedPrompt } from "./prompt_queue.ts";
import type { SessionRows, StoppedTurn } from "./session_rows.ts";

/** The prompt that failed is in the conversation already, so it is not sent again. */
export const CONTINUE_PROMPT = "The usage limit has reset. Continue from where you stopped.";
const CONTINUE_ID_PREFIX = "after-limit-";

/** How often an agent that says it will go on is asked again. It also has this long to begin to say so. */
const LOOK_MS = 2000;
/** Three minutes, counted in looks, which sleep and a clock that is set cannot shorten. Claude Code takes up to 80 s. */
const MAX_LOOKS = 90;

export interface WaiterOptions {
  agent: Command;
  usage: UsageService;
  rows: Pick<SessionRows, "stoppedTurn" | "status">;
  queue: PromptQueue;
  /** The driver, while the agent runs and is idle. */
  idleDriver(): AgentDriver | undefined;
  /** The stopped turn needs nothing of the user. */
  markRead(): void;
  onChange(): void;
  onFailure(error: unknown): void;
}

export class LimitWaiter extends DisposableStack {
  readonly #options: WaiterOptions;
  readonly #timer = this.use(new CoalescingTimer(() => this.#look().catch((error) => this.#retryAfter(error))));
  #looks = 0;
  #lastContinuer: Continuer | undefined;

  constructor(options: WaiterOptions) {
    super();
    this.#options = options;
    this.defer(options.usage.changed.on(() => this.update()));
    options.queue.setHeld(this.#isHolding);
  }

  get state(): LimitWait | undefined {
    const turn = this.#stoppedTurn;
    const resetsAt = this.#resetsAt ?? turn?.resetsAt;
    return resetsAt && (turn || this.#options.queue.hasUnpaused) ? { resetsAt, hasStoppedTurn: !!turn } : undefined;
  }

  /** Call it when the agent has become idle. */
  update(): void {
    this.#options.queue.setHeld(this.#isHolding);
    if (!this.#stoppedTurn) return;
    this.#timer.set(this.#resetsAt ? LOOK_MS : 0);
    this.#options.onChange();
  }

  /** After the reset, whatever starts a turn is the stopped turn's continuation. */
  onTurnStarted({ prompt }: TurnStarted): void {
    const { queue } = this.#options;
    if (prompt?.startsWith("/")) return;
    if (!this.#resetsAt) this.#forget();
    // Either it is this turn's prompt or it has come too late. If it has left the queue meanwhile, that is as good.
    for (const { id } of queue.list()) if (id.startsWith(CONTINUE_ID_PREFIX)) queue.cancel(id).catch(() => {});
  }

  /** Takes each new outcome. True if it is a limit that this will wait out. */
  onOutcome({ kind, at, resetsAt }: Outcome): boolean {
    const { agent, usage, rows } = this.#options;
    if (kind === "limit" && resetsAt) {
      [this.#looks, this.#lastContinuer] = [0, undefined];
      rows.stoppedTurn.keep({ at, resetsAt });
      usage.recordLimit(agent, resetsAt);
      this.update();
      return true;
    }
    // The session that was refused has been served, so the user has bought more or has changed accounts.
    const isServedAgain = kind === "finished" && this.#stoppedTurn;
    this.#forget();
    if (isServedAgain) usage.liftLimit(agent);
    return false;
  }

  /** The stopped turn will not go on. Prompts are still held until the reset. */
  async cancel(): Promise<void> {
    if (!this.#stoppedTurn) return;
    this.#options.markRead();
    this.#forget();
    await this.#options.idleDriver()?.cancelContinuation?.();
  }

  get #stoppedTurn(): StoppedTurn | undefined {
    return this.#options.rows.stoppedTurn.get();
  }

  /** Undefined unless a limit applies to this session now. One that pays by API key shares none. */
  get #resetsAt(): number | undefined {
    const { agent, usage, rows } = this.#options;
    return rows.status.get()?.isBilled && !this.#stoppedTurn ? undefined : usage.limitOf(agent)?.resetsAt;
  }

  get #isHolding(): boolean {
    return !!this.#resetsAt || !!this.#stoppedTurn;
  }

  async #look(): Promise<void> {
    const { usage, queue, rows, idleDriver, markRead } = this.#options;
    const [turn, driver] = [this.#stoppedTurn, idleDriver()];
    if (!turn || !driver || (this.#resetsAt && usage.autoContinue)) return;
    const continuer = await driver.whoContinues?.() ?? "arboretum";
    if (this.disposed || turn !== this.#stoppedTurn || driver !== idleDriver()) return;

    if (continuer === "agent" && !usage.autoContinue) {
      rows.stoppedTurn.keep({ ...turn, isTakenOver: true });
      await driver.cancelContinuation?.();
      return this.#timer.set(LOOK_MS);
    }
    if (this.#resetsAt) return;
    // Claude Code opens a menu just after a limit, and that would swallow a prompt.
    if (Math.abs(Date.now() - turn.at) < LOOK_MS) return this.#timer.set(LOOK_MS);
    // An agent stops saying that it waits a moment before its turn starts.
    const isLeftToAgent = [continuer, this.#lastContinuer].includes("agent");
    this.#lastContinuer = continuer;
    // If the limit was lifted early, the agent's own wait is still far from over.
    if (isLeftToAgent && Date.now() >= turn.resetsAt && this.#looks++ < MAX_LOOKS) {
      return this.#timer.set(LOOK_MS);
    }
    if (continuer === "elsewhere") markRead();
    else if (!usage.autoContinue || (continuer === "nobody" && !turn.isTakenOver)) await queue.pause("limit");
    else {
      markRead();
      // Its id keeps it from being queued again, should the daemon die before the turn is forgotten.
      await queue.add(storedPrompt(CONTINUE_PROMPT, [], CONTINUE_ID_PREFIX + turn.at), { first: true });
    }
    if (turn === this.#stoppedTurn) this.#forget();
  }

  #retryAfter(error: unknown): void {
    this.#options.onFailure(error);
    this.#timer.set(LOOK_MS);
  }

  #forget(): void {
    if (!this.#stoppedTurn) return;
    this.#options.rows.stoppedTurn.keep(undefined);
    this.update();
    this.#options.onChange();
  }
}
