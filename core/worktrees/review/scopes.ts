// What each scope of the Changes view compares: all work, one turn, uncommitted work, or work since the last review.

import type { FileChange, Scope } from "../../../protocol/changes.ts";
import { diffFiles } from "../../git/diff.ts";
import type { Git } from "../../git/run.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Reading } from "../../repos/reading.ts";
import type { Inspection } from "../worktrees.ts";
import { filesOf, withUnread } from "./changed_files.ts";
import type { ReviewedVersions } from "./reviewed.ts";

export interface Comparison {
  /** Reads both sides of every file. */
  git: Git;
  files: FileChange[];
}

export interface TurnSource {
  /** Refuses a turn that it does not know. */
  range(worktreeId: string, turnId: string): Promise<{ files: FileChange[] }>;
}

export class Scopes {
  readonly #turns: TurnSource;
  readonly #reviewed: ReviewedVersions;
  /** A page asks for the diff of each file in turn, and they all need the same comparison. */
  readonly #last = new WeakMap<Reading, { key: string; comparison: Comparison }>();

  constructor(turns: TurnSource, reviewed: ReviewedVersions) {
    this.#turns = turns;
    this.#reviewed = reviewed;
  }

  async compare(inspection: Inspection, { turn, scope }: Scope): Promise<Comparison> {
    const { worktree: { id }, tracker, reading } = inspection;
    const { head, snapshot } = reading;
    const git = tracker.state.scratch.diffGit;
    if (turn && scope) throw new Refusal("invalid", 'Cannot use both "turn" and "scope": choose one');

    if (turn) return { git, files: withUnread((await this.#turns.range(id, turn)).files, new Map(), reading) };
    if (scope === "uncommitted") {
      return await this.#remember(reading, scope, async () => ({
        git,
        files: withUnread(await diffFiles(git, head, snapshot.commit), snapshot.leftOut, reading),
      }));
    }

    const all = { git, files: filesOf(reading) };
    const reviewed = scope === "unreviewed" && this.#reviewed.find(id);
    if (!reviewed) return all;
    return await this.#remember(reading, reviewed.store, async () => {
      const before = await this.#reviewed.carryOver(inspection, reviewed);
      if (!before) return all;
      const stamps = new Map(reviewed.leftOut);
      const leftOut = new Map([...snapshot.leftOut].filter(([path, stamp]) => stamps.get(path) !== stamp));
      const files = await diffFiles(before.git, before.tree, snapshot.commit);
      return { git: before.git, files: withUnread(files, leftOut, reading) };
    });
  }

  async #remember(reading: Reading, key: string, compare: () => Promise<Comparison>): Promise<Comparison> {
    const last = this.#last.get(reading);
    const comparison = last?.key === key ? last.comparison : await compare();
    this.#last.set(reading, { key, comparison });
    return comparison;
  }
}
