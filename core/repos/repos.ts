// The repositories that the user has added.

import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { Emitter } from "../../protocol/emitter.ts";
import type { Branch, Repo } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { listRemotes, Refs } from "../git/refs.ts";
import { guessDefaultBranch, locateRepository, type Location } from "../git/repository.ts";
import type { Git } from "../git/run.ts";
import { newId } from "../platform/ids.ts";
import { resolveUserPath } from "../platform/paths.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { DEFAULT_SETTINGS, type RepoRecord } from "./records.ts";
import { reconnectWorktrees } from "./relocation.ts";
import { Tracker } from "./tracker.ts";

export class Repos implements AsyncDisposable {
  readonly changed: Emitter<Repo> = new Emitter();
  readonly removed: Emitter<string> = new Emitter();
  /** A repository was read again, whether or not anything differs. */
  readonly refreshed: Emitter<Tracker> = new Emitter();
  readonly #context: Context;
  readonly #git: Git;
  readonly #table: Table<RepoRecord>;
  readonly #trackers = new Map<string, Tracker>();
  readonly #published = new Map<string, Repo>();
  readonly #edits = pLimit(1);

  constructor(context: Context, git: Git) {
    this.#context = context;
    this.#git = git;
    this.#table = context.store.table("repos");
    for (const record of this.#table.values()) if (!record.forgotten) this.#track(record);
  }

  list(): Repo[] {
    return [...this.#published.values()].sort((a, b) => a.name.localeCompare(b.name) || a.path.localeCompare(b.path));
  }

  trackers(): Tracker[] {
    return this.list().map(({ id }) => this.tracker(id));
  }

  tracker(id: string): Tracker {
    const tracker = this.#trackers.get(id);
    if (!tracker) throw new Refusal("not_found", `There is no repository "${id}". If it was forgotten, add it again`);
    return tracker;
  }

  /** Its tracker with a current state, or a refusal that says why it cannot be read. */
  async current(id: string): Promise<Tracker> {
    const tracker = this.tracker(id);
    tracker.refuseIfHung();
    await tracker.refresh();
    const { problem } = tracker.repo;
    if (problem) throw new Refusal("conflict", problem, "repo_unreadable");
    return tracker;
  }

  /** Any path in a repository or in one of its worktrees leads to the same one, so adding it again changes nothing. */
  async add(typed: string): Promise<Repo> {
    const { location, defaultBranch } = await this.#inspect(typed, "add repository");
    const tracker = await this.#edits(async () => {
      const known = this.#trackers.values().find(({ record }) => record.gitDir === location.gitDir);
      if (known) return known;
      const settings = { ...DEFAULT_SETTINGS, defaultBranch };
      const earlier = this.#table.values().find(({ gitDir }) => gitDir === location.gitDir);
      const record = { id: newId(), name: nameOf(location.path), settings, ...earlier, ...location, forgotten: false };
      await this.#table.set(record.id, record);
      return this.#track(record);
    });
    await tracker.catchUp();
    return tracker.repo;
  }

  /** Follows a repository to where it was moved, and reconnects its worktrees. */
  async relocate(id: string, typed: string): Promise<Repo> {
    const { location } = await this.#inspect(typed, "use repository");
    return await this.#edits(async () => {
      const old = this.tracker(id);
      if (this.#trackers.values().some((it) => it !== old && it.record.gitDir === location.gitDir)) {
        throw new Refusal("conflict", `Cannot use repository "${typed}": it has been added already`);
      }
      await reconnectWorktrees(this.#git.at(location.path), old.record, this.#context.store.table("worktrees"));
      await old.amend({ ...location, name: nameOf(location.path) });
      await old[Symbol.asyncDispose]();
      const tracker = this.#track(old.record);
      await tracker.catchUp();
      return tracker.repo;
    });
  }

  /** Deletes none of its files. Its settings are kept, so adding it again undoes this. */
  forget(id: string): Promise<void> {
    return this.#edits(async () => {
      const tracker = this.tracker(id);
      await tracker.amend({ forgotten: true });
      this.#trackers.delete(id);
      this.#published.delete(id);
      this.removed.emit(id);
      await tracker[Symbol.asyncDispose]();
    });
  }

  async branches(id: string): Promise<Branch[]> {
    const { state } = await this.current(id);
    return state.refs.all.map(({ name, remote }) => ({ name, remote: remote !== null }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#trackers.values().map((tracker) => tracker[Symbol.asyncDispose]()));
  }

  #track(record: RepoRecord): Tracker {
    const tracker = new Tracker(this.#context, this.#git, record);
    this.#trackers.set(record.id, tracker);
    const publish = (): void => {
      const { repo } = tracker;
      if (isDeepStrictEqual(repo, this.#published.get(repo.id))) return;
      this.#published.set(repo.id, repo);
      this.changed.emit(repo);
    };
    publish();
    tracker.updated.on(() => {
      if (this.#trackers.get(record.id) !== tracker) return;
      publish();
      this.refreshed.emit(tracker);
    });
    return tracker;
  }

  async #inspect(typed: string, action: string): Promise<{ location: Location; defaultBranch: string }> {
    try {
      if (typed.trim() === "") throw new Error("no path was given");
      const path = resolveUserPath(typed.trim(), this.#context.options.home);
      const info = await Deno.stat(path).catch((error: unknown) => {
        throw error instanceof Deno.errors.NotFound ? new Error("there is no such directory") : error;
      });
      if (!info.isDirectory) throw new Error("it is a file, not a directory");
      const location = await locateRepository(this.#git.at(path));
      const git = this.#git.at(location.path);
      const defaultBranch = await guessDefaultBranch(git, await Refs.read(git, await listRemotes(git)));
      if (!defaultBranch) throw new Error("it has no commit on any branch yet. Make a first commit, and try again");
      return { location, defaultBranch };
    } catch (error) {
      throw new Refusal("invalid", `Cannot ${action} "${typed}": ${messageOf(error)}`);
    }
  }
}

/** `shop`, `shop.git` and `shop/.bare` are all called shop. */
function nameOf(path: string): string {
  return /^\.(bare|git)$/.test(basename(path)) ? basename(dirname(path)) : basename(path).replace(/\.git$/, "");
}
