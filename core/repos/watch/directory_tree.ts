// The directories under one root that are worth watching. Only the parts that changed are listed again.

import { basename, dirname, join } from "node:path";

export class DirectoryTree {
  readonly #root: string;
  /** Each comes after its parent. */
  #directories = new Set<string>();
  #skipped = new Set<string>();
  #outdated: Set<string>;

  constructor(root: string) {
    this.#root = root;
    this.#outdated = new Set([root]);
  }

  get directories(): ReadonlySet<string> {
    return this.#directories;
  }

  /** Whether a change at `path` is one in this tree. */
  covers(path: string): boolean {
    return path === this.#root || (this.#directories.has(dirname(path)) && !this.#skipped.has(path));
  }

  /** Directories may have come or gone at `path`, or under it. */
  markOutdated(path: string = this.#root): void {
    // With or without a `.git`, a directory is or is not another repository.
    this.#outdated.add(basename(path) === ".git" && path !== this.#root ? dirname(path) : path);
  }

  /** Leaves out `skipped` and what is inside other repositories. True if it found a directory in a part that changed. */
  async update(skipped: Set<string>): Promise<boolean> {
    const outdated = this.#outdated.union(skipped.symmetricDifference(this.#skipped));
    [this.#outdated, this.#skipped] = [new Set(), skipped];
    if (outdated.size === 0) return false;

    const directories = new Set<string>();
    const belongs = (path: string): boolean => path === this.#root || directories.has(dirname(path));
    for (const path of this.#directories) if (!outdated.has(path) && belongs(path)) directories.add(path);
    const unchanged = directories.size;
    const queue = [...outdated].filter(belongs);
    for (const path of queue) {
      const children = skipped.has(path) ? undefined : await this.#childrenOf(path);
      if (children) directories.add(path);
      for (const child of children ?? []) queue.push(child);
    }
    this.#directories = directories;
    return directories.size > unchanged;
  }

  /** Undefined if it is no directory, or is closed to us and so to git. */
  async #childrenOf(directory: string): Promise<string[] | undefined> {
    const children: string[] = [];
    try {
      if (directory !== this.#root && !(await Deno.lstat(directory)).isDirectory) return undefined;
      // `readdir` of node:fs would hold up the event loop for 400 ms in a directory of 50,000 files.
      for await (const { name, isDirectory } of Deno.readDir(directory)) {
        if (name === ".git" && directory !== this.#root) return [];
        if (isDirectory && name !== ".git") children.push(join(directory, name));
      }
      return children;
    } catch {
      return undefined;
    }
  }
}
