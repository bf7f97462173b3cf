// Keeps one `Agent` for each Claude process: those in Arboretum's terminals, and the others in the registry.

import { Emitter } from "../../../protocol/emitter.ts";
import type { Context } from "../../context.ts";
import type { TerminalProcess } from "../../terminal/terminal_process.ts";
import type { TerminalService } from "../../terminal/terminal_service.ts";
import { Agent } from "./driver.ts";
import { externalId } from "./external.ts";
import type { History } from "../../history/history.ts";
import { Registry, type RegistryEntry } from "./registry.ts";
import { dropRows } from "../../sessions/session_row.ts";

export class Agents implements Disposable {
  /** A session's id, when its state has changed or it has come or gone. */
  readonly changed: Emitter<string> = new Emitter();
  readonly registry: Registry;
  readonly #context: Context;
  readonly #sessions: TerminalService;
  readonly #history: History;
  readonly #resources = new DisposableStack();
  readonly #agents = new Map<string, Agent>();
  /** By session id. */
  #entries = new Map<string, RegistryEntry>();

  constructor(context: Context, sessions: TerminalService, history: History) {
    this.#context = context;
    this.#sessions = sessions;
    this.#history = history;
    this.registry = this.#resources.use(new Registry(context.options.claudeDir));
    for (const event of [this.registry.changed, sessions.changed, sessions.removed]) {
      this.#resources.defer(event.on(() => this.#reconcile()));
    }
    this.#reconcile();
    dropRows(context, (id) => !this.#agents.has(id));
  }

  find(id: string): Agent | undefined {
    return this.#agents.get(id);
  }

  list(): Agent[] {
    return [...this.#agents.values()];
  }

  /** As last read or, if `fresh`, as it is now. */
  entryOf(id: string, fresh = false): RegistryEntry | undefined {
    if (fresh) this.registry.refresh(this.#entries.get(id)?.pid);
    return this.#entries.get(id);
  }

  /** Those that are in no terminal of ours. */
  external(): { agent: Agent; entry: RegistryEntry }[] {
    return this.list().flatMap((agent) => {
      const entry = this.#entries.get(agent.id);
      return entry && !this.#sessions.find(agent.id) ? [{ agent, entry }] : [];
    });
  }

  /** The running processes that hold a conversation. Claude lets there be more than one. */
  holding(claudeSessionId: string): Agent[] {
    return this.list().filter(({ state }) => state.claudeSessionId === claudeSessionId && state.activity !== null);
  }

  [Symbol.dispose](): void {
    this.#resources.dispose();
    for (const agent of this.list()) agent.dispose();
  }

  #reconcile(): void {
    const terminals = this.#sessions.list().filter(({ state }) => state.command === "claude");
    this.#entries = assign(this.registry.list(), terminals);
    const ids = new Set([...terminals.map(({ state }) => state.id), ...this.#entries.keys()]);

    for (const agent of this.list()) {
      if (ids.has(agent.id)) agent.notice();
      else this.#remove(agent);
    }
    for (const id of ids) if (!this.#agents.has(id)) this.#add(id);
  }

  #add(id: string): void {
    const entry = (fresh?: boolean): RegistryEntry | undefined => this.entryOf(id, fresh);
    const terminal = this.#sessions.find(id);
    const agent = new Agent(id, { context: this.#context, history: this.#history, terminal, entry });
    agent.changed.on(() => this.changed.emit(id));
    this.#agents.set(id, agent);
    this.changed.emit(id);
  }

  #remove(agent: Agent): void {
    agent.dispose();
    this.#agents.delete(agent.id);
    dropRows(this.#context, (id) => id === agent.id);
    this.changed.emit(agent.id);
  }
}

/** `claude` may be a wrapper script, so a terminal's entry is the oldest of its program and that program's children. */
function assign(entries: RegistryEntry[], terminals: TerminalProcess[]): Map<string, RegistryEntry> {
  const assigned = new Map<string, RegistryEntry>();
  const live = terminals.map(({ state }) => state).filter(({ status }) => status !== "exited");
  for (const entry of entries) {
    const owner = live.find(({ id, pid }) =>
      !assigned.has(id) && [entry.pid, entry.parent, entry.group].includes(pid ?? NaN)
    );
    assigned.set(owner?.id ?? externalId(entry), entry);
  }
  return assigned;
}
