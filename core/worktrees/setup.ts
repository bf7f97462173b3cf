// Setting a worktree up: files are copied in, the setup hook runs, and then the task that waited for it starts.

import type { Delivery } from "../../protocol/changes.ts";
import type { Hooks, SetupReport, Task } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { newId } from "../platform/ids.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { chooseHook } from "../repos/config.ts";
import type { SetupRecord, TaskStart, WorktreeRecord } from "../repos/records.ts";
import { approveHooks } from "../repos/settings.ts";
import type { Tracker } from "../repos/tracker.ts";
import type { ScriptKey } from "../scripts/script_runner.ts";
import type { Dependencies } from "./dependencies.ts";
import { copyIncluded } from "./include.ts";
import { refuse } from "./refuse.ts";
import { scriptSpec } from "./script_spec.ts";
import { promptAbout } from "./setup_failure.ts";
import { SetupGate } from "./setup_gate.ts";
import { refuseIfUntrusted } from "./untrusted.ts";
import { labelOf } from "./worktrees.ts";

export const INTERRUPTED = "Setup was cut short when Arboretum stopped";

/** The session that the task started, if it got that far. */
type Started = string | null;

export class Setup implements AsyncDisposable {
  readonly gate: SetupGate;
  readonly #context: Context;
  readonly #deps: Dependencies;
  /** One claim for each worktree, held from the first copied file until Claude has started. */
  readonly #claims = new Map<string, { stop: AbortController; done: Promise<unknown> }>();
  /** The session of each task, for one that stays on record because the store failed. */
  readonly #started = new WeakMap<TaskStart, string>();
  readonly #closing = Promise.withResolvers<undefined>();

  constructor(context: Context, deps: Dependencies) {
    this.#context = context;
    this.#deps = deps;
    this.gate = new SetupGate(context, deps);
  }

  /** Goes on waiting for each hook that an earlier daemon started. Any other step died with that daemon. */
  async recover(): Promise<void> {
    const { worktrees, worktreeSessions, scripts } = this.#deps;
    for (const [id, { setup, task, besideSetup }] of worktrees.records.entries()) {
      this.gate.sync(id);
      if (setup?.state !== "running") continue;
      if (setup.hookStarted || scripts.isRunning(keyOf(id))) this.#claim(id, () => this.#awaitHook(id));
      else if (task && !besideSetup && worktreeSessions.agentIn(id)) await this.#finish(id);
      else await this.#fail(id, INTERRUPTED);
    }
  }

  isRunning(id: string): boolean {
    return this.#claims.has(id);
  }

  /** Resolves once the hook has started. If there is none, or Claude starts beside it, it resolves with that session. */
  async run(id: string): Promise<Started> {
    if (this.#isUntrusted(id)) return null;
    const hookStarted = Promise.withResolvers<Started>();
    const result = this.#claim(id, async (stop) => {
      const next = await this.#startHook(id, stop).catch((error: unknown) => this.#fail(id, messageOf(error)));
      if (next !== "wait") return next === "start" ? await this.#startTask(id) : null;
      // If Claude cannot start now, it is tried again after setup, and that failure is reported.
      hookStarted.resolve(await this.#startBeside(id).catch(this.#context.log.failure("setup.beside")) ?? null);
      return await this.#awaitHook(id);
    });
    return await Promise.race([result, hookStarted.promise]);
  }

  /** Runs setup again, or with `skip` goes on without it. */
  async retry(id: string, { skip = false } = {}): Promise<Task> {
    const { worktrees } = this.#deps;
    const worktree = worktrees.get(id);
    refuseIfUntrusted("set up", worktree);
    if (worktree.waiting) refuse(`set up ${labelOf(worktree)}`, "it waits in the backlog. Start it from there");
    // A run that has failed holds its claim until that is saved.
    if (skip || worktrees.get(id).setup !== "running") await this.stop(id);
    const sessionId = await (skip ? this.#claim(id, () => this.#startTask(id)) : this.run(id));
    return { worktree: worktrees.get(id), sessionId };
  }

  /** Ends the hold on a stranger's code, and goes on as for any new worktree. Doing it again changes nothing. */
  async trust(id: string): Promise<Task> {
    const { worktrees, worktreeSessions } = this.#deps;
    if (this.#isUntrusted(worktrees.get(id).id)) {
      await this.#save(id, { setup: { state: "running" } });
      await this.run(id);
    }
    return { worktree: worktrees.get(id), sessionId: worktreeSessions.agentIn(id)?.id ?? null };
  }

  async stop(id: string): Promise<void> {
    const claim = this.#claims.get(id);
    claim?.stop.abort(new Error("Setup was stopped"));
    await this.#deps.scripts.stop(keyOf(id));
    await claim?.done;
  }

  /** Gives the agent a failed setup to fix, and then its task. Setup is offered again, and holds nothing up. */
  async handToAgent(id: string): Promise<Delivery> {
    const { repos, worktrees, worktreeSessions, scripts } = this.#deps;
    const failed = (): SetupRecord => {
      const { setup } = worktrees.records.get(id) ?? {};
      if (setup?.state === "failed") return setup;
      refuse(`hand over the setup of ${labelOf(worktrees.get(id))}`, "it has not failed, or was dealt with already");
    };
    // A run that has failed holds its claim until that is saved.
    const { error = "it failed" } = failed();
    await this.#claims.get(id)?.done;
    failed();
    return await this.#claim(id, async () => {
      const { task } = worktrees.records.get(id) ?? {};
      const hook = await chooseHook(repos.tracker(worktrees.get(id).repoId), "setup").catch(() => "");
      const { output } = await scripts.output(keyOf(id));
      const held = worktreeSessions.liveIn(id).find((it) => it.id === this.gate.heldSessionIn(id));
      // Its turn waits at the gate, and would otherwise go on before the prompt had reached it.
      if (held) await worktreeSessions.interrupt(held.id);
      const script = typeof hook === "string" ? hook : "";
      const prompt = promptAbout({ error, script, output, task: held?.outcome ? undefined : task?.prompt });
      const delivery = await worktreeSessions.give(id, { ...task, prompt });
      await this.#finish(id, { state: "offered", handedOver: true });
      return delivery;
    });
  }

  /** For lock files that have changed. It holds nothing up, and leaves a setup that has not succeeded as it is. */
  async offerAgain(id: string, lockFiles: string[]): Promise<void> {
    const { repos, worktrees } = this.#deps;
    const { main, repoId } = worktrees.get(id);
    if (main || lockFiles.length === 0 || !await hasSetup(repos.tracker(repoId))) return;
    const { state = "offered", lockFiles: earlier = [] } = worktrees.records.get(id)?.setup ?? {};
    if (state !== "offered" || this.isRunning(id)) return;
    await this.#save(id, { setup: { state, lockFiles: [...new Set([...earlier, ...lockFiles])] } });
  }

  /** Approves the text that the user saw, and lets every worktree go on that waited for it. */
  async approve(repoId: string, seen: Partial<Hooks>): Promise<void> {
    const { repos, worktrees } = this.#deps;
    await approveHooks(repos.tracker(repoId), seen);
    const waiting = worktrees.list().filter((it) => it.repoId === repoId && it.setup === "unapproved");
    await Promise.all(waiting.filter(({ id }) => !this.isRunning(id)).map(({ id }) => this.run(id)));
  }

  async report(id: string): Promise<SetupReport> {
    const { repos, worktrees, scripts } = this.#deps;
    const tracker = repos.tracker(worktrees.get(id).repoId);
    const { setup, task } = worktrees.records.get(id) ?? {};
    const hook = setup?.state === "unapproved" ? await chooseHook(tracker, "setup").catch(() => "") : "";
    const heldSessionId = this.gate.heldSessionIn(id);
    return {
      state: setup?.state ?? null,
      error: setup?.error ?? null,
      ...await scripts.output(keyOf(id)),
      unapproved: typeof hook === "string" ? null : hook,
      waitingPrompt: task && !heldSessionId ? task.prompt ?? "" : null,
      ...setup?.lockFiles && { lockFiles: setup.lockFiles },
      ...setup?.handedOver && { handedOver: true },
      ...setup?.dependenciesDeleted && { dependenciesDeleted: true },
      ...heldSessionId && { heldSessionId },
    };
  }

  /** Leaves every hook running, for the next daemon to wait for. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.resolve(undefined);
    await Promise.all(this.#claims.values().map(({ done }) => done));
    this.gate.dispose();
  }

  #isUntrusted(id: string): boolean {
    return this.#deps.worktrees.records.get(id)?.setup?.state === "untrusted";
  }

  #claim<T>(id: string, work: (stop: AbortSignal) => Promise<T>): Promise<T> {
    if (this.isRunning(id)) {
      throw new Refusal("conflict", `The setup of ${labelOf(this.#deps.worktrees.get(id))} is already running`);
    }
    const stop = new AbortController();
    const result = work(stop.signal).finally(() => this.#claims.delete(id));
    this.#claims.set(id, { stop, done: result.catch(this.#context.log.failure("setup", { worktreeId: id })) });
    return result;
  }

  /** Says what comes next: to wait for the hook, to start the task since there is none, or the user's approval. */
  async #startHook(id: string, stop: AbortSignal): Promise<"wait" | "start" | "approve"> {
    const { repos, worktrees, scripts } = this.#deps;
    const worktree = worktrees.get(id);
    const tracker = repos.tracker(worktree.repoId);
    await this.#save(id, { setup: { state: "running" } });
    await copyIncluded(tracker.git, tracker.record.settings.copyFiles, worktree.path, stop);
    const hook = await chooseHook(tracker, "setup");
    stop.throwIfAborted();
    if (hook === "") return "start";
    if (typeof hook !== "string") return await this.#save(id, { setup: { state: "unapproved" } }).then(() => "approve");

    await scripts.start(keyOf(id), await scriptSpec(this.#deps, worktree, hook));
    if (stop.aborted) await scripts.stop(keyOf(id));
    await this.#save(id, { setup: { state: "running", hookStarted: true } }).catch(this.#context.log.failure("setup"));
    return "wait";
  }

  /** Starts the agent with no prompt. It gets that only once it has shown that it will stop at the gate. */
  async #startBeside(id: string): Promise<Started> {
    const { repos, worktrees, worktreeSessions } = this.#deps;
    const { task, besideSetup } = worktrees.records.get(id) ?? {};
    const running = worktreeSessions.agentIn(id);
    if (running || besideSetup?.hasTask) return running && running.id === besideSetup?.sessionId ? running.id : null;
    const { agentBesideSetup } = repos.tracker(worktrees.get(id).repoId).record.settings;
    // A slash command or a shell command can run a program with no tool call for the gate to stop.
    if (!task || !agentBesideSetup || !worktreeSessions.hasGate(task.agent) || /^[/!]/.test(task.prompt ?? "")) {
      return null;
    }
    const sessionId = newId();
    await this.#save(id, { besideSetup: { sessionId, hasTask: false } });
    await worktreeSessions.startWithoutPrompt(id, task, sessionId);
    return sessionId;
  }

  async #awaitHook(id: string): Promise<Started> {
    const ended = Promise.race([this.#closing.promise, this.#deps.scripts.failureOf(keyOf(id))]);
    await this.#giveTaskBeside(id, ended).catch(this.#context.log.failure("setup.beside", { worktreeId: id }));
    const failure = await ended;
    if (failure === undefined) return null;
    if (failure !== null) return await this.#fail(id, failure);
    // After a crash from here on, the task may have started already. An agent beside setup takes its task only once.
    if (!this.#deps.worktrees.records.get(id)?.besideSetup) {
      await this.#save(id, { setup: { state: "running" } }).catch(this.#context.log.failure("setup"));
    }
    return await this.#startTask(id);
  }

  async #giveTaskBeside(id: string, hookEnded: Promise<unknown>): Promise<void> {
    const { worktrees, worktreeSessions } = this.#deps;
    const { task, besideSetup } = worktrees.records.get(id) ?? {};
    if (!task || !besideSetup || besideSetup.hasTask) return;
    const { sessionId } = besideSetup;
    const confirmed = this.gate.untilConfirmed(id, sessionId).then(() => true);
    if (!await Promise.race([confirmed, hookEnded.then(() => false)])) return;
    if (worktreeSessions.agentIn(id)?.id !== sessionId) return;
    await worktreeSessions.startTask(id, task);
    await this.#save(id, { besideSetup: { sessionId, hasTask: true } });
  }

  /** The task stays on record until its session exists, so a crash cannot lose its prompt. */
  async #startTask(id: string): Promise<Started> {
    const { worktrees, worktreeSessions } = this.#deps;
    const { task } = worktrees.records.get(id) ?? {};
    const held = this.gate.heldSessionIn(id);
    if (!task || held) return await this.#finish(id).then(() => held ?? null);
    const sessionId = this.#started.get(task) ?? await worktreeSessions.startTask(id, task).catch(async (error) => {
      await this.#fail(id, messageOf(error));
      throw error;
    });
    this.#started.set(task, sessionId);
    // Claude is at work, so the task has succeeded even if that cannot be saved.
    await this.#finish(id).catch(this.#context.log.failure("setup", { worktreeId: id }));
    return sessionId;
  }

  async #finish(id: string, setup?: SetupRecord): Promise<void> {
    await this.gate.announceOpening(id);
    await this.#save(id, { setup, task: undefined, besideSetup: undefined });
  }

  #fail(id: string, error: string): Promise<null> {
    return this.#save(id, { setup: { state: "failed", error } }).then(() => null);
  }

  async #save(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    const { worktrees } = this.#deps;
    const record = worktrees.records.get(id);
    // A worktree on a slow or unmounted disk has a record, but no row.
    const saving = record && !worktrees.find(id)
      ? worktrees.records.set(id, { ...record, ...change })
      : worktrees.amend(id, change);
    await saving.finally(() => this.gate.sync(id));
    this.#context.topics.publish(`setup:${id}`);
  }
}

/** For a worktree that may have been torn down. Setup is only offered: it may overwrite files, or fail a second time. */
export async function setupAfterTeardown(
  tracker: Tracker,
  { setup, waiting }: Partial<WorktreeRecord> = {},
): Promise<WorktreeRecord["setup"]> {
  return setup ?? (!waiting && await hasSetup(tracker) ? { state: "offered" } : undefined);
}

async function hasSetup(tracker: Tracker): Promise<boolean> {
  return await chooseHook(tracker, "setup").catch(() => "") !== "";
}

function keyOf(worktreeId: string): ScriptKey {
  return { worktreeId, name: "setup" };
}
