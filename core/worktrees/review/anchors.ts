// Follows a commented line through later edits of its file.

import { Buffer } from "node:buffer";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Anchor, type FileChange, shortenLine } from "../../../protocol/changes.ts";
import { objectOf } from "../../git/diff.ts";
import { encode } from "../../git/encoding.ts";
import { diffBlobs, followRange, readBlob } from "../../git/patch.ts";
import type { Git } from "../../git/run.ts";
import { writeFileAtomic } from "../../platform/atomic_write.ts";
import type { Inspection } from "../worktrees.ts";
import { blobOnDisk } from "./browse.ts";
import { deleteUnused } from "./unused.ts";

/** A file as it is now, on one side of the diff. It has no blob if it is gone. */
type CurrentFile = Pick<Anchor, "path" | "blob">;
type Position = Pick<Anchor, "line" | "endLine" | "outdated">;

export class Anchors {
  /** Holds a copy of each file as it was commented on, since git keeps no uncommitted version. */
  readonly #directory: string;
  readonly #followed = new WeakMap<Anchor, Anchor>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Where the line is now. */
  async follow<T extends Anchor>(inspection: Inspection, anchor: T): Promise<T> {
    const git = inspection.tracker.state.scratch.diffGit;
    const file = await currentFile(inspection, anchor);
    const known = this.#followed.get(anchor) ?? anchor;
    const isKnown = file.blob !== undefined && known.blob === file.blob;
    const { line, endLine = line, outdated } = isKnown ? known : await this.#locate(git, anchor, file);
    const range = anchor.endLine ? { endLine: endLine > line ? endLine : undefined } : {};
    const followed = { ...anchor, ...file, line, ...range, ...outdated && { outdated } };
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
  prune(anchors: Anchor[]): Promise<void> {
    return deleteUnused(this.#directory, anchors.map(({ blob }) => blob));
  }

  async #locate(git: Git, anchor: Anchor, { blob }: CurrentFile): Promise<Position> {
    const { line: first, endLine: last = first } = anchor;
    if (!blob) return { line: first, endLine: last, outdated: true };
    if (anchor.blob) {
      await git.ask(["hash-object", "-w", "--no-filters", "--", join(this.#directory, anchor.blob)]);
      const diff = await diffBlobs(git, anchor.blob, blob, { contextLines: 1 }).catch(() => undefined);
      const found = diff && followRange(diff, first, last);
      if (found) return { ...found, outdated: anchor.outdated || found.changed };
    }
    // The text that was commented on is unknown, and the nearest line that reads the same is the best guess.
    const nearest = nearestLine(await readBlob(git, blob) ?? "", anchor);
    const line = nearest ?? first;
    return { line, endLine: line + last - first, outdated: anchor.outdated || (!nearest && anchor.blob !== undefined) };
  }
}

async function currentFile(inspection: Inspection, anchor: Anchor): Promise<CurrentFile> {
  const { tracker: { state: { scratch: { diffGit: git } } }, reading: { files, fork, snapshot } } = inspection;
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
  if (moved) return current(moved);
  // An ignored file is in no commit.
  return { path, blob: side === "new" ? await blobOnDisk(inspection, path) : undefined };
}

function nearestLine(content: string, { line, quote }: Anchor): number | undefined {
  const distance = (number: number): number => Math.abs(number - line);
  const same = content.split(/\r?\n/).flatMap((text, index) => shortenLine(text) === quote ? [index + 1] : []);
  return same.sort((a, b) => distance(a) - distance(b))[0];
}
