// Turns changes on disk into the answer to one question: what about this repository has to be read again?

import { basename, dirname, join } from "node:path";
import { isWithin } from "../../platform/paths.ts";
import { DirectoryTree } from "./directory_tree.ts";
import type { Change, DirectoryWatch } from "./directory_watch.ts";
import { Inotify } from "./inotify.ts";
import { RecursiveWatch } from "./recursive_watch.ts";

/** The folders of a git directory that tell of branches, worktrees and ignore rules. */
const GIT_FOLDERS = ["info", "refs/heads", "refs/remotes", "reftable", "worktrees"];

export class RepoWatcher implements Disposable {
  /** False once the system has refused a watch, so that changes can go unseen. */
  complete = true;
  readonly #watch: DirectoryWatch = Deno.build.os === "linux" ? new Inotify() : new RecursiveWatch();
  readonly #gitDir: string;
  readonly #gitTrees: DirectoryTree[];
  readonly #worktrees = new Map<string, { gitDir: string; tree: DirectoryTree }>();
  /** The worktrees whose files or index changed. */
  readonly #stale = new Set<string>();
  #needsRefresh = true;
  /** The directories to watch may differ from those that are watched. */
  #needsRewatch = true;

  constructor(gitDir: string) {
    this.#gitDir = gitDir;
    this.#gitTrees = GIT_FOLDERS.map((name) => new DirectoryTree(join(gitDir, name)));
  }

  /** Whether anything has happened since `takeStale`. */
  hasChanges(): boolean {
    for (const change of this.#watch.drain()) this.#handle(change);
    return this.#needsRefresh;
  }

  /** The worktrees to read again. Branches and the list of worktrees are cheap, and are read in any case. */
  takeStale(): Set<string> {
    this.hasChanges();
    const stale = new Set(this.#stale);
    this.#stale.clear();
    this.#needsRefresh = false;
    return stale;
  }

  requestRefresh(): void {
    this.#needsRefresh = true;
  }

  markStale(worktree: string): void {
    this.#stale.add(worktree);
    this.#needsRefresh = true;
  }

  markAllStale(): void {
    this.#needsRefresh = this.#needsRewatch = true;
    for (const tree of this.#gitTrees) tree.markOutdated();
    for (const [worktree, { tree }] of this.#worktrees) {
      tree.markOutdated();
      this.#stale.add(worktree);
    }
  }

  /** Finds a worktree's directories, short of what git has just found to be ignored. `rewatch` then watches them. */
  async track(worktree: string, gitDir: string, ignored: string[]): Promise<void> {
    const tree = this.#worktrees.get(worktree)?.tree ?? new DirectoryTree(worktree);
    this.#worktrees.set(worktree, { gitDir, tree });
    const before = tree.directories;
    // Something may have changed in a new directory after git looked, and before it is watched.
    if (await tree.update(new Set(ignored.map((path) => `${worktree}/${path}`)))) this.markStale(worktree);
    this.#needsRewatch ||= tree.directories !== before;
  }

  /** Watches the git directory and these worktrees, as far as they are tracked, and nothing else. */
  async rewatch(worktrees: Set<string>): Promise<void> {
    const gone = new Set(this.#worktrees.keys()).difference(worktrees);
    for (const worktree of gone) this.#worktrees.delete(worktree);
    if (!this.#needsRewatch && gone.size === 0) return;
    this.#needsRewatch = false;

    const tracked = [...this.#worktrees.values()];
    const skipped = new Set(tracked.flatMap(({ gitDir }) => [join(gitDir, "logs"), join(gitDir, "modules")]));
    for (const tree of this.#gitTrees) if (await tree.update(skipped)) this.#needsRefresh = true;
    const trees = [...this.#gitTrees, ...tracked.map(({ tree }) => tree)];
    const directories = trees.values().flatMap((tree) => tree.directories);
    this.complete = await this.#watch.watch(new Set([this.#gitDir, join(this.#gitDir, "refs"), ...directories]));
    this.#needsRewatch ||= !this.complete;
  }

  [Symbol.dispose](): void {
    this.#watch[Symbol.dispose]();
  }

  #handle({ path, directory }: Change): void {
    this.#needsRewatch ||= directory;
    if (isWithin(path, this.#gitDir)) {
      if (path.endsWith(".lock")) return;
      if (basename(path) === "exclude") this.markAllStale();
      for (const tree of this.#gitTrees) if (directory && tree.covers(path)) tree.markOutdated(path);
      this.#needsRefresh = true;
    }
    const parent = dirname(path);
    for (const [worktree, { gitDir, tree }] of this.#worktrees) {
      if (parent === gitDir) this.markStale(worktree);
      if (!path.startsWith(worktree) || !tree.covers(path)) continue;
      if (directory) tree.markOutdated(path);
      this.markStale(worktree);
    }
  }
}
