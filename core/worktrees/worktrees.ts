// Every worktree of every repository, served from memory.

import { isDeepStrictEqual } from "node:util";
import { Emitter } from "../../protocol/emitter.ts";
import type { Worktree, WorktreeAnnotations } from "../../protocol/worktrees.ts";
import { within } from "../platform/within.ts";
import type { Context } from "../context.ts";
import type { Git } from "../git/run.ts";
import { isWithin, realPathOf } from "../platform/paths.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import type { Topics } from "../topics.ts";
import { fingerprintOf, type Reading } from "../repos/reading.ts";
import { amend, type WorktreeRecord } from "../repos/records.ts";
import type { Repos } from "../repos/repos.ts";
import type { Tracker } from "../repos/tracker.ts";
import { RemovalLog } from "./trash/removal_log.ts";
import { refuseIfUntrusted, withoutHooks } from "./untrusted.ts";

/** How long a read waits for a repository that is being read, before it makes do with what is known. */
const CATCH_UP_MS = 2000;

/** Several times as many directories as there can be sessions. */
const MAX_REAL_PATHS = 2000;

const NO_ANNOTATIONS: WorktreeAnnotations = { check: null, ports: [], pullRequest: null };

/** A worktree that git has just been asked about. */
export interface WorktreeHandle {
  worktree: Worktree;
  /** Missing if it cannot be read, or has no commit. */
  reading?: Reading;
  tracker: Tracker;
  /** Runs in the worktree. */
  git: Git;
}

/** One that could be read, with what it takes to act on it. */
export type Inspection = Required<WorktreeHandle>;

export class Worktrees {
  readonly changed: Emitter<Worktree> = new Emitter();
  readonly removed: Emitter<string> = new Emitter();
  readonly removals: RemovalLog;
  readonly records: Table<WorktreeRecord>;
  readonly #repos: Repos;
  readonly #topics: Topics;
  readonly #rows = new Map<string, Worktree>();
  /** What each Changes view shows, to tell when it has to be fetched again. */
  readonly #contents = new Map<string, string>();
  readonly #annotations = new Map<string, Partial<WorktreeAnnotations>>();
  /** By each path that `holding` found in no worktree, where it leads. */
  readonly #realPaths = new Map<string, string>();
  readonly #activities = new Map<string, string>();

  constructor({ store, topics }: Context, repos: Repos) {
    this.removals = new RemovalLog(store);
    this.records = store.table("worktrees");
    this.#repos = repos;
    this.#topics = topics;
    repos.refreshed.on((tracker) => this.#publish(tracker));
    repos.removed.on((repoId) => this.#keepOnly(repoId, []));
  }

  list(): Worktree[] {
    return [...this.#rows.values()];
  }

  find(id: string): Worktree | undefined {
    return this.#rows.get(id);
  }

  get(id: string): Worktree {
    const worktree = this.find(id);
    if (!worktree) throw new Refusal("not_found", `There is no worktree "${id}". It may have been removed`);
    return worktree;
  }

  /**
   * Git names a worktree by its real path, and a session may have been started through a symbolic link. Such a path is
   * resolved in the background, and `changed` is emitted if it leads into a worktree.
   */
  holding(path: string): Worktree | undefined {
    const found = this.#deepestAround(path) ?? this.#deepestAround(this.#realPaths.get(path));
    if (!found && !this.#realPaths.has(path)) this.resolve(path).then((it) => it && this.changed.emit(it));
    return found;
  }

  /** Like `holding`, but follows symbolic links as they are now. */
  async resolve(path: string): Promise<Worktree | undefined> {
    if (this.#deepestAround(path)) return this.#deepestAround(path);
    if (this.#realPaths.size >= MAX_REAL_PATHS) this.#realPaths.delete(this.#realPaths.keys().next().value!);
    this.#realPaths.getOrInsert(path, path);
    const real = await realPathOf(path);
    this.#realPaths.set(path, real);
    return this.#deepestAround(real);
  }

  /** Takes in whatever has changed on disk up to now. It runs no git if nothing has. */
  async catchUp(): Promise<void> {
    const responding = this.#repos.trackers().filter(({ isHung }) => !isHung);
    await within(CATCH_UP_MS, Promise.all(responding.map((tracker) => tracker.catchUp())));
  }

  /** `thorough` asks git even if no change was seen, as anything that is about to act must. */
  async tryInspect(id: string, { thorough = true } = {}): Promise<WorktreeHandle> {
    const { repoId, path } = this.get(id);
    const tracker = this.#repos.tracker(repoId);
    tracker.refuseIfHung();
    await (thorough ? tracker.refresh(path) : tracker.catchUp());
    await tracker.settle(id);
    const worktree = this.get(id);
    if (tracker.repo.problem) throw new Refusal("conflict", `Cannot read "${path}": ${tracker.repo.problem}`);
    const reading = worktree.problem ? undefined : tracker.state.worktrees.get(id)?.reading;
    const git = tracker.git.at(path);
    return { worktree, reading, tracker, git: worktree.setup === "untrusted" ? withoutHooks(git) : git };
  }

  /** Like `tryInspect`, but refuses one that cannot be read. */
  async inspect(id: string, options?: { thorough: boolean }): Promise<Inspection> {
    const { reading, ...handle } = await this.tryInspect(id, options);
    if (reading) return { ...handle, reading };
    const { path, problem = "its branch has no commit yet" } = handle.worktree;
    throw new Refusal("conflict", `Cannot read "${path}": ${problem}`);
  }

  /** Like `claim`, for work that needs the worktree to be readable. */
  act<T>(id: string, activity: string, work: (inspection: Inspection) => Promise<T>): Promise<T> {
    return this.claim(id, activity, async () => {
      refuseIfUntrusted("work in", this.get(id));
      return work(await this.inspect(id));
    });
  }

  /** Does one thing at a time to a worktree, and shows the result in its row. `activity` is such as "being landed". */
  async claim<T>(id: string, activity: string, work: () => Promise<T>): Promise<T> {
    const worktree = this.get(id);
    const other = this.#activities.get(id);
    if (other) throw new Refusal("conflict", `${labelOf(worktree)} is ${other}. Try again when that is done`, "busy");
    const tracker = this.#repos.tracker(worktree.repoId);
    tracker.refuseIfHung();
    this.#activities.set(id, activity);
    try {
      return await work();
    } finally {
      await tracker.refresh(worktree.path);
      await tracker.settle(id);
      this.#activities.delete(id);
    }
  }

  /** Whether something has a `claim` on it. */
  isClaimed(id: string): boolean {
    return this.#activities.has(id);
  }

  /** Does nothing for a worktree that has gone meanwhile. */
  async amend(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    const worktree = this.find(id);
    if (!worktree) return;
    await amend(this.records, worktree, change);
    const row = this.find(id);
    if (row) this.#set({ ...row, setup: this.records.get(id)?.setup?.state ?? null });
  }

  /** Shows in the worktree's row what another part of the daemon knows. It is kept in memory only. */
  annotate(id: string, change: Partial<WorktreeAnnotations>): void {
    const row = this.find(id);
    if (!row) return;
    this.#annotations.set(id, { ...this.#annotations.get(id), ...change });
    this.#set({ ...row, ...change });
  }

  /** Claude keeps worktrees of its own inside the main checkout. */
  #deepestAround(path: string | undefined): Worktree | undefined {
    return this.list().filter((it) => path && isWithin(path, it.path)).sort((a, b) => b.path.length - a.path.length)[0];
  }

  #publish({ state, record }: Tracker): void {
    const rows = state.rows(record);
    for (const row of rows) this.#set({ ...row, ...NO_ANNOTATIONS, ...this.#annotations.get(row.id) });
    this.#keepOnly(record.id, rows);
    for (const { id, reading } of state.worktrees.values()) {
      const contents = reading ? fingerprintOf(reading) : "";
      if (contents === this.#contents.get(id)) continue;
      this.#contents.set(id, contents);
      this.#topics.publish(`changes:${id}`);
    }
  }

  #set(row: Worktree): void {
    if (isDeepStrictEqual(row, this.#rows.get(row.id))) return;
    this.#rows.set(row.id, row);
    this.changed.emit(row);
  }

  #keepOnly(repoId: string, rows: { id: string }[]): void {
    const kept = new Set(rows.map(({ id }) => id));
    for (const { id } of this.list().filter((row) => row.repoId === repoId && !kept.has(row.id))) {
      this.#rows.delete(id);
      this.#contents.delete(id);
      this.#annotations.delete(id);
      this.removed.emit(id);
    }
  }
}

/** How a message names a worktree. */
export function labelOf({ name, branch, path }: Pick<Worktree, "name" | "branch" | "path">): string {
  return `"${name ?? branch ?? path}"`;
}
