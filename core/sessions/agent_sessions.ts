// Keeps one `AgentSession` for each of the agents' sessions, in Arboretum's terminals or not, with a driver while it runs.

import { Emitter } from "../../protocol/emitter.ts";
import type { AgentAdapter, TurnEnded, TurnStarted } from "../agents/adapter.ts";
import type { Context } from "../context.ts";
import { within } from "../platform/within.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";
import type { TerminalService } from "../terminal/terminal_service.ts";
import type { UsageService } from "../usage/usage_service.ts";
import { AgentSession } from "./agent_session.ts";
import { ExternalSessions } from "./external_sessions.ts";
import { dropSessionRows } from "./session_rows.ts";
import { TurnHolds } from "./turn_holds.ts";

/** The most that a first look at every session can add to the daemon's start. */
const FIRST_LOOK_MS = 500;

export interface TurnEvent {
  session: AgentSession;
  event: TurnStarted | TurnEnded;
}

export class AgentSessions extends DisposableStack {
  /** A session's id, when its state may have changed, or it has come. */
  readonly changed: Emitter<string> = new Emitter();
  /** Fires while its rows are still there. */
  readonly removed: Emitter<AgentSession> = new Emitter();
  readonly turns: Emitter<TurnEvent> = new Emitter();
  readonly billed: Emitter<{ sessionId: string; usd: number }> = new Emitter();
  readonly holds: TurnHolds = new TurnHolds();
  /** Absent if no agent's processes can be discovered. */
  readonly external: ExternalSessions | undefined;
  readonly #context: Context;
  readonly #adapters: AgentAdapter[];
  /** Only one agent's processes are looked for in other terminals. */
  readonly #discoverable: AgentAdapter | undefined;
  readonly #terminals: TerminalService;
  readonly #usage: UsageService;
  readonly #sessions = new Map<string, AgentSession>();

  constructor(context: Context, adapters: AgentAdapter[], terminals: TerminalService, usage: UsageService) {
    super();
    this.#context = context;
    this.#adapters = adapters;
    this.#terminals = terminals;
    this.#usage = usage;
    this.defer(() => this.#sessions.forEach((session) => session[Symbol.dispose]()));
    const adapter = this.#discoverable = adapters.find(({ discovery }) => discovery);
    this.external = adapter?.discovery && this.use(new ExternalSessions(context, adapter.id, adapter.discovery));
  }

  async open(): Promise<void> {
    // Ours come first, since a process that belongs to no terminal of ours counts as external.
    for (const terminal of this.#terminals.list()) this.#followTerminal(terminal);
    this.defer(this.#terminals.changed.on((terminal) => this.#followTerminal(terminal)));
    this.defer(this.#terminals.removed.on((id) => this.#remove(id)));
    if (this.external) this.defer(this.external.changed.on(() => this.#followExternal()));
    await this.external?.open();
    this.#followExternal();
    dropSessionRows(this.#context, (id) => !this.#sessions.has(id));
    await within(FIRST_LOOK_MS, Promise.all(this.list().map(({ ready }) => ready)));
  }

  find(id: string): AgentSession | undefined {
    return this.#sessions.get(id);
  }

  list(): AgentSession[] {
    return [...this.#sessions.values()];
  }

  /** Running or not. An agent may let more than one process hold a conversation. */
  holding(conversationId: string): AgentSession[] {
    return this.list().filter(({ rows }) => rows.identity.get()?.claudeSessionId === conversationId);
  }

  #followTerminal(terminal: TerminalProcess): void {
    const { id, command, status, stopped, exitCode } = terminal.state;
    const adapter = this.#adapters.find((it) => it.id === command);
    if (!adapter) return;
    const session = this.#sessions.get(id) ?? this.#add(id, adapter);
    this.#setRunning(session, adapter, status !== "exited", terminal);
    if (terminal.finalScreen && exitCode && !stopped && !session.rows.exit.get()) {
      session.rows.exit.keep(adapter.explainExit(terminal.finalScreen));
    }
    this.changed.emit(id);
  }

  #followExternal(): void {
    const adapter = this.#discoverable;
    if (!adapter) return;
    for (const { id } of this.list()) if (!this.#terminals.find(id) && !this.external?.find(id)) this.#remove(id);
    for (const { process: { id }, cutShortAt } of this.external?.list() ?? []) {
      const session = this.#sessions.get(id) ?? this.#add(id, adapter);
      this.#setRunning(session, adapter, !cutShortAt);
      // One of ours can outlive its terminal by a moment, and is then found here too.
      const isDuplicate = cutShortAt &&
        this.holding(session.state.claudeSessionId ?? "").some((other) => this.#wasLostInTerminal(other.id));
      if (isDuplicate) return this.external?.forget(id);
      this.changed.emit(id);
    }
  }

  #wasLostInTerminal(id: string): boolean {
    const state = this.#terminals.find(id)?.state;
    return state?.status === "exited" && !state.stopped && state.exitCode !== 0;
  }

  #setRunning(session: AgentSession, adapter: AgentAdapter, isRunning: boolean, terminal?: TerminalProcess): void {
    if (isRunning === session.isRunning) return;
    if (!isRunning) return session.detach();
    const { identity, launch, outcome } = session.rows;
    const conversationId = identity.get()?.claudeSessionId ?? null;
    const firstPrompt = outcome.get() ? undefined : launch.get()?.prompt;
    session.attach((emit) => adapter.attach({ sessionId: session.id, terminal, conversationId, firstPrompt }, emit));
  }

  #add(id: string, adapter: AgentAdapter): AgentSession {
    const session = new AgentSession(this.#context, id, {
      agent: adapter.id,
      holds: this.holds,
      usage: this.#usage,
    });
    this.#sessions.set(id, session);
    session.changed.on(() => this.changed.emit(id));
    session.billed.on((usd) => this.billed.emit({ sessionId: id, usd }));
    session.turns.on((event) => {
      this.external?.noteTurn(id, event.type === "TurnStarted");
      // What follows a turn, such as a check, is for work, and a reviewer does none.
      if (!session.rows.readOnly.get()) this.turns.emit({ session, event });
    });
    return session;
  }

  #remove(id: string): void {
    const session = this.#sessions.get(id);
    if (!session) return;
    this.#sessions.delete(id);
    session.detach();
    session[Symbol.dispose]();
    this.removed.emit(session);
    dropSessionRows(this.#context, (other) => other === id);
  }
}
