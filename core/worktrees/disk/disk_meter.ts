// Measures what worktrees, the trash and checkpoints take on disk. Nothing here runs until it is asked to.

import pLimit from "p-limit";
import type { DiskUse, MeasuredFolder } from "../../../protocol/disk.ts";
import { branchName } from "../../../protocol/standing.ts";
import { bytesIn } from "../../platform/folders.ts";
import { messageOf } from "../../platform/refusal.ts";
import type { Tracker } from "../../repos/tracker.ts";
import { CHECKPOINT_REFS } from "../checkpoints/records.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Trash } from "../trash/trash.ts";
import { findDependencies } from "./dependency_folders.ts";
import { obstacleToFreeing } from "./free.ts";

/** More would only compete for the disk with the agents at work. */
const FOLDERS_AT_ONCE = 3;

type Size = Pick<MeasuredFolder, "bytes" | "dependencies">;

export class DiskMeter {
  readonly #deps: Dependencies;
  readonly #trash: Trash;
  readonly #limit = pLimit(FOLDERS_AT_ONCE);
  #underWay?: Promise<DiskUse>;

  constructor(deps: Dependencies, trash: Trash) {
    [this.#deps, this.#trash] = [deps, trash];
  }

  /** Calls made meanwhile share one pass. */
  measure(): Promise<DiskUse> {
    return this.#underWay ??= this.#measureAll().finally(() => this.#underWay = undefined);
  }

  async #measureAll(): Promise<DiskUse> {
    const { repos, worktrees } = this.#deps;
    await worktrees.catchUp();
    const live = worktrees.list().filter(({ main }) => !main).map((worktree) => {
      const tracker = repos.tracker(worktree.repoId);
      const about = { id: worktree.id, repoName: tracker.record.name, name: branchName(worktree) };
      return this.#folder({ ...about, obstacle: obstacleToFreeing(this.#deps, worktree) }, async () => {
        tracker.refuseIfHung();
        const dependencies = await findDependencies(tracker.git.at(worktree.path));
        return { dependencies, bytes: await bytesIn(worktree.path) };
      });
    });
    const trashed = this.#trash.list().map((entry) =>
      this.#folder({ id: entry.id, repoName: entry.repoName, name: branchName(entry), obstacle: null }, async () => ({
        dependencies: await findDependencies(await this.#trash.gitIn(entry.id)),
        bytes: await this.#trash.measure(entry.id),
      }), entry.bytes)
    );
    const checkpoints = repos.trackers().map((tracker) => this.#limit(() => checkpointsIn(tracker)));
    return {
      worktrees: await largestFirst(live),
      trash: await largestFirst(trashed),
      checkpoints: await largestFirst(checkpoints),
    };
  }

  /** A folder that cannot be read is listed with the reason, and with the size that it is known to have had. */
  #folder(
    about: Omit<MeasuredFolder, keyof Size>,
    measure: () => Promise<Size>,
    knownBytes: number | null = null,
  ): Promise<MeasuredFolder> {
    return this.#limit(measure).then(
      (size) => ({ ...about, ...size }),
      (error: unknown) => ({ ...about, bytes: knownBytes, dependencies: [], obstacle: messageOf(error) }),
    );
  }
}

async function checkpointsIn({ git, record, isHung }: Tracker): Promise<DiskUse["checkpoints"][number]> {
  const onlyTheirs = [`--glob=${CHECKPOINT_REFS}`, "--not", "--branches", "--remotes", "--tags"];
  const bytes = isHung
    ? null
    : await git.line(["rev-list", "--disk-usage", "--objects", ...onlyTheirs]).then(Number, () => null);
  return { repoId: record.id, repoName: record.name, bytes };
}

async function largestFirst<T extends { bytes: number | null }>(items: Promise<T>[]): Promise<T[]> {
  return (await Promise.all(items)).sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0));
}
