// Runs the check script in worktrees, a few at a time for the whole machine, and turns each run into a verdict.

import { availableParallelism } from "node:os";
import { Emitter } from "../../protocol/emitter.ts";
import type { Context } from "../context.ts";
import { diffFiles } from "../git/diff.ts";
import { messageOf } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import { requireHook } from "../repos/config.ts";
import type { Tracker } from "../repos/tracker.ts";
import type { ScriptKey, ScriptResult, ScriptSpec } from "../scripts/script_runner.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { scriptSpec } from "../worktrees/script_spec.ts";
import { type Inspection, labelOf } from "../worktrees/worktrees.ts";
import { subjectOf, type Verdicts } from "./verdicts.ts";

/** A test runner often takes every core by itself. With two, one that hangs holds up no other. */
const CHECKS_AT_ONCE = Math.min(4, Math.max(2, Math.floor(availableParallelism() / 4)));
const NICENESS = 10;
const MAX_NAMED_FILES = 100;

/** A worktree's last check. */
export interface CheckRun {
  requestedAt: number;
  /** It goes before the others, and the landing queue deals with its failure. */
  isForLanding: boolean;
  /** Missing while it is queued. */
  started?: { subject: string; tree: string; script: string };
  /** Seen to change while it ran. A run that has any is about no one set of files, and so has no verdict. */
  changedFiles: string[];
  ended?: ScriptResult & { wasStopped?: boolean };
}

export class CheckRunner extends DisposableStack {
  /** With the id of a worktree whose check was queued, or has started or ended. */
  readonly changed: Emitter<string> = new Emitter();
  readonly #context: Context;
  readonly #deps: Dependencies;
  readonly #verdicts: Verdicts;
  readonly #runs: Table<CheckRun>;
  readonly #active = new Map<string, { done: Promise<void>; stop: AbortController }>();

  constructor(context: Context, deps: Dependencies, verdicts: Verdicts) {
    super();
    [this.#context, this.#deps, this.#verdicts] = [context, deps, verdicts];
    this.#runs = context.store.table("check_runs");
    this.defer(deps.repos.refreshed.on((tracker) => this.#watchFiles(tracker)));
    this.defer(deps.worktrees.changed.on(() => this.#startNext()));
    this.defer(deps.worktrees.removed.on((id) => this.#runs.get(id) && this.#save(id, undefined)));
    this.#startNext();
  }

  find(id: string): CheckRun | undefined {
    return this.#runs.get(id);
  }

  isPending(id: string): boolean {
    const run = this.find(id);
    return run !== undefined && !run.ended;
  }

  /** Queues a check of the files as they are now. One that is under way on other files is stopped. */
  async request(id: string, { isForLanding = false } = {}): Promise<void> {
    const { started } = await this.#plan(id);
    const earlier = this.find(id);
    if (earlier?.started && (earlier.started.subject !== started.subject || earlier.changedFiles.length > 0)) {
      await this.stop(id);
    }
    const run = this.isPending(id) ? this.find(id)! : { requestedAt: Date.now(), isForLanding, changedFiles: [] };
    await this.#save(id, { ...run, isForLanding: isForLanding || run.isForLanding });
    this.#startNext();
  }

  async stop(id: string): Promise<void> {
    if (!this.isPending(id)) return;
    const active = this.#active.get(id);
    if (!active) return await this.#save(id, undefined);
    active.stop.abort();
    await this.#deps.scripts.stop(checkKey(id));
    await active.done;
  }

  /** One that an earlier daemon started needs no free place, since it is running already. */
  #startNext(): void {
    const due = this.#runs.entries().filter(([id, { ended }]) => !ended && !this.#active.has(id))
      .sort(([, a], [, b]) => +b.isForLanding - +a.isForLanding || a.requestedAt - b.requestedAt);
    for (const [id, { started }] of due.toSorted(([, a], [, b]) => +!a.started - +!b.started)) {
      const worktree = this.#deps.worktrees.find(id);
      if (!worktree || this.disposed) continue;
      if (!started && (this.#active.size >= CHECKS_AT_ONCE || worktree.setup === "running")) continue;
      const stop = new AbortController();
      const done = this.#run(id, stop.signal)
        .catch((error: unknown): ScriptResult => ({
          failure: `did not run. ${messageOf(error)}`,
          wasInterrupted: true,
        }))
        .then(async (result) => {
          this.#active.delete(id);
          await this.#amend(id, { ended: { ...result, wasStopped: stop.signal.aborted } });
          this.#startNext();
        });
      this.#active.set(id, { done, stop });
    }
  }

  async #run(id: string, stop: AbortSignal): Promise<ScriptResult> {
    const { scripts, worktrees } = this.#deps;
    const key = checkKey(id);
    const started = this.find(id)?.started ?? await this.#start(id, stop);
    const result = await scripts.resultOf(key);
    if (result.wasInterrupted) return result;

    const inspection = await worktrees.inspect(id);
    const isSame = subjectOf(inspection.worktree, inspection.reading, started.script) === started.subject;
    if (!isSame) await this.#noteChanges(inspection, { isFinal: true });
    if (isSame && this.find(id)?.changedFiles.length === 0) {
      const { failure, exitCode = null } = result;
      const { styledOutput } = await scripts.output(key);
      await this.#verdicts.add(started.subject, { at: Date.now(), failure, exitCode, styledOutput })
        .catch(this.#context.log.failure("check.save"));
    }
    return result;
  }

  /** The start is saved last, or after a crash the script's previous result would be taken for this one's. */
  async #start(id: string, stop: AbortSignal): Promise<NonNullable<CheckRun["started"]>> {
    const { scripts } = this.#deps;
    await scripts.stop(checkKey(id));
    const { spec, started } = await this.#plan(id);
    await scripts.start(checkKey(id), spec);
    await this.#amend(id, { started });
    if (stop.aborted || !this.find(id)) await scripts.stop(checkKey(id));
    return started;
  }

  async #plan(id: string): Promise<{ spec: ScriptSpec; started: NonNullable<CheckRun["started"]> }> {
    // A change that this misses is found at the end, and makes the result stale.
    const { tracker, worktree, reading } = await this.#deps.worktrees.inspect(id, { thorough: false });
    const script = await requireHook(tracker, "check", `check ${labelOf(worktree)}`);
    const usual = await scriptSpec(this.#deps, worktree, script);
    return {
      spec: { ...usual, env: { ...usual.env, CI: "1" }, niceness: NICENESS, endsWhole: true },
      started: { subject: subjectOf(worktree, reading, script), tree: reading.tree, script },
    };
  }

  /** For an edit that is taken back before the check ends. */
  #watchFiles(tracker: Tracker): void {
    for (const id of this.#active.keys()) {
      const [reading, started] = [tracker.state.worktrees.get(id)?.reading, this.find(id)?.started];
      if (reading && started && reading.tree !== started.tree) {
        this.#noteChanges({ tracker, reading, worktree: { id } }, { isFinal: false });
      }
    }
  }

  /** A new file counts only if it is there at the end, since checks make temporary ones. */
  async #noteChanges(
    { tracker, reading, worktree: { id } }: Pick<Inspection, "tracker" | "reading"> & { worktree: { id: string } },
    { isFinal }: { isFinal: boolean },
  ): Promise<void> {
    const { started } = this.find(id) ?? {};
    if (!started) return;
    // The tree that it started on is gone after a restart, if it held uncommitted work.
    const files = await diffFiles(tracker.state.scratch.diffGit, started.tree, reading.tree).catch(() => []);
    const paths = files.filter(({ status }) => isFinal || status !== "added").map(({ path }) => path);
    const suspects = isFinal && paths.length === 0 ? reading.status.changed : [];
    const run = this.find(id);
    if (run?.started !== started || run.ended) return;
    const changedFiles = [...new Set([...run.changedFiles, ...paths, ...suspects])].slice(0, MAX_NAMED_FILES);
    if (changedFiles.length > run.changedFiles.length) await this.#amend(id, { changedFiles });
  }

  async #amend(id: string, change: Partial<CheckRun>): Promise<void> {
    const run = this.find(id);
    if (run) await this.#save(id, { ...run, ...change });
  }

  /** A full disk must not leave a check running for good. */
  async #save(id: string, run: CheckRun | undefined): Promise<void> {
    if (this.disposed) return;
    const saved = this.#runs.keep(id, run).catch(this.#context.log.failure("check.save"));
    this.changed.emit(id);
    await saved;
  }
}

export function checkKey(worktreeId: string): ScriptKey {
  return { worktreeId, name: "check" };
}
