// How each worktree's check stands for the files that it holds now, and which failures the user has yet to deal with.

import { isDeepStrictEqual } from "node:util";
import type { CheckReport } from "../../protocol/check_report.ts";
import type { CheckAlert, CheckState } from "../../protocol/checks.ts";
import type { Hooks } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import type { Table } from "../platform/store/table.ts";
import { readableOutput } from "../scripts/output.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import { checkKey, CheckRunner } from "./check_runner.ts";
import { subjectOf, Verdicts } from "./verdicts.ts";

interface AlertRecord extends CheckAlert {
  /** It lapses when the files change. Missing for a script that cannot run, which lapses when it can. */
  subject?: string;
}

export class Checks extends DisposableStack {
  readonly runner: CheckRunner;
  readonly #context: Context;
  readonly #deps: Dependencies;
  readonly #verdicts: Verdicts;
  readonly #alerts: Table<AlertRecord>;

  constructor(context: Context, deps: Dependencies) {
    super();
    [this.#context, this.#deps] = [context, deps];
    this.#verdicts = new Verdicts(context.store);
    this.#alerts = context.store.table("check_alerts");
    this.runner = this.use(new CheckRunner(context, deps, this.#verdicts));
    this.defer(this.runner.changed.on((id) => this.#onRun(id)));
    this.defer(deps.repos.refreshed.on(({ state }) => state.worktrees.forEach(({ id }) => this.#show(id))));
    this.defer(deps.worktrees.removed.on((id) => this.dismiss(id)));
    for (const { id } of deps.worktrees.list()) this.#show(id);
  }

  /** Names the files that the worktree holds and the script together. Undefined without a script that may run. */
  subjectOf(id: string): string | undefined {
    const worktree = this.#deps.worktrees.get(id);
    const tracker = this.#deps.repos.tracker(worktree.repoId);
    const [script, reading] = [tracker.hook("check"), tracker.state.worktrees.get(id)?.reading];
    return script && typeof script === "string" && reading ? subjectOf(worktree, reading, script) : undefined;
  }

  stateOf(id: string): CheckState | null {
    const run = this.runner.find(id);
    if (run && !run.ended) return run.started ? "running" : "queued";
    if (!run && this.#verdicts.isEmpty) return null;
    const subject = this.subjectOf(id);
    const verdict = this.#verdicts.find(subject);
    if (verdict) return verdict.failure ? "failed" : "passed";
    if (!run || this.#scriptOf(id) === "") return null;
    return run.ended?.wasInterrupted && (run.started?.subject ?? subject) === subject ? "failed" : "stale";
  }

  async report(id: string): Promise<CheckReport> {
    const { worktrees, scripts } = this.#deps;
    await worktrees.catchUp();
    const [state, run, script] = [this.stateOf(id), this.runner.find(id), this.#scriptOf(id)];
    const verdict = this.runner.isPending(id) ? undefined : this.#verdicts.find(this.subjectOf(id));
    const { failure, exitCode = null } = verdict ?? run?.ended ?? {};
    return {
      state,
      exitCode,
      error: script instanceof Error ? script.message : failure ? `The check ${failure}` : null,
      ...!verdict && run?.started ? await scripts.output(checkKey(id)) : readableOutput(verdict?.styledOutput ?? ""),
      changedFiles: !verdict && run ? run.changedFiles : [],
      unapproved: typeof script === "string" || script instanceof Error ? null : script,
    };
  }

  /** Puts the check in Needs you. */
  alert(id: string, message: string): void {
    this.#setAlert(id, { since: Date.now(), message, subject: this.subjectOf(id) });
  }

  dismiss(id: string): void {
    if (this.#alerts.get(id)) this.#setAlert(id, undefined);
  }

  #scriptOf(id: string): string | Hooks | Error {
    return this.#deps.repos.tracker(this.#deps.worktrees.get(id).repoId).hook("check");
  }

  #onRun(id: string): void {
    const { ended, isForLanding } = this.runner.find(id) ?? {};
    const repoId = this.#deps.worktrees.find(id)?.repoId;
    if (!repoId) return;
    const isNews = ended?.failure && !ended.wasStopped && !isForLanding && this.stateOf(id) === "failed";
    if (isNews) this.alert(id, `The check ${ended.failure}`);
    else this.dismiss(id);
    // Its verdict also holds for a sibling with the same files.
    for (const sibling of this.#deps.worktrees.list()) if (sibling.repoId === repoId) this.#show(sibling.id);
    this.#context.topics.publish(`check:${id}`);
  }

  #setAlert(id: string, alert: AlertRecord | undefined): void {
    this.#alerts.keep(id, alert).catch(this.#context.log.failure("check.save"));
    this.#show(id);
  }

  #show(id: string): void {
    const { worktrees } = this.#deps;
    const before = worktrees.find(id);
    if (!before) return;
    const [state, alert] = [this.stateOf(id), this.#alerts.get(id)];
    const holds = alert && alert.subject === this.subjectOf(id) &&
      (alert.subject ? state === "failed" : typeof this.#scriptOf(id) !== "string");
    const checkAlert = holds ? { since: alert.since, message: alert.message } : undefined;
    if (state === (before.check?.state ?? null) && isDeepStrictEqual(checkAlert, before.checkAlert)) return;
    worktrees.annotate(id, { check: state && { state }, checkAlert });
    this.#context.topics.publish(`check:${id}`);
  }
}
