// The agents that the user started by hand: those that run, and those that a kill or a reboot cut short.

import { uptime } from "node:os";
import { Emitter } from "../../protocol/emitter.ts";
import type { ProcessState } from "../../protocol/sessions.ts";
import type { AgentAdapter, Discovery, ExternalProcess } from "../agents/adapter.ts";
import type { Context } from "../context.ts";
import type { Table } from "../platform/store/table.ts";
import { sessionRows } from "./session_rows.ts";

/** A shutdown ends agents a moment before the daemon, so the record of one that has exited is kept for this long. */
const SHUTDOWN_MS = 15_000;

export interface ExternalRecord {
  agent: AgentAdapter["id"];
  process: ExternalProcess;
  isInTurn?: boolean;
  /** It exited between turns, which is no loss unless a reboot followed. */
  exited?: { conversationId: string | null };
  cutShortAt?: number;
}

export class ExternalSessions extends DisposableStack {
  /** One has come, gone, or been cut short. */
  readonly changed: Emitter = new Emitter();
  readonly #context: Context;
  readonly #agent: AgentAdapter["id"];
  readonly #discovery: Discovery;
  readonly #table: Table<ExternalRecord>;
  /** Those that are listed. */
  readonly #records = new Map<string, ExternalRecord>();
  /** Those whose end is being brought about or looked into. */
  readonly #ending = new Set<string>();
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();

  constructor(context: Context, agent: AgentAdapter["id"], discovery: Discovery) {
    super();
    this.#context = context;
    this.#agent = agent;
    this.#discovery = discovery;
    this.#table = context.store.table("session.external");
    this.defer(() => this.#timers.forEach(clearTimeout));
  }

  /** Finds out what became of those that the last daemon knew, and follows all from here on. */
  async open(): Promise<void> {
    const running = new Set(this.#discovery.list().map(({ id }) => id));
    await Promise.all(
      this.#table.entries().map(async ([id, record]) => {
        if (record.cutShortAt || running.has(id)) this.#records.set(id, record);
        else await this.#settle(record, { wasWatched: false });
      }),
    );
    this.defer(this.#discovery.changed.on(() => this.#reconcile()));
    this.#reconcile();
  }

  list(): ExternalRecord[] {
    return [...this.#records.values()];
  }

  find(id: string): ExternalRecord | undefined {
    return this.#records.get(id);
  }

  noteTurn(id: string, isInTurn: boolean): void {
    const record = this.#records.get(id);
    if (record && !record.cutShortAt) this.#keep({ ...record, isInTurn });
  }

  /** Resolves once it has exited. */
  async end(id: string): Promise<void> {
    const record = this.#records.get(id);
    if (!record || record.cutShortAt) return;
    this.#ending.add(id);
    await this.#discovery.end(record.process).finally(() => this.#ending.delete(id));
    this.#context.log.record("external.ended", { sessionId: id, pid: record.process.pid });
    this.forget(id);
  }

  forget(id: string): void {
    if (this.#table.get(id)) this.#table.delete(id).catch(this.#logFailure);
    if (this.#records.delete(id)) this.changed.emit();
  }

  get #logFailure(): (error: unknown) => void {
    return this.#context.log.failure("external.save");
  }

  #reconcile(): void {
    const running = new Map(this.#discovery.list().map((process) => [process.id, process]));
    const added = running.values().filter(({ id }) => !this.#records.has(id)).toArray();
    for (const process of added) this.#keep({ agent: this.#agent, process });
    for (const record of this.list()) {
      const { id } = record.process;
      if (running.has(id) || record.cutShortAt || this.#ending.has(id)) continue;
      if (record.isInTurn) this.#settle(record, { wasWatched: true }).catch(this.#logFailure);
      else this.#forgetSoon(record);
    }
    if (added.length > 0) this.changed.emit();
  }

  /** Decides whether a process that is gone was cut short. */
  async #settle(record: ExternalRecord, { wasWatched }: { wasWatched: boolean }): Promise<void> {
    const { process, isInTurn, exited } = record;
    const conversationId = exited?.conversationId ?? this.#conversationOf(process.id);
    if (!conversationId || !process.isInteractive) return this.forget(process.id);
    this.#ending.add(process.id);
    const { isResumable, wasKilled, endsMidTurn } = await this.#discovery.inspectRemains(process, conversationId);
    this.#ending.delete(process.id);
    if (this.disposed) return;

    const hasRebooted = !wasWatched && process.startedAt < Date.now() - uptime() * 1000;
    const wasLost = hasRebooted || (!exited && (wasKilled || (isInTurn && endsMidTurn)));
    if (!isResumable || !wasLost) return this.forget(process.id);
    const { identity } = sessionRows(this.#context, process.id);
    if (!identity.get()) identity.keep({ claudeSessionId: conversationId, title: null });
    this.#keep({ agent: record.agent, process, cutShortAt: Date.now() });
    this.changed.emit();
  }

  #forgetSoon(record: ExternalRecord): void {
    const { id } = record.process;
    this.#keep({ ...record, exited: { conversationId: this.#conversationOf(id) } });
    this.#records.delete(id);
    this.changed.emit();
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      if (!this.#records.has(id)) this.forget(id);
    }, SHUTDOWN_MS);
    this.#timers.add(timer);
  }

  #conversationOf(id: string): string | null {
    return sessionRows(this.#context, id).identity.get()?.claudeSessionId ?? null;
  }

  #keep(record: ExternalRecord): void {
    this.#records.set(record.process.id, record);
    if (record.process.isInteractive) this.#table.set(record.process.id, record).catch(this.#logFailure);
  }
}

export function processStateOf({ agent, process, cutShortAt }: ExternalRecord): ProcessState {
  const { id, cwd, pid, startedAt: createdAt } = process;
  const ending = {
    status: cutShortAt ? "exited" : "running",
    endedAt: cutShortAt ?? null,
    cutShort: !!cutShortAt,
  } as const;
  return {
    id,
    command: agent,
    cwd,
    pid,
    createdAt,
    exitCode: null,
    signal: null,
    stopped: false,
    unresponsive: false,
    ...ending,
  };
}
