// A worktree's uncommitted work as a commit: what `git add --all` and `git commit` would make of it.

import { basename } from "node:path";
import { scaffoldCommit } from "./commits.ts";
import { foldersOf, literalPathspec } from "./pathspec.ts";
import { type Git, nulTerminated, records } from "./run.ts";
import { chooseFiles, type ChosenFiles } from "./size_limits.ts";
import type { StatusEntry } from "./status.ts";

export interface Snapshot {
  /** HEAD with the uncommitted work on top. It is HEAD itself in a clean worktree. */
  commit: string;
  /** Missing in a clean worktree. */
  tree?: string;
  /** Uncommitted files that are too large to be in it or cannot be read, each with a text that changes when it does. */
  leftOut: Map<string, string>;
}

/** Keeps an index of its own between snapshots, so that git hashes only the files that changed since the last one. */
export class Snapshotter {
  readonly #git: Git;
  /** The entries that the index holds on top of HEAD. */
  readonly #held = new Map<string, StatusEntry & { bytes: number }>();
  #hasIndex = false;
  /** Undefined if the index may hold more than `#held`: after a snapshot that failed, or that left files out. */
  #head?: string;

  /** `git` runs in the worktree, with the private index. */
  constructor(git: Git) {
    this.#git = git;
  }

  /** One at a time. `hashedBytes` is how much was read from disk for this one. */
  async take(head: string, entries: StatusEntry[]): Promise<Snapshot & { hashedBytes: number }> {
    const wanted = new Set(entries.map(({ path }) => path));
    const dropped = [...this.#held.keys()].filter((path) => !wanted.has(path));
    const isOnHead = this.#head === head && dropped.length === 0;
    this.#head = undefined;
    const restored = isOnHead ? [] : await this.#restoreHead(head, wanted);
    for (const path of [...dropped, ...displacedBy(restored, this.#held.keys())]) this.#held.delete(path);

    let outdated = await this.#outdated(entries);
    // Attributes decide how a file is stored: with which line endings, and through which filter.
    if ([...restored, ...outdated].some(({ path }) => basename(path) === ".gitattributes")) {
      outdated = entries;
      this.#held.clear();
    }
    const { hashed, leftOut } = await this.#chooseFiles(outdated.filter(({ onDisk }) => onDisk));

    // Like `git add`, hashing starts from what is staged, whose mode and line endings it may keep.
    // An untracked file that was saved again has nothing staged, which spares a rewrite of the index.
    const toStage = outdated.filter(({ path, staged }) =>
      !(staged === null && this.#held.get(path)?.staged === null && hashed.has(path))
    );
    for (const { path } of outdated) this.#held.delete(path);
    await this.#stage(toStage, head);
    if (hashed.size > 0) {
      const input = nulTerminated([...hashed.keys()]);
      await this.#git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
    }
    const tree = await this.#git.line(["write-tree", "--missing-ok"]);
    const commit = await scaffoldCommit(this.#git, tree, [head], "Uncommitted work");

    for (const entry of outdated) {
      if (!leftOut.has(entry.path)) this.#held.set(entry.path, { ...entry, bytes: hashed.get(entry.path) ?? 0 });
    }
    if (leftOut.size === 0) this.#head = head;
    return { commit, tree, leftOut, hashedBytes: hashed.values().reduce((sum, bytes) => sum + bytes, 0) };
  }

  /** Makes every path but the `wanted` ones as it is in `head`, and returns those that were not. */
  async #restoreHead(head: string, wanted: Set<string>): Promise<StatusEntry[]> {
    if (!this.#hasIndex) {
      await this.#git.run(["read-tree", head]);
      this.#hasIndex = true;
      return [];
    }
    const output = await this.#git.run(["diff-index", "--cached", "--ignore-submodules=none", "-z", head, "--"]);
    const differing = output.matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]*)\0/g)
      .filter(([, , , path = ""]) => !wanted.has(path))
      .map(([, mode, id, path = ""]) => ({ path, staged: `${mode} ${id}`, onDisk: false }))
      .toArray();
    await this.#stage(differing, head);
    return differing;
  }

  /** The entries that the index lacks, or holds as they were before. */
  async #outdated(entries: StatusEntry[]): Promise<StatusEntry[]> {
    const hashed = this.#held.values().filter(({ onDisk }) => onDisk).map(({ path }) => path).toArray();
    const args = [
      "diff-files",
      "--name-only",
      "--ignore-submodules=dirty",
      "-z",
      "--",
      ...literalPathspec(hashed) ?? [],
    ];
    const touched = new Set(hashed.length > 0 ? records(await this.#git.run(args)) : []);
    return entries.filter(({ path, staged, onDisk }) => {
      const held = this.#held.get(path);
      return held?.staged !== staged || held.onDisk !== onDisk || (onDisk && touched.has(path));
    });
  }

  #chooseFiles(entries: StatusEntry[]): Promise<ChosenFiles> {
    let total = this.#held.values().reduce((sum, { bytes }) => sum + bytes, 0);
    for (const { path } of entries) total -= this.#held.get(path)?.bytes ?? 0;
    return chooseFiles(this.#git.cwd, entries.map(({ path }) => path), total);
  }

  async #stage(entries: StatusEntry[], head: string): Promise<void> {
    if (entries.length === 0) return;
    const removal = `0 ${"0".repeat(head.length)}`;
    const input = nulTerminated(entries.map(({ path, staged }) => `${staged ?? removal}\t${path}`));
    await this.#git.run(["update-index", "-z", "--index-info"], { input });
  }
}

/** Staging a file removes whatever the index had under that name, and any file in the place of one of its folders. */
function displacedBy(staged: StatusEntry[], paths: Iterable<string>): string[] {
  if (staged.length === 0) return [];
  const files = new Set(staged.map(({ path }) => path));
  const folders = foldersOf(files);
  return [...paths].filter((path) => folders.has(path) || !foldersOf([path]).isDisjointFrom(files));
}
