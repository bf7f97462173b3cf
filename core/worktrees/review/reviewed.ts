// The work as it was when the user last reviewed it. It is kept as a git pack in the data directory, since it may be in
// no commit: the scratch store forgets it, and a ref would write into the repository.

import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { scaffoldCommit } from "../../git/commits.ts";
import { mergeAll } from "../../git/merge.ts";
import { type Git, nulTerminated } from "../../git/run.ts";
import { newId } from "../../platform/ids.ts";
import type { ReviewedWork } from "../../repos/records.ts";
import type { Inspection } from "../worktrees.ts";
import { versionOf } from "./changed_files.ts";
import type { ReviewRecords } from "./records.ts";
import { deleteUnused } from "./unused.ts";

export class ReviewedVersions {
  readonly #records: ReviewRecords;
  readonly #directory: string;
  readonly #inTurn = pLimit(1);

  constructor(records: ReviewRecords, directory: string) {
    this.#records = records;
    this.#directory = directory;
  }

  find(id: string): ReviewedWork | undefined {
    return this.#records.get(id).reviewed;
  }

  /** Takes the work as reviewed, in place of the earlier version. */
  keep({ worktree: { id }, tracker, reading }: Inspection): Promise<void> {
    return this.#inTurn(async () => {
      const { fork, snapshot, own } = reading;
      const git = tracker.state.scratch.diffGit;
      const commit = await scaffoldCommit(git, `${snapshot.commit}^{tree}`, [fork], "Reviewed work");
      const store = newId();
      const packs = join(this.#directory, store, "pack");
      await mkdir(packs, { recursive: true, mode: 0o700 });
      const input = [commit, ...own.restOn.map((base) => `^${base}`), ""].join("\n");
      await git.run(["pack-objects", "--revs", "--quiet", "--window=0", join(packs, "pack")], { input });

      const earlier = this.find(id);
      const version = versionOf(reading);
      const reviewed = { at: Date.now(), version, commit, fork, store, leftOut: [...snapshot.leftOut] };
      await this.#records.save(id, { reviewed });
      if (earlier) await rm(join(this.#directory, earlier.store), { recursive: true, force: true });
      await deleteUnused(this.#directory, this.#records.all().map((it) => it.reviewed?.store));
    });
  }

  /**
   * The tree that the worktree would hold if only its base had moved since the review, and a git that can read it.
   * Undefined if the reviewed objects are gone.
   */
  async carryOver(inspection: Inspection, work: ReviewedWork): Promise<{ git: Git; tree: string } | undefined> {
    const { tracker: { state: { scratch } }, reading: { path, fork } } = inspection;
    // Git splits the value at colons, unless it is quoted.
    const objects = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(this.#directory, work.store)) };
    const git = scratch.diffGit.with(objects);
    if (!await git.ask(["rev-parse", `${work.commit}~^{tree}`])) return undefined;
    if (fork === work.fork) return { git, tree: work.commit };

    const base = await scaffoldCommit(git, `${fork}^{tree}`, [work.fork], "The base since the review");
    const { tree, conflicts } = (await mergeAll(git, [[base, work.commit]]))[0]!;
    if (conflicts.length === 0) return { git, tree };
    // Nobody has reviewed how a conflict was resolved, so all of the work in such a file is shown again.
    return await scratch.withEmptyIndex(path, async (empty) => {
      const indexed = empty.with({ ...objects, GIT_LITERAL_PATHSPECS: "1" });
      await indexed.run(["read-tree", tree]);
      const reset = ["reset", "--quiet", "--no-refresh", "--pathspec-from-file=-", "--pathspec-file-nul", fork];
      await indexed.run(reset, { input: nulTerminated(conflicts) });
      return { git, tree: await indexed.line(["write-tree", "--missing-ok"]) };
    });
  }
}
