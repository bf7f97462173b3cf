// One session of the session layer, with an agent whose every event the test gives, and a clock that the test moves.

import { install } from "@sinonjs/fake-timers";
import type {
  AgentDriver,
  AgentEvent,
  Choice,
  Continuer,
  OutgoingPrompt,
  SaveProgress,
  SendResult,
} from "../../core/agents/adapter.ts";
import type { Context } from "../../core/context.ts";
import { Table } from "../../core/platform/store/table.ts";
import { AgentSession } from "../../core/sessions/agent_session.ts";
import { storedPrompt } from "../../core/sessions/prompt_queue.ts";
import { TurnHolds } from "../../core/sessions/turn_holds.ts";
import { UsageService } from "../../core/usage/usage_service.ts";
import type { Dialog } from "../../protocol/dialogs.ts";
import type { Outcome } from "../../protocol/sessions.ts";

export class FakeAgent implements AgentDriver {
  readonly clock = install({ now: 1_000_000, toFake: ["setTimeout", "clearTimeout", "Date"] });
  readonly holds = new TurnHolds();
  readonly ready = Promise.resolve();
  /** The texts that reached it. */
  readonly received: string[] = [];
  readonly answers: Choice[] = [];
  readonly turnEvents: string[] = [];
  interrupts = 0;
  /** While set, no prompt can be sent. */
  obstacle: string | undefined;
  /** Runs between the saving of a prompt's progress and its arrival. */
  beforeArrival = (): unknown => {};
  isDiskFull = false;
  continuer: Continuer = "arboretum";
  session!: AgentSession;
  usage!: UsageService;
  context!: Context;
  readonly #tables = new Map<string, Map<string, unknown>>();
  #emit!: (events: AgentEvent[]) => void;

  constructor() {
    this.restartDaemon();
  }

  get queue(): string[] {
    return this.session.state.queue.map(({ text, pausedBy }) => pausedBy ? `${text} (${pausedBy})` : text);
  }

  /** A real store's writes take real time, which a fake clock cannot wait for. */
  restartDaemon(): void {
    this.session?.queue[Symbol.dispose]();
    this.usage?.[Symbol.dispose]();
    const save = () => this.isDiskFull ? Promise.reject(new Error("The disk is full")) : Promise.resolve();
    const table = (name: string) => new Table(this.#tables.getOrInsert(name, new Map()), save);
    const context = { store: { table }, log: { record() {}, failure: () => () => {} } } as unknown as Context;
    [this.context, this.usage] = [context, new UsageService(context)];
    this.session = new AgentSession(context, "session", { agent: "claude", holds: this.holds, usage: this.usage });
    this.session.turns.on(({ type }) => this.turnEvents.push(type));
    this.session.attach((emit) => (this.#emit = emit, this));
  }

  async say(...events: AgentEvent[]): Promise<void> {
    this.#emit(events);
    await this.clock.tickAsync(0);
  }

  startTurn(): Promise<void> {
    return this.say({ type: "TurnStarted", at: Date.now() }, {
      type: "ActivityChanged",
      activity: "busy",
      waitingFor: null,
    });
  }

  /** Ends the turn, and lets enough time pass for a prompt to follow. */
  async endTurn(kind: Outcome["kind"] | null = "finished", more = {}): Promise<void> {
    await this.clock.tickAsync(10);
    const outcome = kind && { kind, message: `It ${kind}`, at: Date.now() };
    await this.say({ type: "TurnEnded", outcome, ...more }, {
      type: "ActivityChanged",
      activity: "idle",
      waitingFor: null,
    });
    await this.wait();
  }

  ask(dialog: Dialog | null): Promise<void> {
    return this.say({ type: "DialogChanged", dialog });
  }

  async wait(ms = 10_000): Promise<void> {
    await this.clock.tickAsync(ms);
  }

  async prompt(text: string, id?: string): Promise<{ queued: boolean }> {
    const result = this.session.prompt(storedPrompt(text, [], id));
    await this.wait();
    return await result;
  }

  async send(prompt: OutgoingPrompt, saveProgress: SaveProgress): Promise<SendResult> {
    if (prompt.typed) return { sent: true };
    if (this.obstacle) return { sent: false, obstacle: this.obstacle };
    await saveProgress({ typed: true });
    await this.beforeArrival();
    this.received.push(prompt.text);
    this.#emit([{ type: "TurnStarted", at: Date.now() }, {
      type: "ActivityChanged",
      activity: "busy",
      waitingFor: null,
    }]);
    return { sent: true };
  }

  answer(_dialogId: string, choice: Choice): Promise<undefined> {
    this.answers.push(choice);
    return Promise.resolve(undefined);
  }

  interrupt(): Promise<void> {
    this.interrupts++;
    return Promise.resolve();
  }

  whoContinues(): Promise<Continuer> {
    return Promise.resolve(this.continuer);
  }

  cancelContinuation(): Promise<void> {
    if (this.continuer === "agent") this.continuer = "nobody";
    return Promise.resolve();
  }

  [Symbol.dispose](): void {
    this.clock.uninstall();
  }
}
