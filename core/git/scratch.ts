// An object store of our own in front of a repository's, so that looking leaves nothing behind in it.

import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../platform/ids.ts";
import { isReachable } from "../platform/paths.ts";
import type { Git } from "./run.ts";
import { type Snapshot, Snapshotter } from "./snapshot.ts";
import type { Status } from "./status.ts";

/** Pruning is due after about this much was written, which bounds what the store holds beyond its current snapshots. */
const PRUNE_AFTER_BYTES = 16 * 1024 * 1024;
/** Roughly what a snapshot's commit and trees take on disk, and what each uncommitted file adds to those trees. */
const SNAPSHOT_BYTES = 64 * 1024;
const TREE_ENTRY_BYTES = 32;

/** For an index that is not the user's. A split one would write into the repository, and hooks expect the real one. */
const PRIVATE_INDEX = {
  "core.splitIndex": "false",
  "core.hooksPath": "/dev/null",
  "core.safecrlf": "false",
  "core.ignoreStat": "false",
  "core.fsmonitor": "false",
  "core.sparseCheckout": "false",
  // Each of these takes less processor time.
  "core.preloadIndex": "false",
  "index.version": "4",
};

/** What must outlast a pruning, for one worktree. */
export interface InUse {
  path: string;
  head: string;
  fork: string;
  snapshot: Snapshot;
}

export class Scratch {
  /** Reads the repository's objects and these, and writes only here. So does Git LFS under it. */
  readonly git: Git;
  /** The same with no work tree or index, so that no `.gitattributes` can make a text file pass for a binary one. */
  readonly diffGit: Git;
  readonly #directory: string;
  readonly #gitDir: string;
  readonly #settings: Record<string, string>;
  readonly #snapshotters = new Map<string, { snapshotter: Snapshotter; index: string }>();
  #isReady = false;
  #writtenBytes = 0;

  constructor(git: Git, gitDir: string, directory: string) {
    this.#directory = directory;
    this.#gitDir = gitDir;
    this.#settings = { "lfs.storage": join(directory, "lfs") };
    this.git = git.with({ GIT_OBJECT_DIRECTORY: directory, ...configured(this.#settings) });
    this.diffGit = this.git.at(directory).with({
      GIT_DIR: gitDir,
      GIT_WORK_TREE: directory,
      GIT_INDEX_FILE: join(directory, "no-index"),
      ...configured({ "core.attributesFile": "/dev/null" }),
    });
  }

  get isReady(): boolean {
    return this.#isReady;
  }

  get needsPruning(): boolean {
    return this.#writtenBytes >= PRUNE_AFTER_BYTES;
  }

  /** Needed before each round of use. True if the store had to be made anew, which voids every earlier snapshot. */
  async prepare(): Promise<boolean> {
    const alternates = join(this.#directory, "info", "alternates");
    if (this.#isReady && await isReachable(alternates)) return false;
    await this.remove();
    await mkdir(join(this.#directory, "info"), { recursive: true });
    await writeFile(alternates, join(this.#gitDir, "objects") + "\n");
    return this.#isReady = true;
  }

  async remove(): Promise<void> {
    this.#snapshotters.clear();
    await Deno.remove(this.#directory, { recursive: true }).catch(() => {});
  }

  /** One at a time for each worktree. */
  async snapshot(worktree: string, head: string, { entries }: Status): Promise<Snapshot> {
    if (entries.length === 0) {
      await this.forget(worktree);
      return { commit: head, leftOut: new Map() };
    }
    const { snapshotter, index } = this.#snapshotters.get(worktree) ?? this.#newSnapshotter(worktree);
    const { hashedBytes, ...snapshot } = await snapshotter.take(head, entries).catch(async (error: unknown) => {
      // Git leaves its lock behind when it is killed, as it is when a file shrinks while it reads it.
      await rm(`${index}.lock`, { force: true });
      throw error;
    });
    this.#writtenBytes += hashedBytes + SNAPSHOT_BYTES + entries.length * TREE_ENTRY_BYTES;
    return snapshot;
  }

  /** The worktree's next snapshot hashes every uncommitted file again. */
  async forget(worktree: string): Promise<void> {
    const index = this.#snapshotters.get(worktree)?.index;
    this.#snapshotters.delete(worktree);
    if (index) await rm(index, { force: true });
  }

  /** Deletes everything that these worktrees do not need. No snapshot may be under way. */
  async prune(inUse: InUse[]): Promise<void> {
    this.#writtenBytes = 0;
    const paths = new Set(inUse.map(({ path }) => path));
    for (const worktree of new Set(this.#snapshotters.keys()).difference(paths)) await this.forget(worktree);

    // `git prune` would walk the repository's whole history to find the same.
    const input = inUse.map(({ head, fork, snapshot }) => `${snapshot.commit}\n${fork}\n^${head}\n`).join("");
    const options = ["--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin"];
    const needed = new Set((await this.git.run(["rev-list", ...options], { input })).split("\n"));
    for (const prefix of await readdir(this.#directory)) {
      if (!/^[0-9a-f]{2}$/.test(prefix)) continue;
      const unneeded = (await readdir(join(this.#directory, prefix))).filter((name) => !needed.has(prefix + name));
      await Promise.all(unneeded.map((name) => rm(join(this.#directory, prefix, name), { force: true })));
    }
    await rm(join(this.#directory, "lfs"), { recursive: true, force: true });
  }

  /** Lends `use` a git that runs in the worktree, with a temporary index. */
  async withEmptyIndex<T>(worktree: string, use: (git: Git) => Promise<T>): Promise<T> {
    const { git, index } = this.#newIndex(worktree);
    return await use(git).finally(() => rm(index, { force: true }));
  }

  #newSnapshotter(worktree: string): { snapshotter: Snapshotter; index: string } {
    const { git, index } = this.#newIndex(worktree);
    const made = { snapshotter: new Snapshotter(git), index };
    this.#snapshotters.set(worktree, made);
    return made;
  }

  #newIndex(worktree: string): { git: Git; index: string } {
    const index = join(this.#directory, `index-${newId()}`);
    const environment = { GIT_INDEX_FILE: index, ...configured({ ...this.#settings, ...PRIVATE_INDEX }) };
    return { git: this.git.at(worktree).with(environment), index };
  }
}

/** Lends `use` a git with a temporary index, which is kept in `directory` meanwhile, and the path of that index. */
export async function usingIndex<T>(
  git: Git,
  directory: string,
  use: (git: Git, index: string) => Promise<T>,
): Promise<T> {
  const index = join(directory, `index-${newId()}`);
  try {
    return await use(git.with({ GIT_INDEX_FILE: index, ...configured(PRIVATE_INDEX) }), index);
  } finally {
    await rm(index, { force: true });
  }
}

/** The tree that `fill` leaves in a temporary index. */
export function withIndex(git: Git, directory: string, fill: (git: Git) => Promise<unknown>): Promise<string> {
  return usingIndex(git, directory, async (indexed) => {
    await fill(indexed);
    return await indexed.line(["write-tree", "--missing-ok"]);
  });
}

/** The environment that does what `git -c` does. */
function configured(settings: Record<string, string>): Record<string, string> {
  const quoted = Object.entries(settings).map(([key, value]) => `'${key}=${value.replaceAll("'", `'\\''`)}'`);
  return { GIT_CONFIG_PARAMETERS: quoted.join(" ") };
}
