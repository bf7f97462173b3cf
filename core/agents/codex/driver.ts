// One running Codex: reads its terminal and its rollout into events, and acts on it with keys.

import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { Dialog } from "../../../protocol/dialogs.ts";
import { oneLine } from "../../history/records.ts";
import { TITLE_CHARS } from "../../history/summary.ts";
import { CoalescingTimer } from "../../platform/coalescing_timer.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import type { Screen } from "../../terminal/shim/protocol.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type {
  AgentDriver,
  AgentEvent,
  AttachTarget,
  Choice,
  Identified,
  OutgoingPrompt,
  SaveProgress,
  SendResult,
} from "../adapter.ts";
import { KEYS } from "../screen/keys.ts";
import { MenuDriver } from "../screen/menu_driver.ts";
import { waitForScreen } from "../screen/wait.ts";
import { answerByKeys } from "./dialogs/answer.ts";
import { DialogTracker, menuOn, type Observation } from "./dialogs/tracker.ts";
import { PromptSender } from "./prompt_sender.ts";
import { findRollout, idOfRollout } from "./rollouts/files.ts";
import { RolloutFollower, type Turn } from "./rollouts/follower.ts";
import type { CodexTranscripts } from "./rollouts/reader.ts";
import { draftOn, isInTurn, reportOn } from "./screen/input_box.ts";
import { TurnTracker } from "./turn_tracker.ts";

/** A screen that keeps changing is read this often. */
const SCREEN_EVERY_MS = 100;
/** While something is expected that does not change the screen, such as a line in the rollout. */
const RECHECK_MS = 300;
/** Each Escape closes one view that covers the turn. */
const MAX_ESCAPES = 3;

export interface DriverSources {
  codexHome: string;
  transcripts: CodexTranscripts;
  onError(error: unknown): void;
}

export class CodexDriver extends DisposableStack implements AgentDriver {
  readonly ready: Promise<void>;
  readonly #terminal: TerminalProcess;
  readonly #emit: (events: AgentEvent[]) => void;
  readonly #sources: DriverSources;
  readonly #timer = this.use(new CoalescingTimer(() => this.#look()));
  /** Looks take turns, and none is reported while a dialog is being answered. */
  readonly #exclusively = pLimit(1);
  readonly #dialogs: DialogTracker;
  readonly #turns: TurnTracker;
  readonly #sender: PromptSender;
  /** The last event of each type that says how things stand. */
  readonly #reported = new Map<AgentEvent["type"], AgentEvent>();
  /** The conversation's id, or as much of it as fits in the terminal's title. */
  #startOfId: string;
  #rollout: RolloutFollower | undefined;
  #problem: string | undefined;
  #identity: Identified | undefined;
  #dialog: Dialog | null = null;

  constructor(
    target: AttachTarget & { terminal: TerminalProcess },
    emit: (events: AgentEvent[]) => void,
    sources: DriverSources,
  ) {
    super();
    const { terminal, sessionId, conversationId, firstPrompt } = target;
    [this.#terminal, this.#emit, this.#sources, this.#startOfId] = [terminal, emit, sources, conversationId ?? ""];
    this.#dialogs = new DialogTracker(sessionId);
    this.#turns = new TurnTracker(terminal.state.createdAt, firstPrompt !== undefined);
    this.#sender = new PromptSender(terminal);
    this.defer(terminal.screenChanged.on(() => this.#timer.set(SCREEN_EVERY_MS)));
    this.ready = this.#look();
  }

  async send(prompt: OutgoingPrompt, saveProgress: SaveProgress): Promise<SendResult> {
    const sentAt = Date.now();
    const result = await this.#sender.send(prompt, saveProgress);
    if (result.sent && !prompt.typed && !/^[/!]/.test(prompt.text)) this.#turns.expectTurn(sentAt);
    await this.#look();
    return result;
  }

  async answer(dialogId: string, choice: Choice): Promise<string | undefined> {
    const menu = new MenuDriver(this.#terminal, async () => {
      const seen = await this.#observe();
      return seen.menu && this.#dialogs.isShowing(dialogId, seen) ? { screen: seen.screen, shown: seen.menu } : "gone";
    });
    await this.#exclusively(async () => {
      await answerByKeys(menu, choice);
      const hasClosed = async (): Promise<boolean> => !this.#dialogs.isShowing(dialogId, await this.#observe());
      // A key may well do nothing in a dialog that is not understood.
      await waitForScreen(this.#terminal, hasClosed, this.#dialog?.kind === "unknown" ? RECHECK_MS : undefined);
      this.#dialogs.close((await this.#terminal.screen()).inputs);
    });
    await this.#look();
    // A denial ends the turn, and has no room for a reason.
    return choice.option?.intent === "deny" ? choice.text : undefined;
  }

  async interrupt(): Promise<void> {
    const terminal = this.#terminal;
    const isOver = async (): Promise<boolean> => !isInTurn(await terminal.screen());
    // Codex reports a turn a moment after it has taken the prompt.
    if (this.#turns.isBusy) await waitForScreen(terminal, async () => !this.#turns.isBusy || !await isOver());
    for (let presses = 0; !await isOver(); presses++) {
      if (presses === MAX_ESCAPES) {
        throw new Refusal("conflict", "Cannot stop Codex: it did not react to the key. Stop it in its terminal");
      }
      await waitForScreen(terminal, async () => {
        const screen = await terminal.screen();
        return !isInTurn(screen) || await terminal.writeIf(screen.revision, KEYS.escape);
      });
      await waitForScreen(terminal, isOver);
    }
    await waitForScreen(terminal, () => this.#look().then(() => !this.#turns.isBusy));
  }

  #look(): Promise<void> {
    return this.#exclusively(async () => {
      const events = await this.#eventsFor(await this.#observe());
      if (!this.disposed && events.length > 0) this.#emit(events);
    }).catch((error: unknown) => {
      // A shim that does not answer says so itself when it recovers.
      if (!(error instanceof Refusal)) this.#sources.onError(error);
    });
  }

  async #observe(): Promise<Observation> {
    const screen = await this.#terminal.screen();
    this.#problem = await this.#followRollout(screen).then(() => undefined, messageOf);
    return { screen, menu: menuOn(screen), pending: this.#rollout?.pending ?? [], steps: this.#rollout?.steps ?? 0 };
  }

  /** Codex makes the file at the first prompt. `/new` and `/resume` move it to another. */
  async #followRollout({ title }: Screen): Promise<void> {
    this.#startOfId = /^[\da-f]{8}-[\da-f-]{20,27}/.exec(title)?.[0] ?? this.#startOfId;
    if (!this.#rollout?.conversationId.startsWith(this.#startOfId)) {
      const path = await findRollout(this.#sources.codexHome, this.#startOfId);
      this.#rollout = path ? new RolloutFollower(path, idOfRollout(path)!) : undefined;
    }
    await this.#rollout?.catchUp();
  }

  async #eventsFor(observation: Observation): Promise<AgentEvent[]> {
    const { screen } = observation;
    const turns = this.#rollout?.takeTurns() ?? [];
    await this.#identify(turns);
    const hasBox = draftOn(screen) !== undefined;
    const turnEvents = this.#turns.update({ turns, hasBox, state: reportOn(screen).state, problem: this.#problem });
    const found = this.#dialogs.update(observation);
    const dialog = this.#dialog = found ?? null;
    const isBusy = this.#turns.isBusy || isInTurn(screen) || !hasBox;
    if (found === undefined || (isBusy && !dialog)) this.#timer.set(RECHECK_MS);
    return [
      ...this.#ifNew(this.#identity),
      ...this.#ifNew(this.#rollout?.status),
      ...turnEvents,
      ...this.#ifNew({ type: "DialogChanged", dialog }),
      ...this.#ifNew({
        type: "ActivityChanged",
        activity: dialog ? "waiting" : isBusy ? "busy" : "idle",
        waitingFor: dialog && (dialog.kind === "permission" ? "permission prompt" : "dialog open"),
      }),
    ];
  }

  /** Until a rollout holds a turn, History has nothing to resume, so the session keeps the id that it was launched with. */
  async #identify(turns: Turn[]): Promise<void> {
    const conversationId = this.#rollout?.conversationId;
    const prompt = turns.find((turn) => turn.prompt !== undefined)?.prompt;
    const known = this.#identity?.conversationId === conversationId ? this.#identity : undefined;
    if (!conversationId || (!known && prompt === undefined)) return;
    const title = await this.#sources.transcripts.nameOf(conversationId) ?? known?.title ??
      oneLine(prompt ?? "", TITLE_CHARS);
    this.#identity = { type: "Identified", conversationId, title: title || undefined, isRecorded: true };
  }

  #ifNew(event: AgentEvent | undefined): AgentEvent[] {
    if (!event || isDeepStrictEqual(event, this.#reported.get(event.type))) return [];
    this.#reported.set(event.type, event);
    return [event];
  }
}
