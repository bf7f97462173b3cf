// The trash: what it holds, bringing an entry back, and letting it go after its time.

import { dirname } from "node:path";
import type { Freed } from "../../../protocol/disk.ts";
import { TRASH_DAYS, type TrashEntry } from "../../../protocol/trash.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import type { Context } from "../../context.ts";
import { Git } from "../../git/run.ts";
import { bytesIn, deleteAll } from "../../platform/folders.ts";
import { firstReachable, isReachable, isTaken, movedAlong } from "../../platform/paths.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Table } from "../../platform/store/table.ts";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import type { Dependencies } from "../dependencies.ts";
import { deleteDependencies } from "../disk/dependency_folders.ts";
import { worktreeId } from "../../repos/records.ts";
import type { Tracker } from "../../repos/tracker.ts";
import { setupAfterTeardown } from "../setup.ts";
import { freePlace, keptWork } from "./destination.ts";
import { dropLandedBranch, shelve, unshelve } from "./moves.ts";
import { pinRef, shelvedAdminDir, shelves, type TrashRecord } from "./record.ts";

const KEEP_MS = TRASH_DAYS * 24 * 3600_000;
const EXPIRY_CHECK_MS = 3600_000;

interface TrashDependencies extends Dependencies {
  checkpoints: Pick<Checkpoints, "dropUnused">;
}

export class Trash implements AsyncDisposable {
  readonly #context: Context;
  readonly #deps: TrashDependencies;
  readonly #table: Table<TrashRecord>;
  readonly #timer = setInterval(() => this.#expire(), EXPIRY_CHECK_MS);
  readonly #background = new Set<Promise<void>>();
  /** What is being done to an entry, such as "being restored". */
  readonly #activities = new Map<string, string>();
  /** Moved in, though still journalled as `removing`. The next start puts that right. */
  readonly #unsaved = new Set<string>();

  constructor(context: Context, deps: TrashDependencies) {
    this.#context = context;
    this.#deps = deps;
    this.#table = context.store.table("trash");
  }

  /** Newest first. */
  list(): TrashEntry[] {
    const entries = this.#table.values().filter((entry) => this.#isRestorable(entry));
    return entries.sort((a, b) => b.removedAt - a.removedAt).map((entry) => {
      const { id, repoName, path, branch, removedAt, bytes, warning } = entry;
      const { name } = entry.kept;
      return {
        id,
        repoName,
        path,
        branch,
        ...name && { name },
        removedAt,
        expiresAt: removedAt + KEEP_MS,
        bytes,
        warning,
      };
    });
  }

  async journal(entry: TrashRecord): Promise<void> {
    await this.#table.set(entry.id, entry);
    this.#context.topics.publish("trash");
  }

  /** Moves a journalled and pinned worktree in. Once it has been moved, nothing makes this fail. */
  async take(entry: TrashRecord): Promise<void> {
    const { options, log, topics } = this.#context;
    await shelve(entry, options.dataDir);
    try {
      await dropLandedBranch(this.#git(entry), entry);
      await this.journal({ ...entry, state: "trashed" });
      this.#inBackground("trash.measure", this.#measure(entry));
    } catch (error) {
      log.failure("trash.take", { path: entry.path })(error);
      this.#unsaved.add(entry.id);
      topics.publish("trash");
    }
  }

  /** For a removal that failed or was cut short before anything was moved. Its teardown may have run. */
  async takeBack(entry: TrashRecord): Promise<void> {
    const { repos, worktrees, scripts } = this.#deps;
    await this.#forget(entry);
    const worktree = worktrees.list().find(({ path }) => path === entry.path);
    if (!worktree || !scripts.hasRun({ worktreeId: worktree.id, name: "teardown" })) return;
    const setup = await setupAfterTeardown(repos.tracker(worktree.repoId), worktrees.records.get(worktree.id));
    await worktrees.amend(worktree.id, { setup });
  }

  /** A repository that was forgotten meanwhile is added again. */
  restore(id: string): Promise<Worktree> {
    return this.#claim(id, "being restored", async (entry) => {
      if (!entry.destination) await this.#filesOf(entry, "restore");
      const { repos, worktrees } = this.#deps;
      const tracker = repos.tracker((await repos.add(entry.repoPath)).id);
      const worktreeId = await tracker.writes(() => this.#restore(tracker, entry));
      await tracker.settle(worktreeId);
      return worktrees.get(worktreeId);
    });
  }

  /** Runs in the entry's files, with the index that they had. */
  gitIn(id: string): Promise<Git> {
    return this.#gitInFiles(this.#get(id));
  }

  /** Measures it again. */
  measure(id: string): Promise<number> {
    return this.#measure(this.#get(id));
  }

  /** The entry stays, and can be restored with everything else. */
  free(id: string, paths: string[]): Promise<Freed> {
    return this.#claim(id, "having its dependencies deleted", async (entry) => {
      const freed = await deleteDependencies(await this.#gitInFiles(entry), paths);
      await this.#measure(entry);
      return freed;
    });
  }

  /** Deletes it for good. */
  purge(id: string): Promise<void> {
    return this.#purge(this.#get(id));
  }

  /** Follows a repository that was moved. */
  async relocate(oldGitDir: string, { record: { gitDir, path } }: Tracker): Promise<void> {
    for (const entry of this.#table.values().filter((it) => it.gitDir === oldGitDir)) {
      const moved = movedAlong(entry.path, entry.repoPath, path);
      const hasFollowed = !await isTaken(dirname(entry.path)) && await isTaken(dirname(moved));
      await this.journal({ ...entry, gitDir, repoPath: path, path: hasFollowed ? moved : entry.path });
    }
  }

  async recover(): Promise<void> {
    for (const entry of this.#table.values()) {
      const failed = this.#context.log.failure("trash.recover", { path: entry.path });
      if (entry.state === "trashed" && entry.bytes === null) this.#inBackground("trash.measure", this.#measure(entry));
      if (entry.state === "trashed" || entry.state === "purging" || !await isReachable(entry.gitDir)) continue;
      if (entry.state === "restoring") await this.restore(entry.id).catch(failed);
      else await (await isReachable(shelvedAdminDir(entry)) ? this.take(entry) : this.takeBack(entry)).catch(failed);
    }
    this.#expire();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all(this.#background);
  }

  /** Drops the journal and the pin of an entry that holds no files. */
  async #forget(entry: TrashRecord): Promise<void> {
    if (await isReachable(shelvedAdminDir(entry))) return;
    if (await isReachable(entry.gitDir)) await this.#git(entry).run(["update-ref", "-d", pinRef(entry)]);
    await this.#table.delete(entry.id);
    this.#context.topics.publish("trash");
  }

  #isRestorable({ id, state }: TrashRecord): boolean {
    return state === "trashed" || state === "restoring" || (state === "removing" && this.#unsaved.has(id));
  }

  #get(id: string): TrashRecord {
    const entry = this.#table.get(id);
    if (!entry || !this.#isRestorable(entry)) {
      throw new Refusal("not_found", `The trash holds no entry "${id}". It may have been restored or deleted`);
    }
    const activity = this.#activities.get(id);
    if (activity) throw new Refusal("conflict", `"${entry.path}" is ${activity}`, "busy");
    return entry;
  }

  async #claim<T>(id: string, activity: string, work: (entry: TrashRecord) => Promise<T>): Promise<T> {
    const entry = this.#get(id);
    this.#activities.set(id, activity);
    return await work(entry).finally(() => this.#activities.delete(id));
  }

  /** Where its files are. It refuses an entry that has lost them, or its repository. */
  async #filesOf(entry: TrashRecord, verb: string): Promise<string> {
    const files = await firstReachable(shelves(entry, this.#context.options.dataDir));
    if (files && await isReachable(shelvedAdminDir(entry))) return files;
    const reason = files
      ? `its repository is no longer at "${entry.repoPath}". Its files are in "${files}"`
      : "its files were deleted from the trash folder";
    throw new Refusal("conflict", `Cannot ${verb} "${entry.path}": ${reason}`);
  }

  async #gitInFiles(entry: TrashRecord): Promise<Git> {
    const files = await this.#filesOf(entry, "read");
    const env = { ...this.#context.options.env, GIT_DIR: shelvedAdminDir(entry), GIT_WORK_TREE: files };
    return new Git(files, env).configured("core.fsmonitor", "false");
  }

  #git({ gitDir }: TrashRecord): Git {
    return new Git(gitDir, { ...this.#context.options.env, GIT_DIR: gitDir });
  }

  async #restore(tracker: Tracker, entry: TrashRecord): Promise<string> {
    const { dataDir } = this.#context.options;
    await tracker.refresh();
    // After a crash the names are chosen afresh, unless the files have already gone back.
    const isMoved = !await firstReachable(shelves(entry, dataDir));
    const destination = (isMoved && entry.destination) || await freePlace(tracker, entry);
    const repoId = tracker.record.id;
    const id = worktreeId(repoId, destination.path);
    await this.journal({ ...entry, state: "restoring", destination });
    const setup = await setupAfterTeardown(tracker, entry.kept);
    await tracker.keepingRecord(id, async () => {
      await this.#deps.worktrees.records.set(id, { ...entry.kept, repoId, setup, work: keptWork(entry, destination) });
      await unshelve(tracker.git, entry, destination, dataDir);
    });
    await this.#deps.worktrees.removals.record(entry, { worktreeId: id, path: destination.path, at: Date.now() });
    await this.#forget(entry);
    await tracker.refresh();
    return id;
  }

  async #purge(entry: TrashRecord): Promise<void> {
    await this.journal({ ...entry, state: "purging" });
    await this.#deps.worktrees.removals.record(entry).catch(this.#context.log.failure("trash.purge"));
    for (const directory of [...shelves(entry, this.#context.options.dataDir), shelvedAdminDir(entry)]) {
      await deleteAll(directory);
    }
    await this.#forget(entry);
    await this.#deps.checkpoints.dropUnused();
  }

  #expire(): void {
    for (const entry of this.#table.values()) {
      const isDue = entry.state === "trashed" && Date.now() > entry.removedAt + KEEP_MS &&
        !this.#activities.has(entry.id);
      if (isDue || entry.state === "purging") this.#inBackground("trash.expire", this.#purge(entry));
    }
  }

  async #measure(entry: TrashRecord): Promise<number> {
    const bytes = await bytesIn(...shelves(entry, this.#context.options.dataDir), shelvedAdminDir(entry));
    const current = this.#table.get(entry.id);
    // A full disk is when the figure is wanted most.
    if (current?.state === "trashed" && current.bytes !== bytes) {
      await this.journal({ ...current, bytes }).catch(this.#context.log.failure("trash.measure"));
    }
    return bytes;
  }

  #inBackground(event: string, work: Promise<unknown>): void {
    const job = work.then(() => {}, this.#context.log.failure(event)).finally(() => this.#background.delete(job));
    this.#background.add(job);
  }
}
