// One running Claude Code process, ours or not: reports what can be seen of it as events, and acts on it.

import { isDeepStrictEqual } from "node:util";
import type { Controls } from "../../../protocol/controls.ts";
import type { Dialog } from "../../../protocol/dialogs.ts";
import type { Activity } from "../../../protocol/sessions.ts";
import type { Context } from "../../context.ts";
import { CoalescingTimer } from "../../platform/coalescing_timer.ts";
import { within } from "../../platform/within.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import { type AgentDriver, type AgentEvent, type AttachTarget, staleDialog } from "../adapter.ts";
import type { Choice, Continuer, OutgoingPrompt, SaveProgress, SendResult, StatusReported } from "../adapter.ts";
import { waitForScreen } from "../screen/wait.ts";
import { ControlDriver } from "./controls/control_driver.ts";
import type { ClaudeOptions } from "./controls/options.ts";
import { ConversationState } from "./conversation_state.ts";
import { answerOnScreen } from "./dialogs/answer_on_screen.ts";
import { DialogTracker } from "./dialogs/dialog_tracker.ts";
import type { SavedDialog } from "./dialogs/saved_dialogs.ts";
import type { HookEvent, HookReply } from "./hooks/events.ts";
import { interrupt } from "./interrupt.ts";
import { type ChatKeys, readChatKeys } from "./key_bindings.ts";
import { type Paste, pasteFor } from "./paste.ts";
import type { ClaudeProcesses } from "./processes.ts";
import { PromptSender } from "./prompt_sender.ts";
import type { RegistryEntry } from "./registry.ts";
import { readMode } from "./screen/controls.ts";
import { findInputBox } from "./screen/layout.ts";
import { RetryState } from "./retry_state.ts";
import { type Observation, SessionObserver } from "./session_observer.ts";
import { activityOf, lookOf, statusEpochOf } from "./state.ts";
import type { StatusFiles } from "./status_files.ts";
import { promptTextOf } from "./transcripts/entries.ts";
import type { ClaudeTranscripts } from "./transcripts/reader.ts";
import { type Phase, TurnTracker } from "./turn_tracker.ts";
import * as usageLimit from "./usage_limit.ts";
import { readSetting } from "./user_settings.ts";

/** How soon a change on screen is looked at. A busy screen changes all the time, and rarely matters. */
const OBSERVE_AFTER_MS = { waiting: 40, busy: 1000 };
/** Claude is idle for about 20 ms between a background task's end and the turn that it starts. */
const IDLE_DEBOUNCE_MS = 50;
/** Claude gives up on the hook after 2 s, and then shows an error. */
const PROMPT_HOOK_MS = 1700;

export interface DriverDependencies {
  context: Context;
  processes: ClaudeProcesses;
  transcripts: ClaudeTranscripts;
  statusFiles: StatusFiles;
  options: ClaudeOptions;
  savedDialog: SavedDialog;
}

export class ClaudeDriver extends DisposableStack implements AgentDriver {
  readonly ready: Promise<void>;
  readonly #sessionId: string;
  /** Absent for a session in another terminal, and so is the sender. */
  readonly #terminal: TerminalProcess | undefined;
  readonly #sender: PromptSender | undefined;
  readonly #controls: ControlDriver | undefined;
  readonly #deps: DriverDependencies;
  readonly #emit: (events: AgentEvent[]) => void;
  readonly #conversation: ConversationState;
  readonly #turns: TurnTracker;
  readonly #dialogs: DialogTracker;
  readonly #observer: SessionObserver;
  readonly #timer = this.use(new CoalescingTimer(() => this.#observe()));
  readonly #paste: Paste = (text) => pasteFor(this.#entry?.version)(text);
  readonly #retry = new RetryState();
  readonly #firstReport = Promise.withResolvers<void>();
  /** The latest event of each type that describes a state, so that only a change is reported. */
  readonly #reported = new Map<AgentEvent["type"], AgentEvent>();
  #entry: RegistryEntry | undefined;
  #observation: Observation | undefined;
  #phase: Phase = "starting";
  #status: StatusReported | undefined;
  #hasNewStatus = false;
  #permissionMode: string | null | undefined;
  #limitMenu: { id: string; isClosing: boolean } | undefined;
  #interrupting: Promise<void> | undefined;
  /** Until the hook has been seen, it may be turned off or, in a session from an earlier release, missing. */
  #hasPromptHook = false;

  constructor(target: AttachTarget, emit: (events: AgentEvent[]) => void, deps: DriverDependencies) {
    super();
    const { sessionId, terminal, firstPrompt } = target;
    const { processes, transcripts, statusFiles, savedDialog } = this.#deps = deps;
    [this.#sessionId, this.#terminal, this.#emit, this.ready] = [sessionId, terminal, emit, this.#firstReport.promise];
    const report = (): void => this.#report();
    const entry = (): RegistryEntry | undefined => this.#freshEntry();

    this.#conversation = this.use(new ConversationState(target, transcripts, report));
    this.#dialogs = new DialogTracker(savedDialog, (afterMs) => this.#wake(afterMs));
    this.#observer = new SessionObserver({ terminal, transcripts, entry, knownCall: (at) => this.#dialogs.callIn(at) });
    this.#turns = this.use(
      new TurnTracker({
        since: () => terminal?.state.createdAt ?? this.#entry?.startedAt ?? Infinity,
        read: async () => ({
          turn: await transcripts.latestTurn(this.#conversation.id ?? ""),
          screen: await terminal?.screen().catch(() => undefined),
        }),
        readReset: async (limit, since) => {
          const recorded = await transcripts.limitReset(this.#conversation.id ?? "", since);
          return recorded === undefined ? usageLimit.resetInStatus(statusFiles.read(sessionId), limit) : recorded;
        },
        onChange: report,
        onPromptReturned: (draft) => void (this.#sender && (this.#sender.returnedDraft = draft)),
      }),
    );
    // When the daemon stops, a hook in another terminal is left without a reply, and asks the next daemon.
    this.defer(() => (terminal || !processes.entryOf(sessionId)) && this.#dialogs.held.release());
    if (terminal) {
      const isIdle = (): boolean => activityOf({ status: entry()?.status, look: "ready" }) === "idle";
      this.#sender = new PromptSender({ terminal, isIdle, readKeys: () => this.#readKeys(), paste: this.#paste });
      this.#controls = new ControlDriver({
        ...{ terminal, isIdle, sender: this.#sender },
        readStatus: () => statusFiles.read(sessionId),
        readModels: async () => (await deps.options.in(terminal.state.cwd)).models,
      });
      this.defer(() => terminal.state.status === "exited" && savedDialog.keep(undefined));
      this.defer(processes.claim(terminal));
      this.defer(terminal.screenChanged.on(() => this.#onScreenChanged()));
      this.defer(terminal.viewersChanged.on(report));
      statusFiles.watch();
      this.#status = statusFiles.read(sessionId);
      this.defer(statusFiles.changed.on((id) => id === sessionId && this.#onStatusChange()));
      this.defer(() => terminal.state.status === "exited" && statusFiles.remove(sessionId));
      if (firstPrompt) this.#turns.expect(terminal.state.createdAt, firstPrompt);
    }
    this.defer(processes.changed.on(() => this.#onRegistryChange()));
    this.#entry = processes.entryOf(sessionId);
    this.#wake(0);
  }

  handleHook(event: HookEvent, closed: AbortSignal, isResent: boolean): Promise<HookReply> | HookReply {
    const { held } = this.#dialogs;
    this.#freshEntry();
    if (event.hook_event_name === "UserPromptSubmit") return this.#holdPrompt(event);
    this.#turns.handleHook(event);
    if (event.hook_event_name === "PermissionRequest") return held.hold(event, closed, isResent);
    if (event.tool_name) held.finish(event);
    else if (!event.agent_id) held.release(({ call }) => !call.subagent);
    this.#report();
    return {};
  }

  async send(prompt: OutgoingPrompt, saveProgress: SaveProgress): Promise<SendResult> {
    let submittedAt: number | undefined;
    const isCommand = prompt.text.startsWith("/");
    const isForModel = !/^[/!]/.test(prompt.text);
    const typesNote = prompt.note && !this.#hasPromptHook && isForModel;
    const text = typesNote ? `${prompt.text}\n\n${prompt.note}` : prompt.text;
    const result = await this.#sender?.send({ ...prompt, text }, async (progress) => {
      await saveProgress(progress);
      submittedAt = Date.now();
      this.#turns.setSubmitting(!!progress.typed && isForModel);
    });
    if (result?.sent && submittedAt && !isCommand) this.#turns.expect(submittedAt, prompt.text);
    this.#report();
    return result ?? { sent: false };
  }

  answer(dialogId: string, choice: Choice): Promise<string | undefined> {
    // A request that was answered in the terminal a moment ago must be gone by now.
    this.#freshEntry();
    return this.#dialogs.deliverChoice(dialogId, choice, async (isIt) => {
      if (!this.#terminal) throw staleDialog();
      const { stash: stashKey } = await this.#readKeys();
      return await answerOnScreen(this.#terminal, () => this.#observer.observe(), isIt, choice, {
        stashKey,
        paste: this.#paste,
      });
    });
  }

  interrupt(): Promise<void> {
    return this.#interrupting ??= this.#pressStop().finally(() => this.#interrupting = undefined);
  }

  async setControl(name: keyof Controls, value: string): Promise<SendResult> {
    // A prompt that was sent a moment ago has yet to make Claude busy.
    if (!this.#controls || this.#turns.isAboutToStart) return { sent: false };
    return await this.#controls.set(name, value).finally(() => this.#observe());
  }

  async abandonControl(): Promise<void> {
    await this.#controls?.abandon();
  }

  async whoContinues(): Promise<Continuer> {
    if (!this.#terminal) return "elsewhere";
    const { claudeDir, env } = this.#deps.context.options;
    const screen = await this.#terminal.screen();
    if (usageLimit.isWaitingForReset(screen)) return "agent";
    const place = { cwd: this.#terminal.state.cwd, configDir: this.#entry?.configDir ?? claudeDir, env };
    const isTurnedOff = await readSetting("autoContinueAtUsageLimit", place) === false;
    return isTurnedOff || usageLimit.wasWaitCancelled(screen) ? "nobody" : "arboretum";
  }

  async cancelContinuation(): Promise<void> {
    if (this.#terminal) await usageLimit.cancelWait(this.#terminal, this.#turns.limitAt ?? 0);
  }

  async #holdPrompt({ prompt = "", agent_id }: HookEvent): Promise<HookReply> {
    this.#hasPromptHook = true;
    const text = promptTextOf(prompt);
    this.#sender?.noteReceived(text);
    if (agent_id || !this.#turns.receive(text)) return {};
    this.#report();
    const { promise, resolve: proceed } = Promise.withResolvers<string | undefined>();
    this.#emit([{ type: "PromptReceived", text, proceed }]);
    const note = await within(PROMPT_HOOK_MS, promise);
    if (!note || prompt.includes(note)) return {};
    return { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: note } };
  }

  async #pressStop(): Promise<void> {
    if (!this.#terminal) return;
    // A prompt that was sent a moment ago has yet to make Claude busy.
    await waitForScreen(this.#terminal, () => Promise.resolve(!this.#turns.isAboutToStart || !!this.#dialogs.current));
    await interrupt(this.#terminal, () => this.#freshEntry(), (await this.#readKeys()).cancel);
  }

  #readKeys(): Promise<ChatKeys> {
    return readChatKeys(this.#entry?.configDir ?? this.#deps.context.options.claudeDir);
  }

  #freshEntry(): RegistryEntry | undefined {
    return this.#deps.processes.entryOf(this.#sessionId, true);
  }

  #wake(afterMs: number): void {
    if (afterMs === 0) this.#report();
    this.#timer.set(afterMs);
  }

  #onRegistryChange(): void {
    const entry = this.#deps.processes.entryOf(this.#sessionId);
    if (isDeepStrictEqual(entry, this.#entry)) return;
    this.#entry = entry;
    this.#wake(0);
  }

  #onStatusChange(): void {
    // The status line also runs when the mode changes, which only the screen shows. The two are reported together.
    this.#hasNewStatus = true;
    this.#timer.set(0);
  }

  /** An idle screen is left alone, unless the registry says nothing. */
  #onScreenChanged(): void {
    const activity = this.#entry?.status ? this.#observation?.activity ?? "waiting" : "waiting";
    if (activity !== "idle") this.#timer.set(OBSERVE_AFTER_MS[activity]);
    // The look that is under way may find it busy, and the shim reports a change only once.
    else if (this.#timer.isRunning) this.#timer.set(OBSERVE_AFTER_MS.busy);
  }

  async #observe(): Promise<void> {
    const logFailure = this.#deps.context.log.failure("claude.observe", { sessionId: this.#sessionId });
    const status = this.#hasNewStatus ? this.#deps.statusFiles.read(this.#sessionId) : undefined;
    this.#hasNewStatus = false;
    this.#observation = await this.#observer.observe().catch((error: unknown) => void logFailure(error));
    const screen = this.#observation?.screen;
    if (screen && findInputBox(screen)) this.#permissionMode = readMode(screen) ?? null;
    this.#status = status ?? this.#status;
    if (this.#retry.read(screen)) this.#timer.set(OBSERVE_AFTER_MS.busy);
    this.#report();
  }

  #report(): void {
    const entry = this.#entry;
    // A process in another terminal that has no entry is gone.
    if (this.disposed || (!this.#terminal && !entry)) return;
    const statusEpoch = statusEpochOf(entry);
    const observation = this.#observation?.statusEpoch === statusEpoch ? this.#observation : undefined;
    this.#updateDialogs(statusEpoch, observation);

    const conversationId = this.#conversation.id;
    this.#conversation.follow(entry);
    if (conversationId && conversationId !== this.#conversation.id) this.#turns.abandon();
    this.#phase = this.#currentPhase(observation);
    this.#turns.follow(this.#phase, statusEpoch, entry?.statusUpdatedAt ?? Date.now());

    // A wait is announced together with its dialog, so until that has been read the session counts as busy.
    const isOwnMenu = this.#phase === "menu" && this.#controls?.hasMenu;
    const dialog = isOwnMenu || this.#closesItself(this.#dialogs.current) ? null : this.#dialogs.current;
    const isIdle = (this.#phase === "idle" || isOwnMenu) && this.#turns.isSettled;
    const activity: Activity = dialog ? "waiting" : isIdle ? "idle" : "busy";
    const permissionMode = this.#permissionMode;
    const waitingFor = dialog &&
      (entry?.waitingFor ?? (dialog.kind === "permission" ? "permission prompt" : "dialog open"));
    if (dialog || this.#phase !== "working") this.#retry.current = undefined;
    const events = [
      ...this.#ifChanged(this.#conversation.identified),
      ...this.#turns.takeEvents(),
      ...permissionMode !== undefined ? this.#ifChanged({ type: "ModeChanged", permissionMode }) : [],
      ...this.#ifChanged(this.#status),
      ...this.#ifChanged({ type: "DialogChanged", dialog }),
      ...this.#ifChanged({ type: "ActivityChanged", activity, waitingFor, retrying: this.#retry.current }),
    ];
    if (events.length > 0) this.#emit(events);
    if (observation && (this.#phase !== "idle" || activity === "idle")) this.#firstReport.resolve();
  }

  /** The menu that follows a usage limit is closed for the user, and is shown only if that fails. */
  #closesItself(dialog: Dialog | null): boolean {
    if (!dialog || !this.#terminal) return false;
    if (this.#limitMenu?.id === dialog.id) return this.#limitMenu.isClosing;
    if (!usageLimit.isLimitMenu(dialog, this.#entry?.statusUpdatedAt ?? 0, this.#turns.limitAt ?? 0)) return false;
    const menu = { id: dialog.id, isClosing: true };
    this.#limitMenu = menu;
    usageLimit.closeLimitMenu(this.#terminal)
      .catch(this.#deps.context.log.failure("claude.limit_menu", { sessionId: this.#sessionId }))
      .then(async () => {
        await this.#observe();
        menu.isClosing = false;
        this.#wake(OBSERVE_AFTER_MS.waiting);
      });
    return true;
  }

  #updateDialogs(statusEpoch: string, observation: Observation | undefined): void {
    const { held } = this.#dialogs;
    const status = this.#entry?.status;
    // Holding a subagent's request hides its dialog from whoever is at the terminal.
    if (!this.#terminal || this.#terminal.interactiveViewers > 0) held.release(({ call }) => !!call.subagent);
    if (status === "waiting" && observation?.activity === "busy") held.release((it) => it.statusEpoch === statusEpoch);
    this.#dialogs.update(statusEpoch, (observation?.activity ?? status) === "waiting", observation);
  }

  #currentPhase(observation: Observation | undefined): Phase {
    const { status, statusUpdatedAt = 0, waitingFor } = this.#entry ?? {};
    if (!status) {
      if (observation?.screen && lookOf(observation.screen) === "working") return "working";
      return observation?.activity === "idle" ? "idle" : this.#phase === "working" ? "working" : "starting";
    }
    if (activityOf({ status }) !== "idle") return waitingFor === "dialog open" ? "menu" : "working";
    const age = Date.now() - statusUpdatedAt;
    if (this.#phase !== "working" || age < 0 || age >= IDLE_DEBOUNCE_MS) return "idle";
    this.#timer.set(IDLE_DEBOUNCE_MS - age);
    return "working";
  }

  #ifChanged(event: AgentEvent | undefined): AgentEvent[] {
    if (!event || isDeepStrictEqual(event, this.#reported.get(event.type))) return [];
    this.#reported.set(event.type, event);
    return [event];
  }
}
