// Changes in a set of directories on macOS, where watching a whole tree costs no more than watching its top.

import { dirname } from "node:path";
import type { Change, DirectoryWatch } from "./directory_watch.ts";

export class RecursiveWatch implements DirectoryWatch {
  readonly #watchers = new Map<string, Deno.FsWatcher>();
  #directories = new Set<string>();
  #changes: Change[] = [];

  watch(directories: Set<string>): Promise<boolean> {
    this.#directories = directories;
    const roots = new Set(directories.values().filter((directory) => !directories.has(dirname(directory))));
    for (const [root, watcher] of this.#watchers) {
      if (roots.has(root)) continue;
      watcher.close();
      this.#watchers.delete(root);
    }
    for (const root of roots.difference(this.#watchers)) this.#follow(root).catch(() => this.#watchers.delete(root));
    return Promise.resolve(this.#watchers.size === roots.size);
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
