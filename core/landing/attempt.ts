// One task's turn in the queue: commit, take in the base, check, land. It starts from the top each time, and skips what
// is done, so it needs no other recovery after a crash.

import { isInLine } from "../../protocol/landings.ts";
import { isAncestor, treeOf } from "../git/commits.ts";
import { diffFiles } from "../git/diff.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Tip } from "../repos/base.ts";
import { commitAll } from "../worktrees/commit.ts";
import { landNow, refuseIfIncoming, targetOf } from "../worktrees/landing.ts";
import { chooseParent } from "../worktrees/landing_commit.ts";
import { someOf } from "../worktrees/names.ts";
import { refuse } from "../worktrees/refuse.ts";
import { BRIEF_FETCH_MS, fetchFor } from "../worktrees/remotes.ts";
import { versionOf } from "../worktrees/review/changed_files.ts";
import type { Inspection } from "../worktrees/worktrees.ts";
import type { LandingServices } from "./dependencies.ts";
import { checkFailed, conflicted } from "./fixes.ts";
import { Obstacle } from "./obstacles.ts";
import type { LandingRecord } from "./records.ts";
import { takeInBase } from "./take_in_base.ts";

/** The landing was cancelled, or its base moved, while a step was being worked out. */
export class Overtaken extends Error {}

export class Attempt {
  readonly #services: LandingServices;
  readonly #id: string;
  readonly #worktreeId: string;
  readonly #action: string;

  constructor(services: LandingServices, { id, worktreeId, name }: LandingRecord) {
    [this.#services, this.#id, this.#worktreeId, this.#action] = [services, id, worktreeId, `land "${name}"`];
  }

  /** Returns when the base has moved, or when a check or a setup has been started. Otherwise it throws. */
  async run(): Promise<void> {
    const { worktrees, repos } = this.#services;
    const worktree = worktrees.get(this.#worktreeId);
    const tracker = repos.tracker(worktree.repoId);
    const unfetched = await fetchFor({ tracker, worktree, git: tracker.git }, BRIEF_FETCH_MS);
    // A change that this misses is found after each step, and before the base moves.
    let inspection = await worktrees.inspect(worktree.id, { thorough: false });
    if (inspection.reading.landed && inspection.worktree.changedFiles === 0) {
      return await this.#mark({ state: "landed", reason: "It had landed already, outside the queue" });
    }
    await this.#assertSeen(inspection);
    const base = await this.#baseOf(inspection);
    if (inspection.worktree.changedFiles > 0 || inspection.reading.operation) {
      inspection = await this.#commit(inspection);
    }
    if (!await isAncestor(inspection.git, base.commit, inspection.reading.head)) {
      inspection = await this.#update(inspection, base);
    }
    if (await this.#startsSetup(inspection) || await this.#startsCheck(inspection)) return;
    await tracker.writes(() => this.#land(inspection, unfetched));
  }

  get #record(): LandingRecord {
    const record = this.#services.landings.get(this.#id);
    if (!isInLine(record)) throw new Overtaken();
    return record;
  }

  #mark(change: Pick<LandingRecord, "state"> & Partial<LandingRecord>): Promise<void> {
    return this.#services.landings.mark(this.#record.id, change);
  }

  #amend(change: Partial<LandingRecord>): Promise<void> {
    return this.#services.landings.amend(this.#record.id, change);
  }

  /** The work must be what the user saw, or the queue's own merge of that with the base. */
  async #assertSeen({ reading }: Inspection): Promise<void> {
    const { version, merge, state } = this.#record;
    if (versionOf(reading) === version) return;
    if (reading.snapshot.commit === merge?.commit) return await this.#amend({ version: versionOf(reading) });
    const written = state === "checking" ? this.#services.checks.runner.find(this.#worktreeId)?.changedFiles ?? [] : [];
    if (written.length > 0) throw changedDuringCheck(written);
    throw new Obstacle("changed", "Its work has changed since you chose to land it");
  }

  async #baseOf(inspection: Inspection): Promise<Tip> {
    const target = targetOf(inspection, this.#action);
    if (target !== this.#record.target) await this.#amend({ target });
    if (!this.#record.withoutIncoming) refuseIfIncoming(inspection, this.#action);
    const { onto, diverged } = await chooseParent(inspection);
    if (!diverged) return onto;
    const reason =
      `${onto.name} and ${diverged.name} each have commits that the other lacks. Update ${onto.name} first`;
    throw new Obstacle("diverged", reason, true);
  }

  async #commit(before: Inspection): Promise<Inspection> {
    const { tracker, reading: { tree, snapshot, operation } } = before;
    await this.#mark({ state: "updating" });
    await commitAll(before, operation === "merge" ? `Merge into ${this.#record.name}` : this.#record.subject);
    const after = await this.#services.worktrees.inspect(this.#worktreeId);
    // A file that was too large to be read is in the tree only now.
    const files = after.reading.tree === tree
      ? []
      : await diffFiles(tracker.state.scratch.diffGit, tree, after.reading.tree);
    const changed = files.map(({ path }) => path).filter((path) => !snapshot.leftOut.has(path));
    if (changed.length > 0) {
      throw new Obstacle("changed", `Files changed while it was committed, perhaps by a git hook: ${someOf(changed)}`);
    }
    await this.#amend({ version: versionOf(after.reading) });
    return after;
  }

  async #update(before: Inspection, base: Tip): Promise<Inspection> {
    await this.#mark({ state: "updating" });
    const conflicts = await takeInBase(this.#services, before, base, ({ commit, lockFiles }) => {
      const pending = this.#record.merge?.lockFiles ?? [];
      return this.#amend({ merge: { commit, lockFiles: [...new Set([...pending, ...lockFiles])] } });
    }).catch((error: unknown) => {
      // Unlike a file in the base's checkout, one in this worktree holds up no other task.
      throw error instanceof Refusal && error.code === "in_the_way" ? new Obstacle("error", error.message) : error;
    });
    if (conflicts.length > 0) throw await conflicted(before, this.#record, base, conflicts);
    const after = await this.#services.worktrees.inspect(this.#worktreeId);
    await this.#assertSeen(after);
    return after;
  }

  async #startsSetup({ tracker, worktree }: Inspection): Promise<boolean> {
    const { setup } = this.#services;
    const { merge, ranSetup } = this.#record;
    if (merge && merge.lockFiles.length > 0 && tracker.hook("setup") !== "") {
      const lockFiles = someOf(merge.lockFiles);
      if (!tracker.record.settings.setupCanRerun) {
        await setup.offerAgain(worktree.id, merge.lockFiles);
        throw new Obstacle(
          "setup",
          `Taking in ${this.#record.target} changed ${lockFiles}, so setup may have to run again`,
        );
      }
      await this.#mark({ state: "updating", reason: `Running setup again, because ${lockFiles} changed` });
      await setup.retry(worktree.id);
      await this.#amend({ merge: { ...merge, lockFiles: [] }, ranSetup: true });
      return true;
    }
    const isUnfinished = worktree.setup !== null && worktree.setup !== "offered";
    if (isUnfinished && (ranSetup || tracker.hook("check") !== "")) {
      throw new Obstacle("setup", "Its setup has not succeeded. Run it or skip it, and land again");
    }
    return false;
  }

  async #startsCheck(inspection: Inspection): Promise<boolean> {
    const { checks } = this.#services;
    const id = this.#worktreeId;
    if (inspection.tracker.hook("check") === "" || checks.stateOf(id) === "passed") return false;
    const [subject, run] = [checks.subjectOf(id), checks.runner.find(id)];
    // A failure from before it joined may have been chance, so only the queue's own run sends a task back.
    if (subject !== undefined && this.#record.checkedSubject === subject && !checks.runner.isPending(id)) {
      if (!run?.ended || run.ended.wasStopped) throw new Obstacle("error", "Its check was stopped");
      if (run.changedFiles.length > 0) throw changedDuringCheck(run.changedFiles);
      if (!run.started) throw new Obstacle("error", `The check ${run.ended.failure}`);
      if (!run.ended.wasInterrupted) throw await checkFailed(inspection, this.#record, await checks.report(id));
    }
    await this.#mark({ state: "checking" });
    await checks.runner.request(id, { isForLanding: true });
    await this.#amend({ checkedSubject: subject });
    return true;
  }

  /** `checked` is read again, since the queue may have waited for its turn to write. */
  async #land(checked: Inspection, unfetched: string | null): Promise<void> {
    const { worktrees, checks } = this.#services;
    const inspection = await worktrees.inspect(this.#worktreeId);
    const { git, tracker, reading } = inspection;
    const hasScript = tracker.hook("check") !== "";
    const { onto, diverged } = await chooseParent(inspection);
    const isCurrent = reading.snapshot.commit === checked.reading.snapshot.commit && !diverged &&
      (!hasScript || checks.stateOf(this.#worktreeId) === "passed") && await isAncestor(git, onto.commit, reading.head);
    if (!isCurrent) throw new Overtaken();

    const { method, message, withoutIncoming } = this.#record;
    await landNow(this.#services, inspection, { method, message, withoutIncoming }, async (move, warning) => {
      if (await treeOf(git, move.after) !== reading.tree) refuse(this.#action, "the result is not what was checked");
      const remarks = [
        !hasScript && "Nothing was checked: there is no check script.",
        unfetched && `It may lack the newest commits, because ${unfetched}`,
        warning,
      ].filter((remark) => typeof remark === "string");
      await this.#amend({ move: { ...move, parent: onto.commit, remarks } });
    });
  }
}

/** Landing again commits these files, which is rarely wanted for what a check builds. */
function changedDuringCheck(files: string[]): Obstacle {
  const advice = "If the check builds them, add them to .gitignore first, or they will land too";
  return new Obstacle("changed", `Files changed while it was checked: ${someOf(files)}. ${advice}`);
}
