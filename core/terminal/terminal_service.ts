// All of Arboretum's own sessions: those that it starts, and those that an earlier daemon left running.

import { Emitter } from "../../protocol/emitter.ts";
import { MAX_LIVE_SESSIONS } from "../../protocol/limits.ts";
import type { ProcessState } from "../../protocol/sessions.ts";
import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { Control } from "./control.ts";
import { SessionFiles, type TerminalGroup } from "./files.ts";
import { planLaunch, type SessionSpec, startShim } from "./launch.ts";
import { type SessionRecord, TerminalProcess } from "./terminal_process.ts";

/** Beyond this many, the session that exited longest ago is forgotten. */
export const MAX_EXITED_SESSIONS = 100;
/** The most that a frozen shim can add to the daemon's start. */
const ADOPTION_MS = 300;

/** What a shim keeps for a daemon that has lost its store. */
type Identity = Pick<ProcessState, "id" | "command" | "cwd" | "createdAt">;

export class TerminalService implements AsyncDisposable {
  /** A session has started, or its `state` has changed. */
  readonly changed: Emitter<TerminalProcess> = new Emitter();
  readonly removed: Emitter<string> = new Emitter();
  readonly #context: Context;
  readonly #group: TerminalGroup;
  readonly #records: Table<SessionRecord>;
  readonly #sessions = new Map<string, TerminalProcess>();
  readonly #starting = new Set<string>();
  readonly #inquiries = new DisposableStack();

  private constructor(context: Context, group: TerminalGroup) {
    this.#group = group;
    this.#context = context;
    this.#records = context.store.table(group);
  }

  static async open(context: Context, group: TerminalGroup = "sessions"): Promise<TerminalService> {
    const sessions = new TerminalService(context, group);
    const sockets = await SessionFiles.scan(context.options.dataDir, group);
    const recorded = sessions.#records.values().map((record) => sessions.#add(record).known);
    const strays = sockets.filter((id) => !sessions.find(id)).map((id) => sessions.#adoptStray(id));
    await within(ADOPTION_MS, Promise.all([...recorded, ...strays]));
    return sessions;
  }

  /** Oldest first. */
  list(): TerminalProcess[] {
    return [...this.#sessions.values()].sort((a, b) => a.state.createdAt - b.state.createdAt);
  }

  find(id: string): TerminalProcess | undefined {
    return this.#sessions.get(id);
  }

  get(id: string): TerminalProcess {
    const session = this.find(id);
    if (!session) throw new Refusal("not_found", `There is no session "${id}"`);
    return session;
  }

  /** Throws what `spawn` would, even if the sessions in `leaving` had ended. */
  async assertStartable(spec: SessionSpec, leaving: string[]): Promise<void> {
    await planLaunch(spec, this.#context.options);
    this.#assertRoom(leaving);
  }

  async spawn(spec: SessionSpec): Promise<TerminalProcess> {
    const { options, log } = this.#context;
    const { id = newId(), command, cwd } = spec;
    const launch = await planLaunch(spec, options);
    this.#reserve(id);

    const identity: Identity = { id, command, cwd, createdAt: Date.now() };
    const record = { state: startingState(identity), size: { cols: launch.cols, rows: launch.rows } };
    const files = this.#files(id);
    try {
      await this.#records.set(id, record);
      const pid = await startShim({ ...launch, socket: files.socketName, meta: identity }, options);
      log.record("session.started", { sessionId: id, command, cwd, pid });
      const running: SessionRecord = { ...record, state: { ...record.state, pid, status: "running" } };
      await this.#records.set(id, running).catch(log.failure("session.save", { sessionId: id }));
      const session = this.#add(running);
      this.changed.emit(session);
      return session;
    } catch (error) {
      await Promise.allSettled([this.#records.delete(id), files.removeSocket()]);
      throw error;
    } finally {
      this.#starting.delete(id);
    }
  }

  async forget(id: string): Promise<void> {
    const session = this.get(id);
    if (session.state.status !== "exited") {
      throw new Refusal("conflict", `Cannot forget session "${id}": it is running`);
    }
    this.#sessions.delete(id);
    this.removed.emit(id);
    // The record's removal starts in this turn, so that a store that is closing waits for it.
    await Promise.all([this.#records.delete(id), this.#files(id).removeLastScreen(), session.discard()]);
  }

  /** Leaves every session running. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#inquiries.dispose();
    await Promise.all(this.list().map((session) => session[Symbol.asyncDispose]()));
  }

  #files(id: string): SessionFiles {
    return new SessionFiles(this.#context.options.dataDir, id, this.#group);
  }

  #reserve(id: string): void {
    if (this.find(id) || this.#starting.has(id)) throw new Refusal("conflict", `Session "${id}" exists already`);
    this.#assertRoom();
    this.#starting.add(id);
  }

  #assertRoom(leaving: string[] = []): void {
    const staying = this.list().filter(({ state }) => state.status !== "exited" && !leaving.includes(state.id));
    if (staying.length + this.#starting.size >= MAX_LIVE_SESSIONS) {
      const message = `Cannot start another session: ${MAX_LIVE_SESSIONS} are running. End one first`;
      throw new Refusal("conflict", message, "too_many_sessions");
    }
  }

  #add(record: SessionRecord): TerminalProcess {
    const { id } = record.state;
    const changed = (session: TerminalProcess): void => {
      this.changed.emit(session);
      if (session.state.status === "exited") this.#forgetOldest();
    };
    const parts = { files: this.#files(id), records: this.#records, log: this.#context.log, changed };
    const session = new TerminalProcess(record, parts);
    this.#sessions.set(id, session);
    return session;
  }

  /** Asks a shim that the store does not know who it is. */
  #adoptStray(id: string): Promise<void> {
    const { log } = this.#context;
    const files = this.#files(id);
    return new Promise((resolve) => {
      const inquiry: Control = this.#inquiries.use(
        new Control(files, {
          status: ({ meta, cols, rows }) => {
            inquiry[Symbol.dispose]();
            log.record("session.adopted", { sessionId: id });
            resolve(this.#add({ state: startingState({ ...meta as Identity, id }), size: { cols, rows } }).known);
          },
          gone: () => resolve(files.removeSocket().catch(log.failure("session.clean", { sessionId: id }))),
          screenChanged: () => {},
          responsive: () => {},
        }),
      );
    });
  }

  #forgetOldest(): void {
    const exited = this.list().map(({ state }) => state).filter(({ status }) => status === "exited");
    for (const { id } of exited.sort((a, b) => b.endedAt! - a.endedAt!).slice(MAX_EXITED_SESSIONS)) {
      this.forget(id).catch(this.#context.log.failure("session.forget", { sessionId: id }));
    }
  }
}

function startingState(identity: Identity): ProcessState {
  const ending = { exitCode: null, signal: null, endedAt: null, stopped: false, cutShort: false };
  return { ...identity, pid: null, status: "starting", ...ending, unresponsive: false };
}
