// One Claude Code process, ours or not: gathers what can be seen of it into an `AgentState`, and acts on it.

import { isDeepStrictEqual } from "node:util";
import type { Answer } from "../../../protocol/dialogs.ts";
import { Emitter } from "../../../protocol/emitter.ts";
import { type Activity, type AgentState, NO_AGENT } from "../../../protocol/sessions.ts";
import type { Context } from "../../context.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import { CoalescingTimer } from "../../platform/coalescing_timer.ts";
import { type Choice, staleDialog } from "../../sessions/choice.ts";
import { DialogTracker } from "./dialogs/dialog_tracker.ts";
import { answerOnScreen } from "./dialogs/answer_on_screen.ts";
import type { History } from "../../history/history.ts";
import type { HookEvent, HookReply } from "./hooks/events.ts";
import { type Observation, SessionObserver } from "./session_observer.ts";
import { Lull } from "./lull.ts";
import { InputBox } from "./prompt_sender.ts";
import { PromptQueue, storedPrompt } from "../../sessions/prompt_queue.ts";
import type { RegistryEntry } from "./registry.ts";
import { SessionRow } from "../../sessions/session_row.ts";
import { activityOf, statusEpochOf } from "./state.ts";
import { Story } from "./story.ts";

/** How soon a change on screen is looked at. A busy screen changes all the time, and rarely matters. */
const LOOK_AFTER_MS: Record<Activity, number> = { waiting: 40, idle: 40, busy: 1000 };

export interface AgentParts {
  context: Context;
  history: History;
  /** Absent for a session in another terminal. */
  terminal?: TerminalProcess;
  /** Its entry in the registry, as last read or, if `fresh`, as it is now. */
  entry(fresh?: boolean): RegistryEntry | undefined;
}

export class Agent extends DisposableStack {
  state: AgentState = NO_AGENT;
  readonly changed: Emitter = new Emitter();
  /** Absent for a session in another terminal. */
  readonly queue: PromptQueue | undefined;
  readonly #parts: AgentParts;
  readonly #story: Story;
  readonly #dialogs: DialogTracker;
  readonly #observer: SessionObserver;
  readonly #lull = new Lull();
  readonly #alarm = this.use(new CoalescingTimer(() => this.look()));
  #entry: RegistryEntry | undefined;
  #observation: Observation | undefined;

  constructor(readonly id: string, parts: AgentParts) {
    super();
    const { context, history, terminal } = this.#parts = parts;
    const wake = (afterMs: number): void => {
      if (afterMs === 0) this.#update();
      this.#alarm.set(afterMs);
    };
    const entry = (): RegistryEntry | undefined => parts.entry(true);
    this.#story = this.use(new Story(context, history, id, () => this.#update()));
    this.#dialogs = new DialogTracker(new SessionRow(context, "dialogs", id), wake);
    this.#observer = new SessionObserver({
      terminal,
      history,
      entry,
      knownCall: (statusEpoch) => this.#dialogs.callIn(statusEpoch),
    });
    this.defer(() => this.#dialogs.held.release());
    this.defer(context.presence.changed.on(() => this.state.unread && this.#update()));
    if (terminal) {
      const isIdle = (): boolean => activityOf({ status: entry()?.status, look: "ready" }) === "idle";
      this.queue = new PromptQueue(new SessionRow(context, "prompts", id), new InputBox(terminal, isIdle), wake);
      this.defer(terminal.screenChanged.on(() => this.#onScreenChanged()));
      this.defer(terminal.viewersChanged.on(() => this.#update()));
    }
    this.#entry = parts.entry();
    wake(0);
  }

  /** The registry, or the process's own state, may have changed. */
  notice(): void {
    const entry = this.#parts.entry();
    if (isDeepStrictEqual(entry, this.#entry) && this.#hasExited === (this.state.activity === null)) return;
    this.#entry = entry;
    this.#update();
    this.#alarm.set(0);
  }

  async look(): Promise<void> {
    const failure = this.#parts.context.log.failure("claude.look", { sessionId: this.id });
    if (this.#hasExited) return;
    this.#observation = await this.#observer.look().catch((error: unknown) => void failure(error));
    this.#update();
    const isIdle = !this.disposed && this.state.activity === "idle" && this.#observation?.activity === "idle";
    const statusEpoch = statusEpochOf(this.#entry);
    const onSent = (text: string): void => void (text.startsWith("/") || this.#lull.expectTurn(statusEpoch));
    this.queue?.offer(isIdle ? this.#observation?.screen : undefined, onSent).catch(failure);
  }

  hear(event: HookEvent, closed: AbortSignal): Promise<HookReply> | HookReply {
    const { held } = this.#dialogs;
    this.#parts.entry(true);
    this.#story.outcomes.hear(event);
    if (event.hook_event_name === "PermissionRequest") return held.hold(event, closed);
    if (event.tool_name) held.finish(event);
    else if (!event.agent_id) held.release(({ call }) => !call.subagent);
    this.#update();
    return {};
  }

  answer(answer: Answer): Promise<Choice> {
    const { terminal, entry } = this.#parts;
    // A request that was answered in the terminal a moment ago must be gone by now.
    entry(true);
    return this.#dialogs.answer(answer, async (choice, isIt) => {
      if (!terminal) throw staleDialog();
      const reason = await answerOnScreen(terminal, () => this.#observer.look(), isIt, choice);
      if (reason) await this.queue?.add(storedPrompt(`I denied that request. ${reason}`));
    });
  }

  /** It was started with a prompt. */
  expectTurn(): void {
    this.#lull.expectTurn();
  }

  markRead(): void {
    this.#story.outcomes.markRead();
    this.#update();
  }

  get #hasExited(): boolean {
    return this.#parts.terminal?.state.status === "exited";
  }

  /** An idle screen is left alone, unless a prompt waits for it or the registry says nothing. */
  #onScreenChanged(): void {
    const activity = this.#entry?.status ? this.#observation?.activity ?? "waiting" : "waiting";
    if (activity !== "idle" || this.state.queue.length > 0) this.#alarm.set(LOOK_AFTER_MS[activity]);
  }

  #update(): void {
    if (this.disposed) return;
    const { terminal, context } = this.#parts;
    const entry = this.#entry;
    const statusEpoch = statusEpochOf(entry);
    const observation = this.#hasExited ? { statusEpoch, activity: "idle" as const } : this.#observation;
    const current = observation?.statusEpoch === statusEpoch ? observation : undefined;

    // Holding a subagent's request hides its dialog from whoever is at the terminal.
    const isWatched = !terminal || terminal.interactiveViewers > 0;
    this.#dialogs.held.release(({ call }) => this.#hasExited || (isWatched && call.subagent !== undefined));
    const isOver = entry?.status === "waiting" && current?.activity === "busy";
    if (isOver) this.#dialogs.held.release((request) => request.statusEpoch === statusEpoch);
    this.#dialogs.update(statusEpoch, (current?.activity ?? entry?.status) === "waiting", current);

    const dialog = this.#dialogs.current;
    const activity = this.#hasExited ? null : dialog ? "waiting" : this.#activityWithoutDialog(current);
    // A menu, such as an offer that follows a turn, is no part of a turn.
    const isMenu = entry?.waitingFor === "dialog open" && !this.#hasExited;
    this.#story.follow(entry, isMenu ? "idle" : activity, context.presence.seesSession(this.id));
    const waitingFor = dialog &&
      (entry?.waitingFor ?? (dialog.kind === "permission" ? "permission prompt" : "dialog open"));
    const queue = this.queue?.list(activity === "idle") ?? [];
    const state = { ...this.#story.state, activity, waitingFor, dialog, queue };
    if (isDeepStrictEqual(state, this.state)) return;
    this.state = state;
    this.changed.emit();
  }

  /** A wait is announced together with its dialog, so until that has been read the session counts as busy. */
  #activityWithoutDialog(observation: Observation | undefined): Activity {
    const status = this.#entry?.status;
    const isIdle = (status ? activityOf({ status }) : observation?.activity) === "idle";
    const doubtMs = this.#lull.doubt(this.#entry, isIdle, this.state.activity === "busy");
    if (doubtMs > 0) this.#alarm.set(doubtMs);
    return isIdle && doubtMs === 0 ? "idle" : "busy";
  }
}
