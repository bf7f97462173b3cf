// A worktree's beginning: it is made, files are copied in, the setup hook runs, and then Claude starts.

import type { Hooks, NewTask, NewWorktree, SetupReport, Task, Worktree } from "../../protocol/worktrees.ts";
import { cleanPrompt } from "../sessions/prompt_text.ts";
import type { Context } from "../context.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { chooseHook } from "../repos/config.ts";
import { createWorktree, type Creation } from "./create.ts";
import { copyIncluded } from "./include.ts";
import type { Dependencies } from "./dependencies.ts";
import type { TaskStart, WorktreeRecord } from "../repos/records.ts";
import { approveHooks } from "../repos/settings.ts";
import { labelOf } from "./worktrees.ts";

const INTERRUPTED = "Setup was cut short when Arboretum stopped";

export class Tasks implements AsyncDisposable {
  readonly #context: Context;
  readonly #deps: Dependencies;
  /** One claim for each worktree, held from the first copied file until Claude has started. */
  readonly #running = new Map<string, { stop: AbortController; done: Promise<unknown> }>();
  /** The session of each task, for one that stays on record because the store failed. */
  readonly #started = new WeakMap<TaskStart, string>();

  constructor(context: Context, deps: Dependencies) {
    this.#context = context;
    this.#deps = deps;
  }

  /** A setup that an earlier daemon left running died with it, unless it had got as far as starting Claude. */
  async recover(): Promise<void> {
    const { worktrees, worktreeSessions } = this.#deps;
    for (const [id, record] of worktrees.records.entries()) {
      if (record.setup?.state !== "running") continue;
      const outcome: Partial<WorktreeRecord> = record.task && worktreeSessions.claudeIn(id)
        ? { setup: undefined, task: undefined }
        : { setup: { state: "failed", error: INTERRUPTED } };
      await worktrees.records.set(id, { ...record, ...outcome });
      await worktrees.amend(id, {});
    }
  }

  async createWorktree({ repoId, ...request }: NewWorktree): Promise<Worktree> {
    if (request.branch.trim() === "") throw new Refusal("invalid", "Cannot create a worktree: name its branch");
    return (await this.#create(repoId, request)).worktree;
  }

  async start({ repoId, branch, base, ...task }: NewTask): Promise<Task> {
    const prompt = cleanPrompt(task.prompt ?? "") || undefined;
    return await this.#create(repoId, { branch, base, task: { ...task, prompt } });
  }

  /** Runs setup again, or with `skip` goes on without it. */
  async retry(id: string, { skip = false } = {}): Promise<Task> {
    const { worktrees } = this.#deps;
    // A run that has failed holds its claim until that is saved.
    if (skip || worktrees.records.get(id)?.setup?.state !== "running") await this.stop(id);
    const sessionId = await this.#begin(worktrees.get(id), { skip });
    return { worktree: worktrees.get(id), sessionId };
  }

  async stop(id: string): Promise<void> {
    const running = this.#running.get(id);
    running?.stop.abort(new Error("Setup was stopped"));
    await running?.done;
  }

  /** Approves the text that the user saw, and lets every worktree go on that waited for it. */
  async approve(repoId: string, seen: Hooks): Promise<void> {
    const { repos, worktrees } = this.#deps;
    await approveHooks(repos.tracker(repoId), seen);
    const waiting = worktrees.list().filter((it) => it.repoId === repoId && it.setup === "unapproved");
    await Promise.all(waiting.filter(({ id }) => !this.#running.has(id)).map((worktree) => this.#begin(worktree)));
  }

  async report(id: string): Promise<SetupReport> {
    const { repos, worktrees, scripts } = this.#deps;
    const tracker = repos.tracker(worktrees.get(id).repoId);
    const { setup, task } = worktrees.records.get(id) ?? {};
    const hook = setup?.state === "unapproved" ? await chooseHook(tracker, "setup").catch(() => "") : "";
    return {
      state: setup?.state ?? null,
      error: setup?.error ?? null,
      output: await scripts.output(id),
      unapproved: typeof hook === "string" ? null : hook,
      waitingPrompt: task ? task.prompt ?? "" : null,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#running.keys().map((id) => this.stop(id)));
  }

  async #create(repoId: string, request: Creation): Promise<Task> {
    const { repos, worktrees, worktreeSessions } = this.#deps;
    const { writes } = repos.tracker(repoId);
    const { id, discard } = await writes(async () =>
      createWorktree(await repos.current(repoId), worktrees.records, this.#context.options.home, request)
    );
    // With no hook the task starts at once, and if Claude cannot start, the request fails as a whole.
    const sessionId = await this.#begin(worktrees.get(id)).catch(async (error: unknown) => {
      if (!this.#running.has(id) && worktreeSessions.liveIn(id).length === 0) await writes(discard);
      throw error;
    });
    return { worktree: worktrees.get(id), sessionId };
  }

  /** Claims the worktree. Resolves with Claude's session if there was no hook to wait for. */
  async #begin(worktree: Worktree, { skip = false } = {}): Promise<string | null> {
    const { id } = worktree;
    if (this.#running.has(id)) throw new Refusal("conflict", `The setup of ${labelOf(worktree)} is already running`);
    const stop = new AbortController();
    const hookStarted = Promise.withResolvers<null>();
    const work = skip ? this.#finish(id) : this.#setUp(worktree, stop.signal, () => hookStarted.resolve(null));
    const result = work.finally(() => this.#running.delete(id));
    this.#running.set(id, { stop, done: result.catch(this.#context.log.failure("setup", { worktreeId: id })) });
    return await Promise.race([result, hookStarted.promise]);
  }

  async #setUp(worktree: Worktree, stop: AbortSignal, onHookStart: () => void): Promise<string | null> {
    const { id, repoId, path } = worktree;
    const { repos, scripts } = this.#deps;
    const tracker = repos.tracker(repoId);
    await this.#note(id, { setup: { state: "running" } });
    try {
      await copyIncluded(tracker.git, path, stop);
      const hook = await chooseHook(tracker, "setup");
      stop.throwIfAborted();
      if (typeof hook !== "string") {
        await this.#note(id, { setup: { state: "unapproved" } });
        return null;
      }
      if (hook !== "") {
        onHookStart();
        await scripts.run("setup", hook, tracker.record, worktree, stop);
        stop.throwIfAborted();
      }
    } catch (error) {
      await this.#fail(id, error);
      return null;
    }
    return await this.#finish(id);
  }

  /** The task stays on record until its session exists, so a crash cannot lose its prompt. */
  async #finish(id: string): Promise<string | null> {
    const { worktrees, worktreeSessions } = this.#deps;
    const { task } = worktrees.records.get(id) ?? {};
    const finished = { setup: undefined, task: undefined };
    if (!task) return await this.#note(id, finished).then(() => null);
    const sessionId = this.#started.get(task) ??
      await worktreeSessions.startClaude(id, task).catch(async (error: unknown) => {
        await this.#fail(id, error);
        throw error;
      });
    this.#started.set(task, sessionId);
    // Claude is at work, so the task has succeeded even if that cannot be saved.
    await this.#note(id, finished).catch(this.#context.log.failure("setup", { worktreeId: id }));
    return sessionId;
  }

  #fail(id: string, error: unknown): Promise<void> {
    return this.#note(id, { setup: { state: "failed", error: messageOf(error) } });
  }

  async #note(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    await this.#deps.worktrees.amend(id, change);
    this.#context.topics.publish(`setup:${id}`);
  }
}
