// A worktree's scripts. Each runs under a shim, as a session does, so it outlives the daemon and keeps its output.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Emitter } from "../../protocol/emitter.ts";
import type { Hooks, ScriptOutput } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import type { Table } from "../platform/store/table.ts";
import { within } from "../platform/within.ts";
import type { TerminalProcess } from "../terminal/terminal_process.ts";
import { TerminalService } from "../terminal/terminal_service.ts";
import { readableOutput } from "./output.ts";
import { endProcessTree, MARK_VARIABLE } from "./process_tree.ts";
import { readExitStatus, SCRIPT_ENVIRONMENT, wrapScript } from "./wrapper.ts";

/** How often a running script is checked for new output, its end and its time limit. */
const POLL_MS = 200;
/** The same, for one that has printed nothing for `QUIET_MS`, as a server may for days. */
const QUIET_POLL_MS = 2000;
const QUIET_MS = 10_000;

/** A worktree has at most one run of each script. The last one is kept. */
export interface ScriptKey {
  worktreeId: string;
  name: keyof Hooks;
}

export interface ScriptSpec {
  text: string;
  cwd: string;
  env: Record<string, string>;
  /** May be `Infinity`. */
  timeoutSeconds: number;
  /** As for `nice`. */
  niceness?: number;
  /** When the script ends, so does every process that it started. Otherwise a server that it leaves running stays. */
  endsWhole?: boolean;
}

export interface ScriptResult {
  /** Completes a sentence, such as "was stopped". Null after a success. */
  failure: string | null;
  /** Missing unless it exited by itself. */
  exitCode?: number;
  /** The user or the system ended it before its time limit, so the failure is not its own. */
  wasInterrupted?: boolean;
}

interface ScriptRun extends ScriptKey, Pick<ScriptSpec, "endsWhole"> {
  terminalId: string;
  /** The store reads `Infinity` back as null. */
  timeoutSeconds: number | null;
  /** Missing while it runs. */
  result?: ScriptResult;
}

const NOT_STARTED: ScriptResult = { failure: "did not start", wasInterrupted: true };

export class ScriptRunner implements AsyncDisposable {
  /** A script has started, printed something or ended. */
  readonly changed: Emitter<ScriptKey> = new Emitter();
  readonly #context: Context;
  readonly #terminals: TerminalService;
  readonly #runs: Table<ScriptRun>;
  /** The result of each script that is running, to come. It never comes if the daemon stops first. */
  readonly #running = new Map<string, Promise<ScriptResult>>();
  #closed = false;

  private constructor(context: Context, terminals: TerminalService) {
    this.#context = context;
    this.#terminals = terminals;
    this.#runs = context.store.table("script_runs");
    terminals.removed.on((terminalId) =>
      rm(this.#statusFile({ terminalId }), { force: true }).catch(context.log.failure("script.forget"))
    );
  }

  /** Takes over the scripts that an earlier daemon left running. */
  static async open(context: Context): Promise<ScriptRunner> {
    const runner = new ScriptRunner(context, await TerminalService.open(context, "scripts"));
    for (const run of runner.#runs.values()) if (!run.result) runner.#supervise(run);
    return runner;
  }

  /** Does nothing if that script is running already. Callers must not start the same one twice at once. */
  async start(key: ScriptKey, { text, timeoutSeconds, niceness, endsWhole, ...where }: ScriptSpec): Promise<void> {
    if (this.isRunning(key)) return;
    await this.#discard(key);
    const run: ScriptRun = { ...key, terminalId: newId(), timeoutSeconds, endsWhole };
    await this.#runs.set(idOf(key), run);
    const argv = wrapScript(key.name, text, this.#statusFile(run), niceness);
    const env = { ...SCRIPT_ENVIRONMENT, ...where.env, [MARK_VARIABLE]: run.terminalId };
    await this.#terminals.spawn({ id: run.terminalId, command: "bash", argv, cwd: where.cwd, env });
    this.#supervise(run);
  }

  isRunning(key: ScriptKey): boolean {
    return this.#running.has(idOf(key));
  }

  running(): ScriptKey[] {
    return this.#runs.values().filter((run) => this.isRunning(run));
  }

  hasRun(key: ScriptKey): boolean {
    return this.#runs.get(idOf(key)) !== undefined;
  }

  /** The last run's wrapper, while that or a server that it left lives, and the variable that marks what it started. */
  processOf(key: ScriptKey): { pid: number; variable: string } | undefined {
    const { id, pid, status } = this.#terminalOf(key)?.state ?? {};
    if (pid && status !== "exited") return { pid, variable: `${MARK_VARIABLE}=${id}` };
  }

  /** Waits for the last run to end. */
  async resultOf(key: ScriptKey): Promise<ScriptResult> {
    return await this.#running.get(idOf(key)) ?? this.#runs.get(idOf(key))?.result ?? NOT_STARTED;
  }

  /** Waits for the last run to end. Returns why it failed, or null if it succeeded. */
  async failureOf(key: ScriptKey): Promise<string | null> {
    const { failure } = await this.resultOf(key);
    return failure && `The ${key.name} hook ${failure}`;
  }

  /** Ends a running script with all that it started. A server that a finished one left behind is not touched. */
  async stop(key: ScriptKey): Promise<void> {
    if (this.isRunning(key)) await Promise.all([this.#end(this.#runs.get(idOf(key))!), this.resultOf(key)]);
  }

  async output(key: ScriptKey): Promise<ScriptOutput> {
    const terminal = this.#terminalOf(key);
    const printed = terminal?.snapshot() ?? (key.name === "setup" ? Deno.readTextFile(this.#oldLog(key)) : undefined);
    return readableOutput(await printed?.catch(() => "") ?? "");
  }

  /** Drops the result and the output of a run that has ended. */
  async dismiss(key: ScriptKey): Promise<void> {
    if (this.isRunning(key)) return;
    await this.#discard(key);
    this.changed.emit(key);
  }

  /** For a worktree that is gone. */
  async forget(worktreeId: string): Promise<void> {
    for (const run of this.#runs.values().filter((it) => it.worktreeId === worktreeId)) {
      await this.stop(run);
      await this.#discard(run);
    }
    await rm(this.#oldLog({ worktreeId }), { force: true });
  }

  /** Leaves every script running. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await this.#terminals[Symbol.asyncDispose]();
  }

  #supervise(run: ScriptRun): void {
    const { promise, resolve } = Promise.withResolvers<ScriptResult>();
    this.#running.set(idOf(run), promise);
    this.changed.emit(run);
    this.#untilEnded(run).then(async (result) => {
      if (result) await this.#endLeftovers(run);
      if (!result || this.#closed) return;
      await this.#runs.set(idOf(run), { ...run, result }).catch(this.#context.log.failure("script.save"));
      this.#running.delete(idOf(run));
      resolve(result);
      this.changed.emit(run);
    });
  }

  async #untilEnded(run: ScriptRun): Promise<ScriptRun["result"]> {
    const terminal = this.#terminals.find(run.terminalId);
    if (!terminal) return NOT_STARTED;
    const deadline = terminal.state.createdAt + (run.timeoutSeconds ?? Infinity) * 1000;
    let printedAt = Date.now();
    const pause = (): Promise<void> =>
      this.#pause(terminal, { isQuiet: deadline === Infinity && Date.now() - printedAt > QUIET_MS });
    for (let shownRevision = 0; !this.#closed; await pause()) {
      const { status, stopped, cutShort, exitCode, endedAt } = terminal.state;
      const code = await readExitStatus(this.#statusFile(run));
      if (code !== undefined && (!stopped || (code === 0 && !run.endsWhole))) return exitedWith(code);
      if (status === "exited" && stopped) {
        if (endedAt! <= deadline) return { failure: "was stopped", wasInterrupted: true };
        return { failure: `was stopped after ${run.timeoutSeconds} s, the repository's time limit` };
      }
      if (status === "exited") {
        if (!cutShort && exitCode !== null) return exitedWith(exitCode);
        return { failure: "was cut short, by a restart of the machine or a signal", wasInterrupted: true };
      }

      if (Date.now() > deadline && !stopped) this.#end(run).catch(this.#context.log.failure("script.stop"));
      const revision = await terminal.screen().then(({ revision }) => revision, () => shownRevision);
      if (revision === shownRevision) continue;
      [shownRevision, printedAt] = [revision, Date.now()];
      this.changed.emit(run);
    }
  }

  /** Resolves early if the script is stopped or exits, or if a quiet one prints. */
  async #pause(terminal: TerminalProcess, { isQuiet }: { isQuiet: boolean }): Promise<void> {
    if (terminal.state.status === "exited") return;
    const { promise, resolve } = Promise.withResolvers<void>();
    using listening = new DisposableStack();
    if (isQuiet) listening.defer(terminal.screenChanged.on(resolve));
    listening.defer(this.#terminals.changed.on((changed) => changed === terminal && resolve()));
    await within(isQuiet ? QUIET_POLL_MS : POLL_MS, promise);
  }

  /** Both at once, since a process that has cleared its environment is found only while its parent lives. */
  async #end(run: ScriptRun): Promise<void> {
    await Promise.all([this.#endLeftovers(run), this.#terminals.find(run.terminalId)?.end()]);
  }

  async #endLeftovers({ terminalId, endsWhole }: ScriptRun): Promise<void> {
    const wrapper = this.#terminals.find(terminalId)?.state.pid ?? null;
    if (endsWhole) await endProcessTree(terminalId, wrapper).catch(this.#context.log.failure("script.stop"));
  }

  /** A terminal that a server still prints to stays, and `TerminalService` forgets it some time after that ends. */
  async #discard(key: ScriptKey): Promise<void> {
    const run = this.#runs.get(idOf(key));
    if (!run) return;
    await this.#runs.delete(idOf(key));
    if (this.#terminals.find(run.terminalId)?.state.status === "exited") await this.#terminals.forget(run.terminalId);
  }

  #terminalOf(key: ScriptKey): TerminalProcess | undefined {
    const run = this.#runs.get(idOf(key));
    return run && this.#terminals.find(run.terminalId);
  }

  #statusFile({ terminalId }: Pick<ScriptRun, "terminalId">): string {
    return join(this.#context.options.dataDir, "scripts", `${terminalId}.status`);
  }

  /** Where version 0.1.0 kept the output. */
  #oldLog({ worktreeId }: Pick<ScriptKey, "worktreeId">): string {
    return join(this.#context.options.dataDir, "hooks", `${worktreeId}.log`);
  }
}

function exitedWith(exitCode: number): ScriptResult {
  return { failure: exitCode === 0 ? null : `failed with exit status ${exitCode}`, exitCode };
}

function idOf({ worktreeId, name }: ScriptKey): string {
  return `${worktreeId}:${name}`;
}
