// Turns changes on disk into the answer to one question: what about this repository has to be read again?

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWithin } from "../../platform/paths.ts";
import { type Change, directoriesUnder, type DirectoryWatch, openDirectoryWatch } from "./directory_watch.ts";

interface Territory {
  gitDir: string;
  directories: Set<string>;
  ignored: Set<string>;
  /** `directories` may be out of date. */
  reshaped: boolean;
}

export class RepoWatcher implements Disposable {
  /** False once the system has refused a watch, so that changes can go unseen. */
  complete = true;
  readonly #watch: DirectoryWatch = openDirectoryWatch();
  readonly #gitDir: string;
  readonly #territories = new Map<string, Territory>();
  #gitDirectories = new Set<string>();
  /** The worktrees whose files or index changed. */
  readonly #stale = new Set<string>();
  #alerted = true;

  constructor(gitDir: string) {
    this.#gitDir = gitDir;
  }

  /** Whether anything has happened since `take`. */
  look(): boolean {
    for (const change of this.#watch.drain()) this.#note(change);
    return this.#alerted;
  }

  /** The worktrees to read again. Branches and the list of worktrees are cheap, and are read in any case. */
  take(): Set<string> {
    this.look();
    const stale = new Set(this.#stale);
    this.#stale.clear();
    this.#alerted = false;
    return stale;
  }

  alert(): void {
    this.#alerted = true;
  }

  suspect(worktree: string): void {
    this.#stale.add(worktree);
    this.#alerted = true;
  }

  suspectAll(): void {
    this.#alerted = true;
    for (const [worktree, territory] of this.#territories) {
      territory.reshaped = true;
      this.#stale.add(worktree);
    }
  }

  /** Tells what git has just found to be ignored in a worktree, which is all that is not worth watching. */
  track(worktree: string, gitDir: string, ignoredPaths: string[]): void {
    const known = this.#territories.get(worktree);
    const ignored = new Set(ignoredPaths.map((path) => join(worktree, path)));
    const directories = known && !known.reshaped && ignored.symmetricDifference(known.ignored).size === 0
      ? known.directories
      : new Set(directoriesUnder(worktree, ignored));
    this.#territories.set(worktree, { gitDir, directories, ignored, reshaped: false });
    // Something may have changed in a new directory after git looked, and before it is watched.
    if (!known || known.reshaped || !directories.isSubsetOf(known.directories)) this.suspect(worktree);
  }

  /** Watches the git directory and what is tracked of these worktrees, and nothing else. */
  guard(worktrees: Set<string>): void {
    for (const gone of new Set(this.#territories.keys()).difference(worktrees)) this.#territories.delete(gone);
    const inGitDir = (...names: string[]): string => join(this.#gitDir, ...names);
    const gitDirectories = new Set([
      ...[inGitDir(), inGitDir("info"), inGitDir("refs"), inGitDir("reftable")].filter(existsSync),
      ...["refs/heads", "refs/remotes"].flatMap((name) => directoriesUnder(inGitDir(name))),
      ...directoriesUnder(inGitDir("worktrees"), new Set(this.#privateDirectories())),
    ]);
    if (!gitDirectories.isSubsetOf(this.#gitDirectories)) this.#alerted = true;
    this.#gitDirectories = gitDirectories;
    const ofWorktrees = this.#territories.values().flatMap(({ directories }) => directories);
    this.complete = this.#watch.watch(new Set([...gitDirectories, ...ofWorktrees]));
  }

  [Symbol.dispose](): void {
    this.#watch[Symbol.dispose]();
  }

  #privateDirectories(): Iterable<string> {
    return this.#territories.values().flatMap(({ gitDir }) => [join(gitDir, "logs"), join(gitDir, "modules")]);
  }

  #note({ path, directory }: Change): void {
    const parent = dirname(path);
    if (isWithin(path, this.#gitDir)) {
      if (path.endsWith(".lock")) return;
      if (basename(path) === "exclude") this.suspectAll();
      this.#alerted = true;
    }
    for (const [worktree, territory] of this.#territories) {
      if (parent === territory.gitDir) this.suspect(worktree);
      if (territory.ignored.has(path) || !(path === worktree || territory.directories.has(parent))) continue;
      territory.reshaped ||= directory;
      this.suspect(worktree);
    }
  }
}
