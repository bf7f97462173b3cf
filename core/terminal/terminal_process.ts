// One session as the daemon holds it: a stand-in for its shim, and afterwards the record of how it ended.

import { constants } from "node:os";
import { Emitter } from "../../protocol/emitter.ts";
import type { ProcessState } from "../../protocol/sessions.ts";
import type { Size } from "../../protocol/terminal.ts";
import type { Log } from "../platform/log.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Exit, Screen, Status } from "./shim/protocol.ts";
import type { Table } from "../platform/store/table.ts";
import { ANSWER_MS, Control } from "./control.ts";
import type { SessionFiles } from "./files.ts";
import { inputFull, View, type ViewEvents, type ViewRequest } from "./view.ts";

export interface SessionRecord {
  state: ProcessState;
  size: Size;
}

export interface SessionParts {
  files: SessionFiles;
  records: Table<SessionRecord>;
  log: Log;
  /** `state` has changed. */
  changed(session: TerminalProcess): void;
}

export class TerminalProcess implements AsyncDisposable {
  state: ProcessState;
  interactiveViewers = 0;
  /** The screen that the program left, if it exited while this daemon ran or just before. */
  finalScreen: Screen | undefined;
  readonly viewersChanged: Emitter = new Emitter();
  /** Fires once after each `screen()`, when that screen is out of date, so it costs nothing while nobody reads. */
  readonly screenChanged: Emitter = new Emitter();
  /** Resolves once the shim has spoken or proved to be gone, and `state` says so. */
  readonly known: Promise<void>;
  readonly #parts: SessionParts;
  readonly #control: Control;
  readonly #exited = Promise.withResolvers<void>();
  #size: Size;
  #finishing: Promise<void> | undefined;

  constructor({ state, size }: SessionRecord, parts: SessionParts) {
    this.state = state;
    this.#size = size;
    this.#parts = parts;
    if (state.status === "exited") this.#exited.resolve();
    const known = Promise.withResolvers<void>();
    this.known = known.promise;
    // An exited session may have a shim too, if the last daemon died between saving the exit and releasing it.
    this.#control = new Control(parts.files, {
      status: (status) => known.resolve(this.#onStatus(status)),
      gone: () => known.resolve(this.#finish(() => this.#cutShort())),
      screenChanged: () => this.screenChanged.emit(),
      responsive: (responsive) => {
        parts.log.record(responsive ? "session.responsive" : "session.unresponsive", { sessionId: state.id });
        this.#update({ unresponsive: !responsive });
        // Whoever was refused a screen meanwhile is owed no other notice.
        if (responsive) this.screenChanged.emit();
      },
    });
  }

  async screen(): Promise<Screen> {
    try {
      if (!this.#finishing) return await this.#control.request({ type: "screen" });
    } catch (error) {
      if (!this.#finishing) throw error;
    }
    await this.#finishing;
    return (await this.#parts.files.lastScreen())?.screen ?? blankScreen(this.#size);
  }

  /** The screen and the lines above it, with their colours. A shim of version 1 cannot give them. */
  async snapshot(): Promise<string> {
    try {
      if (!this.#finishing) return await this.#control.request({ type: "snapshot" });
    } catch (error) {
      if (!this.#finishing) throw error;
    }
    await this.#finishing;
    return (await this.#parts.files.lastScreen())?.snapshot ?? "";
  }

  async write(text: string): Promise<void> {
    if (!await this.#write(text)) throw inputFull();
  }

  /** Writes only if neither the screen nor the input has changed since `revision`. */
  writeIf(revision: number, text: string): Promise<boolean> {
    return this.#write(text, revision);
  }

  /** Returns at once, without waiting for the shim, so that a frozen one holds up nothing else. */
  view(request: ViewRequest, events: ViewEvents): View {
    const interactive = request.mode === "interactive";
    const takesOwnSize = interactive && this.interactiveViewers === 0 && this.state.status !== "exited";
    if (takesOwnSize) this.#size = { cols: request.cols, rows: request.rows };
    const count = (change: number): void => {
      if (!interactive) return;
      this.interactiveViewers += change;
      this.viewersChanged.emit();
    };
    count(+1);
    this.#control.probe();
    return new View(this.#parts.files, request, this.#size, events, () => count(-1));
  }

  /** Signals the program, and kills it if it stays. Resolves once it has exited. */
  async end(): Promise<void> {
    try {
      if (!this.#finishing && this.state.status !== "exited") {
        // Noted first, since the exit can overtake the reply.
        this.#update({ stopped: true });
        await Promise.all([this.#save(), this.#control.request({ type: "end" })]);
      }
    } catch (error) {
      if (!this.#finishing) {
        this.#update({ stopped: false });
        await this.#save();
        throw error;
      }
    }
    await this.#exited.promise;
  }

  /** Throws unless the program can still be typed into. */
  assertLive(): void {
    if (this.#finishing || this.state.status === "exited") {
      throw new Refusal("conflict", `Cannot type into session "${this.state.id}": it has exited`, "exited");
    }
  }

  /** Gives up an exited session, and with it a shim that stayed because its exit could not be saved. */
  async discard(): Promise<void> {
    await this.#finishing;
    await this.#control.release();
  }

  /** Lets go of the shim, which runs on. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.#finishing;
    this.#control[Symbol.dispose]();
  }

  async #write(text: string, revision?: number): Promise<boolean> {
    this.assertLive();
    const written = await this.#control.request({ type: "write", text, revision, deadline: Date.now() + ANSWER_MS });
    if (!written) this.assertLive();
    return written;
  }

  async #onStatus({ pid, cols, rows, exit }: Status): Promise<void> {
    this.#size = { cols, rows };
    if (exit) await this.#finish(() => this.#collect(pid, exit));
    else if (this.state.status !== "running") {
      this.#update({ pid, status: "running", cutShort: false, endedAt: null });
      await this.#save();
    }
  }

  #finish(work: () => Promise<void>): Promise<void> {
    return this.#finishing ??= work().finally(this.#exited.resolve);
  }

  async #collect(pid: number, exit: Exit): Promise<void> {
    const { files, log, records } = this.#parts;
    const signal = Object.entries(constants.signals).find(([, number]) => number === exit.signal)?.[0] ?? null;
    const ending = { pid, status: "exited", exitCode: exit.code, signal, endedAt: exit.at } as const;
    const sessionId = this.state.id;
    this.finalScreen = exit.screen;
    try {
      await files.saveLastScreen(exit);
      await records.set(sessionId, { state: { ...this.state, ...ending }, size: this.#size });
      await this.#control.release();
    } catch (error) {
      // The shim keeps what could not be saved, for the next daemon to collect.
      log.failure("session.collect", { sessionId })(error);
    }
    log.record("session.exited", { sessionId, exitCode: exit.code, signal });
    this.#update(ending);
  }

  async #cutShort(): Promise<void> {
    const { files, log } = this.#parts;
    const sessionId = this.state.id;
    await files.removeSocket().catch(log.failure("session.clean", { sessionId }));
    if (this.state.status === "exited") return;
    log.record("session.cut_short", { sessionId });
    this.#update({ status: "exited", cutShort: true, unresponsive: false, endedAt: Date.now() });
    await this.#save();
  }

  #update(change: Partial<ProcessState>): void {
    this.state = { ...this.state, ...change };
    this.#parts.changed(this);
  }

  /** The shim knows better than the record, so a full disk is no reason to stop. */
  #save(): Promise<void> {
    const { records, log } = this.#parts;
    const state = { ...this.state, unresponsive: false };
    return records.set(state.id, { state, size: this.#size }).catch(
      log.failure("session.save", { sessionId: state.id }),
    );
  }
}

function blankScreen(size: Size): Screen {
  const lines = Array<string>(size.rows).fill("");
  const cursor = { row: 0, col: 0 };
  return { ...size, revision: 0, inputs: 0, lines, undimmed: lines, cursor, title: "", report: null };
}
