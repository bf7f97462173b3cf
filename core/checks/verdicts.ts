// What checks have found. A verdict is about a set of files and a script, whichever worktree holds those files.

import { createHash } from "node:crypto";
import type { Store } from "../platform/store/store.ts";
import type { Table } from "../platform/store/table.ts";
import type { Reading } from "../repos/reading.ts";

/** Forgetting one costs another run of the check. All of them are held in memory. */
const MAX_VERDICTS = 100;
/** A row of the store holds 64 KiB, and a character takes up to two bytes. */
const MAX_OUTPUT_CHARS = 24_000;

export interface Verdict {
  at: number;
  /** Completes "The check …". Null if it passed. */
  failure: string | null;
  exitCode: number | null;
  styledOutput: string;
}

/** A script is told its worktree's folder, so it may check another application in each. */
export function subjectOf(worktree: { repoId: string; folder?: string }, reading: Reading, script: string): string {
  const { tree, snapshot, status } = reading;
  const parts = [worktree.repoId, worktree.folder, script, tree, [...snapshot.leftOut], status.dirtySubmodules];
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url");
}

export class Verdicts {
  readonly #table: Table<Verdict>;

  constructor(store: Store) {
    this.#table = store.table("check_verdicts");
  }

  get isEmpty(): boolean {
    return this.#table.values().length === 0;
  }

  find(subject: string | undefined): Verdict | undefined {
    return subject === undefined ? undefined : this.#table.get(subject);
  }

  /** It counts from now on, even if it cannot be saved. */
  async add(subject: string, verdict: Verdict): Promise<void> {
    const saved = this.#table.keep(subject, {
      ...verdict,
      styledOutput: endOf(verdict.styledOutput, MAX_OUTPUT_CHARS),
    });
    const oldest = this.#table.entries().sort(([, a], [, b]) => b.at - a.at).slice(MAX_VERDICTS);
    await Promise.all([saved, ...oldest.map(([old]) => this.#table.delete(old))]);
  }
}

/** Whole lines, unless the last one is too long by itself. */
export function endOf(output: string, maxChars: number): string {
  if (output.length <= maxChars) return output;
  const end = output.slice(-maxChars).toWellFormed();
  return end.slice(end.slice(0, -1).indexOf("\n") + 1);
}
