// Which worktrees would really conflict with each other, or with their base.

import type { Worktree } from "../../protocol/worktrees.ts";
import { pathsOf } from "../git/diff.ts";
import { mergeAll } from "../git/merge.ts";
import { foldersOf } from "../git/pathspec.ts";
import type { Git } from "../git/run.ts";
import { type Squash, withSquashAsMerge } from "../git/squash.ts";
import { namedTips } from "./base.ts";
import type { Reading } from "./reading.ts";

type Conflicts = Worktree["conflicts"];
/** One side of a trial merge. */
interface Side {
  commit: string;
  squash?: Squash;
}
type Pair = [ours: Side, theirs: Side];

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
    const between = (a: Footprint, b: Footprint): Pair => [sideOf(a.reading), sideOf(b.reading)];
    const withBases = active.flatMap(({ reading }) => withBase(reading).map(({ pair }) => pair));
    await this.#merge(git, [...withBases, ...siblings.map(({ a, b }) => between(a, b))]);

    const conflicts = new Map(active.map(({ id, reading }) => [id, this.#conflictsWithBase(reading)]));
    const ofBase = new Map(active.map((it) => [it, new Set(conflicts.get(it.id)?.[0]?.files)]));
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

  #conflictsWithBase(reading: Reading): Conflicts {
    const conflicting = withBase(reading).filter(({ pair }) => this.#files(pair).length > 0);
    const ref = conflicting[0]?.name;
    const files = [...new Set(conflicting.flatMap(({ pair }) => this.#files(pair)))];
    return ref ? [{ worktreeId: null, files, ...ref !== reading.base.name && { ref } }] : [];
  }

  #files(pair: Pair): string[] {
    return this.#known.get(keyOf(pair)) ?? [];
  }

  /** Afterwards exactly these pairs are known. */
  async #merge(git: Git, pairs: Pair[]): Promise<void> {
    const unknown = pairs.filter((pair) => !this.#known.has(keyOf(pair)));
    while (unknown.length > 0) {
      const batch = unknown.splice(0, MERGES_AT_ONCE);
      const commits: [string, string][] = [];
      for (const [a, b] of batch) {
        commits.push([
          await withSquashAsMerge(git, a.commit, b.squash),
          await withSquashAsMerge(git, b.commit, a.squash),
        ]);
      }
      const merges = await mergeAll(git, commits);
      batch.forEach((pair, index) => this.#known.set(keyOf(pair), merges[index]?.conflicts ?? []));
    }
    this.#known = new Map(pairs.map((pair) => [keyOf(pair), this.#files(pair)]));
  }
}

function sideOf({ snapshot, own }: Reading): Side {
  return { commit: snapshot.commit, squash: own.unmergedSquash };
}

function withBase(reading: Reading): { name: string; pair: Pair }[] {
  const moved = reading.base.isOwn ? [] : namedTips(reading.base).filter(({ commit }) => commit !== reading.fork);
  return moved.map(({ name, commit }) => ({ name, pair: [{ commit }, sideOf(reading)] }));
}

function keyOf(pair: Pair): string {
  return pair.map(({ commit, squash }) => commit + (squash?.source ?? "")).join();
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
    directories: foldersOf(paths),
    vacated: foldersOf(files.flatMap(({ oldPath }) => oldPath ?? [])),
    filled: foldersOf(arrived.map(({ path }) => path)),
  };
}

function meet(a: Footprint, b: Footprint): boolean {
  const reaches = (from: Footprint, to: Footprint): boolean =>
    !from.paths.isDisjointFrom(to.directories) || !from.vacated.isDisjointFrom(to.filled);
  return !a.paths.isDisjointFrom(b.paths) || reaches(a, b) || reaches(b, a);
}
