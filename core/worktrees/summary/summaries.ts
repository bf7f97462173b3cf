// Sums up a worktree's work for its card: the files, and what in them deserves a look.

import pLimit from "p-limit";
import type { FileChange } from "../../../protocol/changes.ts";
import type { Flag, WorkSummary } from "../../../protocol/work_summary.ts";
import { objectOf } from "../../git/diff.ts";
import { diffLines } from "../../git/patch.ts";
import type { Git } from "../../git/run.ts";
import type { Review } from "../review/review.ts";
import type { Worktrees } from "../worktrees.ts";
import { flagsByLines, flagsByName } from "./flags.ts";
import { isManifest, manifestFlags } from "./manifests.ts";

const LISTED_FILES = 100;
/** Each takes a git process or two. */
const MAX_SCANNED_FILES = 300;
/** Matching this many lines holds the event loop for some tens of milliseconds. */
const MAX_SCANNED_LINES = 20_000;
const MAX_MANIFEST_BYTES = 1024 * 1024;
const SCANS_AT_ONCE = 3;

export class Summaries {
  readonly #worktrees: Worktrees;
  readonly #review: Review;
  /** By worktree, and then by a file's version and path. */
  readonly #scanned = new Map<string, Map<string, Flag[]>>();
  readonly #scanning = pLimit(SCANS_AT_ONCE);

  constructor(worktrees: Worktrees, review: Review) {
    this.#worktrees = worktrees;
    this.#review = review;
    worktrees.removed.on((id) => this.#scanned.delete(id));
  }

  /** The flags come from the blobs that `files` names, so both describe the same version of the work. */
  async of(id: string): Promise<WorkSummary> {
    const { revision: _, ...changes } = await this.#review.changes(id);
    const scanned = await this.#scan(id, changes.files.slice(0, MAX_SCANNED_FILES));
    const all = changes.files.map((file) => {
      const flags = [...flagsByName(file), ...scanned.get(keyOf(file)) ?? [unscanned(file)]];
      return { file, flags: flags.filter(({ kind }, at) => flags.findIndex((it) => it.kind === kind) === at) };
    });
    const listed = all.sort((a, b) => rankOf(a.flags) - rankOf(b.flags)).slice(0, LISTED_FILES);
    const [files, flags] = [listed.map(({ file }) => file), listed.flatMap(({ flags }) => flags)];
    return { ...changes, files, flags, fileCount: all.length };
  }

  async #scan(id: string, files: FileChange[]): Promise<Map<string, Flag[]>> {
    const { tracker } = await this.#worktrees.inspect(id, { thorough: false });
    const [earlier, scanned] = [this.#scanned.get(id), new Map<string, Flag[]>()];
    await Promise.all(files.map(async (file) => {
      const key = keyOf(file);
      scanned.set(key, earlier?.get(key) ?? await this.#scanning(scanFile, tracker.state.scratch.diffGit, file));
    }));
    this.#scanned.set(id, scanned);
    return scanned;
  }
}

async function scanFile(git: Git, file: FileChange): Promise<Flag[]> {
  if (file.content === "binary" || file.status === "deleted" || file.kind === "submodule") return [];
  if (file.content === "unread" || file.added + file.removed > MAX_SCANNED_LINES) return [unscanned(file)];
  const flags = flagsByLines(file.path, await diffLines(git, file));
  if (!isManifest(file.path)) return flags;
  const read = async (side: "old" | "new"): Promise<string> => {
    const blob = objectOf(file.version, side);
    return blob ? await git.run(["cat-file", "blob", blob], { maxBytes: MAX_MANIFEST_BYTES }) : "";
  };
  return [...flags, ...manifestFlags(file.path, await read("old"), await read("new"))];
}

function keyOf({ version, path }: FileChange): string {
  return `${version} ${path}`;
}

function unscanned({ path }: FileChange): Flag {
  return { kind: "unscanned", path };
}

function rankOf(flags: Flag[]): number {
  if (flags.some(({ kind }) => kind === "secret")) return 0;
  if (flags.some(({ kind }) => kind !== "unscanned")) return 1;
  return flags.length > 0 ? 2 : 3;
}
