// An object store of our own in front of a repository's, so that looking leaves nothing behind in it.

import { lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newId } from "../platform/ids.ts";
import { scaffoldCommit } from "./commits.ts";
import { type Git, nulTerminated } from "./run.ts";
import type { Status } from "./status.ts";

/** A larger uncommitted file would be compressed again at every change in its worktree, so it is left out. */
const MAX_FILE_BYTES = 10 * 1024 * 1024;

export interface Snapshot {
  /** HEAD with the uncommitted work on top. It is HEAD itself in a clean worktree. */
  commit: string;
  /** Uncommitted files that are too large to be in it, or cannot be read. */
  leftOut: string[];
}

export class Scratch {
  /** Reads the repository's objects and these, and writes only here. */
  readonly git: Git;
  readonly #directory: string;
  readonly #gitDir: string;
  #snapshots = 0;

  constructor(git: Git, gitDir: string, directory: string) {
    this.git = git.with({ GIT_OBJECT_DIRECTORY: directory });
    this.#directory = directory;
    this.#gitDir = gitDir;
  }

  /** How many were taken since it was last emptied. */
  get snapshots(): number {
    return this.#snapshots;
  }

  /** Needed before the first use. Every earlier snapshot is void afterwards. */
  empty(): void {
    this.remove();
    mkdirSync(join(this.#directory, "info"), { recursive: true });
    writeFileSync(join(this.#directory, "info", "alternates"), join(this.#gitDir, "objects") + "\n");
    this.#snapshots = 0;
  }

  remove(): void {
    rmSync(this.#directory, { recursive: true, force: true });
  }

  async snapshot(worktree: string, head: string, status: Status): Promise<Snapshot> {
    if (status.changed.length === 0) return { commit: head, leftOut: [] };
    this.#snapshots++;
    const paths = status.entries.map(({ path }) => path);
    const { kept = [], leftOut = [] } = Object.groupBy(
      paths,
      (path) => fits(join(worktree, path)) ? "kept" : "leftOut",
    );
    const tree = await withIndex(this.git.at(worktree), this.#directory, async (git) => {
      await git.run(["read-tree", head]);
      await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
        input: nulTerminated(kept),
      });
    });
    return { commit: await scaffoldCommit(this.git, tree, [head], "Uncommitted work"), leftOut };
  }
}

/** The tree that `fill` leaves in a temporary index, which is kept in `directory` meanwhile. */
export async function withIndex(git: Git, directory: string, fill: (git: Git) => Promise<unknown>): Promise<string> {
  const index = join(directory, `index-${newId()}`);
  // A split index would write its shared half into the repository, and a hook might take this for the real one.
  const settings = { "core.splitIndex": "false", "core.hooksPath": "/dev/null", "core.safecrlf": "false" };
  const parameters = Object.entries(settings).map(([key, value]) => `'${key}=${value}'`).join(" ");
  const indexed = git.with({ GIT_INDEX_FILE: index, GIT_CONFIG_PARAMETERS: parameters });
  try {
    await fill(indexed);
    return await indexed.line(["write-tree", "--missing-ok"]);
  } finally {
    rmSync(index, { force: true });
  }
}

function fits(path: string): boolean {
  try {
    if (!lstatSync(path).isFile()) return true;
    Deno.openSync(path).close();
    return statSync(path).size <= MAX_FILE_BYTES;
  } catch (error) {
    // A file that is gone is a deletion, which fits.
    return !(error instanceof Deno.errors.PermissionDenied);
  }
}
