// One session of any agent: turns its driver's events into an `AgentState`, and passes on what the user asks of it.

import type { Answer } from "../../protocol/dialogs.ts";
import { Emitter } from "../../protocol/emitter.ts";
import type { AgentState, Command } from "../../protocol/sessions.ts";
import type {
  ActivityChanged,
  AgentDriver,
  AgentEvent,
  Identified,
  OutgoingPrompt,
  PromptReceived,
  SaveProgress,
  SendResult,
  StatusReported,
  TurnEnded,
  TurnStarted,
} from "../agents/adapter.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import { within } from "../platform/within.ts";
import type { UsageService } from "../usage/usage_service.ts";
import { LimitWaiter } from "./limit_waiter.ts";
import { OpenDialog } from "./open_dialog.ts";
import { Outcomes, withUsableReset } from "./outcomes.ts";
import { PromptQueue, storedPrompt } from "./prompt_queue.ts";
import { SessionControls } from "./session_controls.ts";
import { type SessionRows, sessionRows, type StoredPrompt } from "./session_rows.ts";
import { newsIn } from "./status_reports.ts";
import type { TurnHolds } from "./turn_holds.ts";

/** A prompt for an idle session that is not sent in this time is reported as queued. */
const DELIVERY_MS = 5000;

/** What the sessions of one agent share. */
export interface SessionPeers {
  agent: Command;
  holds: TurnHolds;
  usage: UsageService;
}

export class AgentSession implements Disposable {
  /** `state` may have changed. */
  readonly changed: Emitter = new Emitter();
  readonly turns: Emitter<TurnStarted | TurnEnded> = new Emitter();
  /** US dollars that it has just spent by API key. */
  readonly billed: Emitter<number> = new Emitter();
  readonly rows: SessionRows;
  readonly queue: PromptQueue;
  readonly controls: SessionControls;
  readonly #context: Context;
  readonly #holds: TurnHolds;
  readonly #peers: SessionPeers;
  readonly #limitWaiter: LimitWaiter;
  readonly #outcomes: Outcomes;
  readonly #dialog = new OpenDialog();
  /** Present while the process runs. */
  #driver: AgentDriver | undefined;
  #activity: Pick<AgentState, "activity" | "waitingFor" | "retrying"> = { activity: null, waitingFor: null };
  #currentTurn: TurnStarted | undefined;
  /** While a turn's ending is held: that event, and those that have come since. */
  #backlog: AgentEvent[] | undefined;

  constructor(context: Context, readonly id: string, peers: SessionPeers) {
    this.#context = context;
    this.#peers = peers;
    this.#holds = peers.holds;
    this.rows = sessionRows(context, id);
    this.#outcomes = new Outcomes(this.rows.outcome);
    this.queue = new PromptQueue({
      rows: this.rows,
      send: (prompt, saveProgress) => this.controls.thenSend(() => this.#send(prompt, saveProgress)),
      onChange: () => this.changed.emit(),
    });
    this.controls = new SessionControls({
      context,
      rows: this.rows,
      driver: () => this.#driver,
      isIdle: () => this.#activity.activity === "idle",
      onChange: () => this.changed.emit(),
      onFailure: () => void this.queue.pause("error").catch(this.#logFailure),
    });
    this.#limitWaiter = new LimitWaiter({
      ...peers,
      rows: this.rows,
      queue: this.queue,
      idleDriver: () => this.#activity.activity === "idle" ? this.#driver : undefined,
      markRead: () => this.markRead(),
      onChange: () => this.changed.emit(),
      onFailure: this.#logFailure,
    });
  }

  get state(): AgentState {
    const { claudeSessionId = null, title = null } = this.rows.identity.get() ?? {};
    return {
      ...{ claudeSessionId, title, dialog: this.#dialog.current, queue: this.queue.list() },
      ...this.#activity,
      ...this.#outcomes.state,
      exitReason: this.rows.exit.get()?.reason,
      ...this.controls.state,
      limitWait: this.#limitWaiter.state,
    };
  }

  get currentTurn(): TurnStarted | undefined {
    return this.#currentTurn;
  }

  get isRunning(): boolean {
    return this.#activity.activity !== null;
  }

  /** Resolves once the driver has reported how the process stands. */
  get ready(): Promise<void> | undefined {
    return this.#driver?.ready;
  }

  attach(createDriver: (emit: (events: AgentEvent[]) => void) => AgentDriver): void {
    this.#activity = { activity: "busy", waitingFor: null };
    this.#driver = createDriver((events) => this.#receive(events));
  }

  /** The process has exited. Its queue stays, for a session that resumes the conversation. */
  detach(): void {
    this.#applyBacklog();
    this.#driver?.[Symbol.dispose]();
    this.#driver = undefined;
    this.#dialog.current = null;
    this.#activity = { activity: null, waitingFor: null };
    this.queue.setIdle(false);
    this.#endTurn({ type: "TurnEnded", outcome: null });
  }

  /** If the agent could take the prompt at once, this waits a little to see that it does. */
  async prompt(prompt: StoredPrompt): Promise<{ queued: boolean }> {
    const isNext = this.#activity.activity === "idle" && this.queue.list().every(({ pausedBy }) => pausedBy);
    await this.queue.add(prompt);
    const queued = () => this.queue.list().find(({ id }) => id === prompt.id);
    const isDecided = (): boolean => !queued() || (queued()?.obstacle ?? queued()?.pausedBy) !== undefined;
    if (isNext && !isDecided()) {
      const decided = Promise.withResolvers<void>();
      await within(DELIVERY_MS, decided.promise).finally(this.changed.on(() => isDecided() && decided.resolve()));
    }
    return { queued: queued() !== undefined };
  }

  async submitAnswer(answer: Answer, by: { id: string; name: string }): Promise<void> {
    const { dialogId } = answer;
    const kind = this.#dialog.current?.kind;
    const { option, text } = await this.#dialog.answerOnce(answer, by.name, async (choice) => {
      const reason = await this.#driver?.answer(dialogId, choice);
      if (reason) await this.queue.add(storedPrompt(`I denied that request. ${reason}`), { first: true });
    });
    const what = { dialogId, kind, intent: option?.intent ?? "answers", withText: text !== undefined };
    this.#context.log.record("dialog.answered", { sessionId: this.id, ...what, deviceId: by.id, device: by.name });
  }

  /** With `pause`, the prompts that are queued wait until the user goes on. */
  async stopTurn({ pause = false } = {}): Promise<void> {
    const pausing = pause ? this.queue.pause("stop") : undefined;
    // A full disk must not keep Stop from stopping.
    await pausing?.catch(this.#logFailure);
    await this.#limitWaiter.cancel();
    await this.#driver?.interrupt();
    await pausing;
  }

  /** Sends `text` in place of the turn that failed, and then what was paused. One failure is retried once. */
  async retry(text: string): Promise<void> {
    const { outcome } = this.#outcomes.state;
    if (!outcome || outcome.kind === "finished") {
      throw new Refusal("conflict", "Cannot retry: the session has gone on since that error", "nothing_to_retry");
    }
    await this.#limitWaiter.cancel();
    const isQueuedStill = this.rows.prompts.get()?.some(({ refusal }) => refusal !== undefined);
    if (!isQueuedStill) await this.queue.add(storedPrompt(text, [], `retry-${outcome.at}`), { first: true });
    await this.queue.release();
    this.markRead();
  }

  markRead(): void {
    this.#outcomes.markRead();
    this.changed.emit();
  }

  /** Leaves the process running. */
  [Symbol.dispose](): void {
    this.#backlog = undefined;
    this.#limitWaiter.dispose();
    this.controls[Symbol.dispose]();
    this.queue[Symbol.dispose]();
    this.#driver?.[Symbol.dispose]();
  }

  get #logFailure(): (error: unknown) => void {
    return this.#context.log.failure("session.save", { sessionId: this.id });
  }

  async #send(prompt: OutgoingPrompt, saveProgress: SaveProgress): Promise<SendResult> {
    const beforeSubmit: SaveProgress = async (progress) => {
      if (progress.typed) await this.#holds.holdPrompt({ sessionId: this.id, text: prompt.text });
      await saveProgress(progress);
    };
    return await this.#driver?.send({ ...prompt, note: this.#holds.noteFor(this.id) }, beforeSubmit) ?? { sent: false };
  }

  /** Nobody hears of a turn's end while that is held, so whatever they then do to the files is no part of the turn. */
  #receive(events: AgentEvent[]): void {
    if (this.#backlog) return void this.#backlog.push(...events);
    const isEnding = this.#currentTurn && events.some(({ type }) => type === "TurnEnded");
    const held = isEnding && this.#holds.holdEnding(this.id);
    this.#backlog = events;
    if (held) held.then(() => this.#applyBacklog());
    else this.#applyBacklog();
  }

  #applyBacklog(): void {
    const events = this.#backlog;
    this.#backlog = undefined;
    if (!events) return;
    for (const event of events) this.#apply(event);
    this.changed.emit();
  }

  async #holdPrompt({ text, proceed }: PromptReceived): Promise<void> {
    await this.#holds.holdPrompt({ sessionId: this.id, text });
    proceed(this.#holds.noteFor(this.id));
  }

  #apply(event: AgentEvent): void {
    switch (event.type) {
      case "Identified":
        return this.#identify(event);
      case "ActivityChanged":
        return this.#setActivity(event);
      case "DialogChanged":
        return void (this.#dialog.current = event.dialog);
      case "PromptReceived":
        return void this.#holdPrompt(event);
      case "TurnStarted":
        this.#currentTurn = event;
        this.#outcomes.supersede();
        this.#limitWaiter.onTurnStarted(event);
        return this.turns.emit(event);
      case "TurnEnded":
        return this.#endTurn(event);
      case "StatusReported":
        return this.#takeStatus(event);
      case "ModeChanged":
        return this.rows.permissionMode.keep(event.permissionMode ?? undefined);
    }
  }

  #identify({ conversationId, title, cwd, isRecorded }: Identified): void {
    const { identity, launch } = this.rows;
    const before = identity.get();
    const isSame = before?.claudeSessionId === conversationId;
    if (!isSame) this.#outcomes.supersede();
    if (!isSame) this.controls.onNewConversation(conversationId);
    identity.keep({
      claudeSessionId: conversationId,
      title: title ?? (isSame ? before.title : null),
      cwd: cwd ?? before?.cwd,
    });
    if (isRecorded && launch.get()) launch.keep(undefined);
  }

  #setActivity({ activity, waitingFor, retrying }: ActivityChanged): void {
    this.#activity = { activity, waitingFor, retrying };
    this.queue.setIdle(activity === "idle");
    this.controls.onActivityChanged();
    if (activity === "idle") this.#limitWaiter.update();
  }

  #takeStatus(report: StatusReported): void {
    const { agent, usage } = this.#peers;
    const isBilled = report.isBilled && !this.rows.stoppedTurn.get();
    const { record, windows, billedUsd } = newsIn({ ...report, isBilled }, this.rows.status.get());
    this.controls.onStatus(report);
    this.rows.status.keep(record);
    for (const window of windows) usage.recordWindow({ agent, ...window, seenAt: report.at });
    if (billedUsd > 0) this.billed.emit(billedUsd);
  }

  #endTurn(event: TurnEnded): void {
    const { refusedPrompt } = event;
    const outcome = event.outcome && withUsableReset(event.outcome);
    const isNews = outcome !== null && this.#outcomes.isNews(outcome);
    // The pause is saved first. After a crash between the two, the ending is found again and is still news.
    const isWaitedOut = isNews && this.#limitWaiter.onOutcome(outcome);
    if (isNews && !isWaitedOut && outcome.kind !== "finished") this.queue.pause(outcome.kind).catch(this.#logFailure);
    if (isNews && refusedPrompt) this.queue.takeBack(outcome.message).catch(this.#logFailure);
    if (outcome) this.#outcomes.record(outcome);
    if (!this.#currentTurn && !isNews && !event.withdrawnPrompt) return;
    this.#currentTurn = undefined;
    this.queue.forgetLastSent();
    this.turns.emit(event);
  }
}
