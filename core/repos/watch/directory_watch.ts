// Changes in a set of directories, collected until they are asked for.

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Inotify } from "./inotify.ts";

export interface Change {
  path: string;
  /** A directory may have come or gone. */
  directory: boolean;
}

export interface DirectoryWatch extends Disposable {
  /** Replaces the set. A directory does not stand for those below it. False if some could not be watched. */
  watch(directories: Set<string>): boolean;
  drain(): Change[];
}

export function openDirectoryWatch(): DirectoryWatch {
  return Deno.build.os === "linux" ? new Inotify() : new RecursiveWatch();
}

/** For macOS, where watching a whole tree costs no more than watching its top. */
export class RecursiveWatch implements DirectoryWatch {
  readonly #watchers = new Map<string, Deno.FsWatcher>();
  #directories = new Set<string>();
  #changes: Change[] = [];

  watch(directories: Set<string>): boolean {
    this.#directories = directories;
    const roots = new Set(directories.values().filter((directory) => !directories.has(dirname(directory))));
    for (const [root, watcher] of this.#watchers) {
      if (roots.has(root)) continue;
      watcher.close();
      this.#watchers.delete(root);
    }
    for (const root of roots.difference(this.#watchers)) this.#follow(root).catch(() => this.#watchers.delete(root));
    return this.#watchers.size === roots.size;
  }

  drain(): Change[] {
    return this.#changes.splice(0);
  }

  [Symbol.dispose](): void {
    this.watch(new Set());
  }

  async #follow(root: string): Promise<void> {
    const watcher = Deno.watchFs(root);
    this.#watchers.set(root, watcher);
    for await (const { kind, paths } of watcher) {
      if (kind === "access") continue;
      const seen = paths.filter((path) => path === root || this.#directories.has(dirname(path)));
      this.#changes.push(...seen.map((path) => ({ path, directory: kind !== "modify" })));
    }
  }
}

/** `root` and the directories below it, short of `skipped` ones and of other repositories. */
export function directoriesUnder(root: string, skipped: Set<string> = new Set()): string[] {
  const found: string[] = [];
  for (const queue = [root]; queue.length > 0;) {
    const directory = queue.pop()!;
    try {
      const entries = readdirSync(directory, { withFileTypes: true });
      found.push(directory);
      if (directory !== root && entries.some(({ name }) => name === ".git")) continue;
      const children = entries.filter((entry) => entry.isDirectory() && entry.name !== ".git");
      queue.push(...children.map(({ name }) => join(directory, name)).filter((path) => !skipped.has(path)));
    } catch {
      // It is gone already, or closed to us and so to git.
    }
  }
  return found;
}
