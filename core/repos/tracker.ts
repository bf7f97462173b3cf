// Keeps one repository's state current. While nothing changes on disk, it runs no git.

import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { Emitter } from "../../protocol/emitter.ts";
import type { Hooks, Repo, RepoConfig } from "../../protocol/worktrees.ts";
import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import { guessDefaultBranch } from "../git/repository.ts";
import type { Git } from "../git/run.ts";
import type { Log } from "../platform/log.ts";
import { isReachable, isResponding, notResponding } from "../platform/paths.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Store } from "../platform/store/store.ts";
import type { Table } from "../platform/store/table.ts";
import { hookIn, readConfigFile } from "./config.ts";
import { DEFAULT_SETTINGS, type RepoRecord, type WorktreeRecord } from "./records.ts";
import { settleRenames } from "./renames.ts";
import { RepoState } from "./repo_state.ts";
import { RepoWatcher } from "./watch/repo_watcher.ts";

/** How often collected file events are looked at. It is also what merges a burst of them into one refresh. */
const TICK_MS = 500;
/** After a refresh, the next unasked one waits this many times as long, so a storm of writes costs a fraction of a core. */
const REST_FACTOR = 3;
const MAX_REST_MS = 3000;
/** A refresh starts again when a HEAD moves under it, up to this many times in all. */
const READ_ATTEMPTS = 3;
/** Everything is read again this often, for what no watch sees: a submodule's files, or a network file system. */
const REREAD_MS = 300_000;
/** The same, while something cannot be read or watched. */
const POLL_MS = 15_000;
/** How often to look whether the repository is still there, or there again. */
const PRESENCE_MS = 2000;
/** A stuck git delays closing by no more than this. */
const CLOSING_MS = 2000;

export class Tracker implements AsyncDisposable {
  readonly updated: Emitter = new Emitter();
  readonly state: RepoState;
  /** Runs in the main checkout. */
  readonly git: Git;
  /** For whatever moves this repository's branches, or adds or removes its worktrees. */
  readonly writes: LimitFunction = pLimit(1);
  /** Resolves when its worktrees are first known, before their state is. */
  readonly listed: Promise<void>;
  #problem: string | null = null;
  #record: RepoRecord;
  #configFile: RepoConfig["file"] = null;
  readonly #repos: Table<RepoRecord>;
  readonly #records: Table<WorktreeRecord>;
  /** Worktrees that git may not list just now, because they are being made or moved. */
  readonly #inTransit = new Set<string>();
  readonly #log: Log;
  readonly #store: Store;
  readonly #watcher: RepoWatcher;
  readonly #reads = pLimit(1);
  readonly #timer = setInterval(() => this.#tick(), TICK_MS);
  /** A refresh that has not begun, which any number of callers can share. */
  #waiting?: Promise<void>;
  #restUntil = 0;
  #lastRereadAt = performance.now();
  #presenceDueAt = 0;
  #present = true;
  #isHung = false;
  #closed = false;

  constructor({ options, store, log }: Context, git: Git, record: RepoRecord) {
    this.#record = { ...record, settings: { ...DEFAULT_SETTINGS, ...record.settings } };
    this.#log = log;
    this.#store = store;
    this.#repos = store.table("repos");
    this.#records = store.table("worktrees");
    this.git = git.at(record.path);
    this.state = new RepoState(this.git, record, this.#records, join(options.dataDir, "scratch", record.id));
    this.#watcher = new RepoWatcher(record.gitDir);
    this.listed = new Promise((resolve) => this.updated.on(resolve));
    // The worktrees are read at the first tick, so that their many git processes do not hold up the daemon's start.
    this.#reads(() => this.#list().catch(() => this.#refresh()));
  }

  get record(): RepoRecord {
    return this.#record;
  }

  get repo(): Repo {
    const { id, name, path, settings: { defaultBranch } } = this.#record;
    const remote = this.state.refs.defaultRemote;
    const problem = this.#isHung ? notResponding(path) : this.#problem;
    return {
      ...{ id, name, path, defaultBranch, problem, remote, landTogether: this.state.landTogether() },
      ...this.hook("check") !== "" && { hasCheck: true },
      ...this.hook("run") !== "" && { hasRun: true },
    };
  }

  /** Its file system does not answer, so a refresh would not end. */
  get isHung(): boolean {
    return this.#isHung;
  }

  refuseIfHung(): void {
    if (this.#isHung) throw new Refusal("conflict", notResponding(this.#record.path), "not_responding");
  }

  /** As of the last refresh. Whatever is about to run a script asks `chooseHook` instead. */
  hook(name: keyof Hooks): string | Hooks | Error {
    return hookIn(this.#record, this.#configFile, name);
  }

  async amend(change: Partial<RepoRecord>): Promise<void> {
    const record = { ...this.#record, ...change };
    await this.#repos.set(record.id, record);
    this.#record = record;
  }

  /** A record is deleted once git does not list its worktree, but not during `work`. */
  async keepingRecord(id: string, work: () => Promise<void>): Promise<void> {
    this.#inTransit.add(id);
    await work().finally(() => this.#inTransit.delete(id));
  }

  /** For a change that no refresh may see half done. `work` must not wait for a refresh. */
  betweenRefreshes(work: () => Promise<void>): Promise<void> {
    return this.#reads(work);
  }

  /** Lists afresh, and reads what has changed. `worktree` is read even if no change was seen in it. */
  refresh(worktree?: string): Promise<void> {
    if (this.#closed) return Promise.resolve();
    if (worktree) this.#watcher.markStale(worktree);
    return this.#waiting ??= this.#reads(() => {
      this.#waiting = undefined;
      return this.#refresh();
    });
  }

  /** Waits for a worktree that was too slow for the last refresh, and once more if that read began too early. */
  async settle(id: string): Promise<void> {
    for (let round = 0; round < 2 && this.state.worktrees.get(id)?.pending; round++) {
      await this.state.worktrees.get(id)?.pending;
      await this.refresh();
    }
  }

  /** Like `refresh`, but free when nothing has happened. */
  catchUp(): Promise<void> {
    return !this.#closed && this.#watcher.hasChanges() ? this.refresh() : this.#reads(() => {});
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    clearInterval(this.#timer);
    await within(CLOSING_MS, this.#reads(() => {}));
    this.#watcher[Symbol.dispose]();
    await this.state.scratch.remove();
  }

  #tick(): void {
    const now = performance.now();
    const mustPoll = this.#problem || !this.#watcher.complete || this.state.worktrees.values().some((it) => it.problem);
    if (now >= this.#presenceDueAt) this.#checkPresence();
    if (now - this.#lastRereadAt > (mustPoll ? POLL_MS : REREAD_MS)) this.#rereadAll();
    if (this.#watcher.hasChanges() && now >= this.#restUntil) this.refresh();
  }

  /** No event tells that a repository or a worktree is back, or that a directory above it was moved. */
  async #checkPresence(): Promise<void> {
    this.#presenceDueAt = Infinity;
    this.#setHung(!await isResponding(this.#record.gitDir));
    const present = await isReachable(this.#record.gitDir);
    this.#setHung(false);
    if (present !== this.#present) this.#rereadAll();
    this.#present = present;
    for (const path of this.state.missing) if (await isReachable(join(path, ".git"))) this.#watcher.requestRefresh();
    this.#presenceDueAt = performance.now() + PRESENCE_MS;
  }

  #setHung(isHung: boolean): void {
    if (isHung === this.#isHung || this.#closed) return;
    this.#isHung = isHung;
    this.updated.emit();
  }

  #rereadAll(): void {
    this.#lastRereadAt = performance.now();
    this.#watcher.markAllStale();
    // A worktree that could never be read is unknown to the watcher.
    this.state.markAllStale();
  }

  async #refresh(): Promise<void> {
    if (this.#closed) return;
    const started = performance.now();
    this.#restUntil = Infinity;
    const { state } = this;
    try {
      for (let attempt = 1; attempt <= READ_ATTEMPTS; attempt++) {
        const stale = this.#watcher.takeStale();
        await this.#list();
        this.#configFile = await readConfigFile(this);
        if (await state.read(this.#record, stale, this.#watcher, { isLast: attempt === READ_ATTEMPTS })) break;
      }
      this.#problem = null;
    } catch (error) {
      this.#problem = messageOf(error);
      if (!await isReachable(this.#record.gitDir)) state.worktrees.clear();
    }
    if (this.#closed) return;
    await this.#watcher.rewatch(new Set(state.worktrees.values().map(({ checkout }) => checkout.path)));
    this.#restUntil = performance.now() + Math.min((performance.now() - started) * REST_FACTOR, MAX_REST_MS);
    this.updated.emit();
  }

  async #list(): Promise<void> {
    const { state } = this;
    const isFirst = state.worktrees.size === 0;
    const settled = this.#records.entries().filter(([id, it]) =>
      it.repoId === this.#record.id && !this.#inTransit.has(id)
    );
    const listed = await state.list(this.#record);
    await settleRenames(this.#store, this.#record.id, state.refs).catch(this.#log.failure("worktree.rename"));
    if (isFirst) this.updated.emit();
    // Another worktree at the same path will have the same id, and must not inherit these.
    const orphans = settled.filter(([id, it]) =>
      !listed.has(id) && !this.#inTransit.has(id) && this.#records.get(id) === it
    );
    await Promise.all(orphans.map(([id]) => this.#records.delete(id))).catch(this.#log.failure("worktree.forget"));

    const { settings } = this.#record;
    if (state.refs.find(settings.defaultBranch)) return;
    const defaultBranch = await guessDefaultBranch(this.git, state.refs);
    if (defaultBranch) await this.amend({ settings: { ...settings, defaultBranch } });
  }
}
