// The conflict radar: which worktrees would really conflict with each other, or with their base.

import { dirname } from "node:path";
import type { Worktree } from "../../protocol/worktrees.ts";
import { pathsOf } from "../git/diff.ts";
import { mergeAll } from "../git/merge.ts";
import type { Git } from "../git/run.ts";
import type { Reading } from "./reading.ts";

type Conflicts = Worktree["conflicts"];
type Pair = [string, string];

/** Bounds one git process, so that each stays far from its deadline. */
const MERGES_AT_ONCE = 250;

/** Where a worktree's changes lie, which says cheaply who cannot conflict with it. */
interface Footprint {
  id: string;
  reading: Reading;
  paths: Set<string>;
  /** The directories above `paths`: a sibling may have made a file of one. */
  directories: Set<string>;
  /** Directories that files were moved out of, and those that got new files: git takes the two for a conflict. */
  vacated: Set<string>;
  filled: Set<string>;
}

export class ConflictDetector {
  /** Conflicting files by pair of commits. A snapshot's id depends only on its content, so these stay true. */
  #known = new Map<string, string[]>();

  /** `git` must be the scratch one that the snapshots were taken with. */
  async scan(git: Git, readings: Map<string, Reading>): Promise<Map<string, Conflicts>> {
    const active = [...readings].filter(([, reading]) => hasUnlandedWork(reading)).map(footprint);
    const siblings = active.flatMap((a, index) =>
      active.slice(index + 1).filter((b) => meet(a, b)).map((b) => ({ a, b }))
    );
    const withBase = ({ reading: { base, fork, snapshot } }: Footprint): Pair[] =>
      base.isOwn ? [] : base.tips.filter((tip) => tip !== fork).map((tip) => [tip, snapshot.commit]);
    const between = (a: Footprint, b: Footprint): Pair => [a.reading.snapshot.commit, b.reading.snapshot.commit];
    await this.#merge(git, [...active.flatMap(withBase), ...siblings.map(({ a, b }) => between(a, b))]);

    const conflicts = new Map<string, Conflicts>(active.map(({ id }) => [id, []]));
    const ofBase = new Map(active.map((it) => [it, new Set(withBase(it).flatMap((pair) => this.#files(pair)))]));
    for (const [{ id }, files] of ofBase) {
      if (files.size > 0) conflicts.get(id)?.push({ worktreeId: null, files: [...files] });
    }
    for (const { a, b } of siblings) {
      // A sibling that is further along the base carries the base's changes, and those are not its doing.
      const inherited = (file: string, own: Footprint, other: Footprint): boolean =>
        ofBase.get(own)?.has(file) === true && !other.paths.has(file);
      const files = this.#files(between(a, b)).filter((file) => !inherited(file, a, b) && !inherited(file, b, a));
      if (files.length === 0) continue;
      conflicts.get(a.id)?.push({ worktreeId: b.id, files });
      conflicts.get(b.id)?.push({ worktreeId: a.id, files });
    }
    return conflicts;
  }

  #files(pair: Pair): string[] {
    return this.#known.get(pair.join()) ?? [];
  }

  /** Afterwards exactly these pairs are known. */
  async #merge(git: Git, pairs: Pair[]): Promise<void> {
    const unknown = pairs.filter((pair) => !this.#known.has(pair.join()));
    while (unknown.length > 0) {
      const batch = unknown.splice(0, MERGES_AT_ONCE);
      const merges = await mergeAll(git, batch);
      batch.forEach((pair, index) => this.#known.set(pair.join(), merges[index]?.conflicts ?? []));
    }
    this.#known = new Map(pairs.map((pair) => [pair.join(), this.#files(pair)]));
  }
}

export function hasUnlandedWork({ files, landed, status }: Reading): boolean {
  return files.length > 0 && (!landed || status.changed.length > 0);
}

/** A set of worktrees that conflict neither with their base nor with each other, favouring the least entangled. */
export function landTogether(candidates: Pick<Worktree, "id" | "conflicts">[]): string[] {
  const chosen = new Set<string>();
  for (const { id, conflicts } of candidates.toSorted((a, b) => a.conflicts.length - b.conflicts.length)) {
    if (conflicts.every(({ worktreeId }) => worktreeId !== null && !chosen.has(worktreeId))) chosen.add(id);
  }
  return [...chosen];
}

function footprint([id, reading]: [string, Reading]): Footprint {
  const { files } = reading;
  const paths = pathsOf(files);
  const arrived = files.filter(({ status }) => status === "added" || status === "renamed");
  return {
    id,
    reading,
    paths: new Set(paths),
    directories: new Set(paths.flatMap(ancestors)),
    vacated: new Set(files.flatMap(({ oldPath }) => ancestors(oldPath ?? ""))),
    filled: new Set(arrived.flatMap(({ path }) => ancestors(path))),
  };
}

function meet(a: Footprint, b: Footprint): boolean {
  const reaches = (from: Footprint, to: Footprint): boolean =>
    !from.paths.isDisjointFrom(to.directories) || !from.vacated.isDisjointFrom(to.filled);
  return !a.paths.isDisjointFrom(b.paths) || reaches(a, b) || reaches(b, a);
}

function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === "." ? [] : [parent, ...ancestors(parent)];
}
