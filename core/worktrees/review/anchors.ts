// Follows a commented line through later edits of its file.

import { Buffer } from "node:buffer";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { type Anchor, type FileChange, shortenLine } from "../../../protocol/changes.ts";
import { objectOf } from "../../git/diff.ts";
import { encode } from "../../git/encoding.ts";
import { diffBlobs, followLine, MAX_PATCH_BYTES } from "../../git/patch.ts";
import type { Git } from "../../git/run.ts";
import { writeFileAtomic } from "../../platform/atomic_write.ts";
import type { Reading } from "../../repos/reading.ts";
import type { Inspection } from "../worktrees.ts";

/** Longer than a worktree and its comments stay in the trash. */
const UNUSED_COPY_MS = 30 * 24 * 60 * 60 * 1000;

/** A file as it is now, on one side of the diff. It has no blob if it is gone. */
type CurrentFile = Pick<Anchor, "path" | "blob">;

export class Anchors {
  /** Holds a copy of each file as it was commented on, since git keeps no uncommitted version. */
  readonly #directory: string;
  readonly #followed = new WeakMap<Anchor, Anchor>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Where the line is now. */
  async follow<T extends Anchor>({ tracker, reading }: Inspection, anchor: T): Promise<T> {
    const git = tracker.state.scratch.diffGit;
    const file = await currentFile(git, reading, anchor);
    const known = this.#followed.get(anchor) ?? anchor;
    const isKnown = file.blob !== undefined && known.blob === file.blob;
    const { line, outdated } = isKnown ? known : await this.#locate(git, anchor, file);
    const followed = { ...anchor, ...file, line, ...outdated && { outdated } };
    this.#followed.set(anchor, followed);
    return followed;
  }

  /** Lets `follow` find the line after a restart too. */
  async keep({ tracker }: Inspection, { blob }: Anchor): Promise<void> {
    const content = blob && await readBlob(tracker.state.scratch.diffGit, blob);
    if (!blob || !content) return;
    await mkdir(this.#directory, { recursive: true });
    await writeFileAtomic(join(this.#directory, blob), Buffer.from(encode(content)), { mode: 0o600 });
  }

  /** Deletes the old copies that none of these anchors needs. */
  async prune(anchors: Anchor[]): Promise<void> {
    const needed = new Set(anchors.map(({ blob }) => blob));
    for (const name of await readdir(this.#directory).catch(() => [])) {
      const copy = join(this.#directory, name);
      const info = needed.has(name) ? undefined : await stat(copy).catch(() => undefined);
      if (info && Date.now() - info.mtimeMs > UNUSED_COPY_MS) await rm(copy, { force: true });
    }
  }

  async #locate(git: Git, anchor: Anchor, { blob }: CurrentFile): Promise<Pick<Anchor, "line" | "outdated">> {
    if (!blob) return { line: anchor.line, outdated: true };
    if (anchor.blob) {
      await git.ask(["hash-object", "-w", "--no-filters", "--", join(this.#directory, anchor.blob)]);
      const diff = await diffBlobs(git, anchor.blob, blob, 1).catch(() => undefined);
      const found = diff && followLine(diff, anchor.line);
      if (found) return { line: found.line, outdated: anchor.outdated || found.changed };
    }
    // The text that was commented on is unknown, and the nearest line that reads the same is the best guess.
    const line = nearestLine(await readBlob(git, blob) ?? "", anchor);
    return { line: line ?? anchor.line, outdated: anchor.outdated || (!line && anchor.blob !== undefined) };
  }
}

async function currentFile(git: Git, { files, fork, snapshot }: Reading, anchor: Anchor): Promise<CurrentFile> {
  const { path, side } = anchor;
  const current = (file: FileChange): CurrentFile => ({ path: file.path, blob: objectOf(file.version, side) });
  const changed = files.find((file) => file.path === path) ?? files.find((file) => file.oldPath === path);
  if (changed) return current(changed);

  const input = `${side === "old" ? fork : snapshot.commit}:${path}\0`;
  const found = await git.line(["cat-file", "-z", "--batch-check=%(objectname) %(objecttype)"], { input });
  const blob = /^([0-9a-f]{12})[0-9a-f]+ blob$/.exec(found)?.[1];
  if (blob) return { path, blob };
  // The diff shows no rename of a file that the base never had.
  const moved = files.find((file) => file.status === "added" && anchor.blob && current(file).blob === anchor.blob);
  return moved ? current(moved) : { path, blob: undefined };
}

function readBlob(git: Git, blob: string): Promise<string | undefined> {
  return git.run(["cat-file", "blob", blob], { maxBytes: MAX_PATCH_BYTES }).catch(() => undefined);
}

function nearestLine(content: string, { line, quote }: Anchor): number | undefined {
  const distance = (number: number): number => Math.abs(number - line);
  const same = content.split(/\r?\n/).flatMap((text, index) => shortenLine(text) === quote ? [index + 1] : []);
  return same.sort((a, b) => distance(a) - distance(b))[0];
}
