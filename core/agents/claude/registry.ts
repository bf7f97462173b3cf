// The live entries of `~/.claude/sessions`, where every Claude Code process says what it is doing. Only ever read.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { Emitter } from "../../../protocol/emitter.ts";
import { inspectProcesses, type ProcessInfo } from "./liveness.ts";

/** A killed process leaves its file as it was, so only looking finds that it is gone. */
const SWEEP_MS = 1000;

interface RegistryFile {
  pid: number;
  procStart: string;
  sessionId: string;
  cwd: string;
  startedAt: number;
  version?: string;
  /** `cli` for the interactive program. */
  entrypoint?: string;
  /** `busy`, `waiting`, `idle` or `shell`. Absent in the picker of `--resume`. */
  status?: string;
  statusUpdatedAt?: number;
  waitingFor?: string;
  name?: string;
  nameSource?: string;
  spare?: boolean;
}

export interface RegistryEntry extends RegistryFile, ProcessInfo {
  /** The folder whose registry holds it. */
  configDir: string;
}

const text = v.fallback(v.optional(v.string()), undefined);
const time = v.fallback(v.optional(v.number()), undefined);
const Fields = v.object({
  pid: v.number(),
  procStart: v.string(),
  sessionId: v.string(),
  cwd: v.string(),
  startedAt: v.fallback(v.number(), 0),
  version: text,
  entrypoint: text,
  status: text,
  statusUpdatedAt: time,
  updatedAt: time,
  waitingFor: text,
  name: text,
  nameSource: text,
  spare: v.fallback(v.optional(v.boolean()), undefined),
});
/** Older releases say only when the file last changed, and wait for such as "approve Bash". */
const RegistryFile: v.GenericSchema<unknown, RegistryFile> = v.pipe(
  Fields,
  v.transform(({ updatedAt, statusUpdatedAt = updatedAt, waitingFor, ...file }) => ({
    ...file,
    statusUpdatedAt,
    waitingFor: waitingFor?.replace(/^approve .*/, "permission prompt"),
  })),
);

/** Reads are synchronous: the files are tiny, and a caller about to press a key needs the present, not the recent past. */
export class Registry implements Disposable {
  readonly changed: Emitter = new Emitter();
  readonly #configDir: string;
  readonly #directory: string;
  readonly #entries = new Map<number, RegistryEntry>();
  readonly #timer = setInterval(() => this.#sweep(), SWEEP_MS);
  #watcher: Deno.FsWatcher | undefined;

  constructor(configDir: string) {
    this.#configDir = configDir;
    this.#directory = join(configDir, "sessions");
    this.refresh();
  }

  /** Oldest first. */
  list(): RegistryEntry[] {
    return [...this.#entries.values()].sort((a, b) => a.startedAt - b.startedAt);
  }

  /** Reads one process's file again, or all of them. */
  refresh(pid?: number): void {
    if (pid !== undefined) return this.#read([pid]);
    this.#watcher ??= this.#watch();
    const names = attempt(() => readdirSync(this.#directory)) ?? [];
    this.#read([...new Set([...this.#entries.keys(), ...pidsOf(names)])]);
  }

  /** Whether the file of a process that has gone is still there. Only SIGKILL and a loss of power leave it. */
  hasLeftover(pid: number, startedAt: number): boolean {
    const json = attempt(() => readFileSync(join(this.#directory, `${pid}.json`), "utf8")) ?? "";
    return attempt(() => v.parse(RegistryFile, JSON.parse(json)))?.startedAt === startedAt;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#unwatch();
  }

  #sweep(): void {
    if (!this.#watcher) return this.refresh();
    const pids = [...this.#entries.keys()];
    const running = inspectProcesses(pids);
    this.#read(pids.filter((pid) => running.get(pid)?.start !== this.#entries.get(pid)?.start));
  }

  #read(pids: number[]): void {
    const running = inspectProcesses(pids);
    let changed = false;
    for (const pid of pids) {
      const entry = this.#load(pid, running.get(pid));
      changed ||= !isDeepStrictEqual(entry, this.#entries.get(pid));
      if (entry) this.#entries.set(pid, entry);
      else this.#entries.delete(pid);
    }
    if (changed) this.changed.emit();
  }

  #load(pid: number, process: ProcessInfo | undefined): RegistryEntry | undefined {
    const json = process && attempt(() => readFileSync(join(this.#directory, `${pid}.json`), "utf8"));
    if (!process || json === undefined) return undefined;
    // The file is rewritten in place. Half of one changes nothing, and the rest of the write brings another event.
    const file = attempt(() => v.parse(RegistryFile, JSON.parse(json))) ?? this.#entries.get(pid);
    const isSession = file?.pid === pid && file.procStart === process.start && !file.spare;
    return isSession ? { ...file, ...process, configDir: this.#configDir } : undefined;
  }

  /** Undefined until Claude has made the directory. */
  #watch(): Deno.FsWatcher | undefined {
    const watcher = attempt(() => Deno.watchFs(this.#directory, { recursive: false }));
    if (watcher) this.#follow(watcher).catch(() => this.#unwatch());
    return watcher;
  }

  async #follow(watcher: Deno.FsWatcher): Promise<void> {
    for await (const { kind, paths, flag } of watcher) {
      if (kind === "access") continue;
      // The directory itself was removed, or events were lost. The next sweep starts afresh.
      if (flag === "rescan" || paths.some((path) => basename(path) === "sessions")) return this.#unwatch();
      this.#read(pidsOf(paths.map((path) => basename(path))));
    }
  }

  #unwatch(): void {
    attempt(() => this.#watcher?.close());
    this.#watcher = undefined;
  }
}

function pidsOf(names: string[]): number[] {
  return names.filter((name) => /^\d{1,9}\.json$/.test(name)).map((name) => parseInt(name));
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
