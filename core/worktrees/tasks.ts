// A worktree's beginning: it is made, files are copied in, the setup hook runs, and then Claude starts.

import { MAX_PROMPT_BYTES } from "../../protocol/limits.ts";
import type { Hooks, NewTask, NewWorktree, SetupReport, Task, Worktree } from "../../protocol/worktrees.ts";
import type { Context } from "../context.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { chooseHook } from "./config.ts";
import { createWorktree, type Creation } from "./create.ts";
import { copyIncluded } from "./include.ts";
import type { Parts } from "./parts.ts";
import type { WorktreeRecord } from "./records.ts";
import { approveHooks } from "./settings.ts";
import { labelOf } from "./worktrees.ts";

const INTERRUPTED = "Setup was cut short when Arboretum stopped";

export class Tasks implements AsyncDisposable {
  readonly #context: Context;
  readonly #parts: Parts;
  readonly #running = new Map<string, { stop: AbortController; done: Promise<void> }>();

  constructor(context: Context, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** A setup that an earlier daemon left running died with it, unless it had got as far as starting Claude. */
  async recover(): Promise<void> {
    const { worktrees, crew } = this.#parts;
    for (const [id, record] of worktrees.records.entries()) {
      if (record.setup?.state !== "running") continue;
      const outcome: Partial<WorktreeRecord> = record.task && crew.claudeIn(id)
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
    if (new TextEncoder().encode(task.prompt).length > MAX_PROMPT_BYTES) {
      throw new Refusal(
        "too_large",
        `Cannot start the task: its prompt is over the limit of ${MAX_PROMPT_BYTES / 1024} KiB`,
      );
    }
    return await this.#create(repoId, { branch, base, task: { ...task, prompt: task.prompt?.trim() || undefined } });
  }

  /** Runs setup again, or with `skip` goes on without it. */
  async retry(id: string, { skip = false } = {}): Promise<Task> {
    const worktree = this.#parts.worktrees.get(id);
    if (skip) await this.stop(id);
    else if (this.#parts.worktrees.records.get(id)?.setup?.state === "running") {
      throw new Refusal("conflict", `The setup of ${labelOf(worktree)} is already running`);
    }
    const sessionId = skip ? await this.#finish(id) : await this.#setUp(worktree);
    return { worktree: this.#parts.worktrees.get(id), sessionId };
  }

  async stop(id: string): Promise<void> {
    const running = this.#running.get(id);
    running?.stop.abort();
    await running?.done;
  }

  /** Approves the text that the user saw, and lets every worktree go on that waited for it. */
  async approve(repoId: string, seen: Hooks): Promise<void> {
    const { repos, worktrees } = this.#parts;
    await approveHooks(repos.tracker(repoId), seen);
    const waiting = worktrees.list().filter((it) => it.repoId === repoId && it.setup === "unapproved");
    await Promise.all(waiting.map((worktree) => this.#setUp(worktree)));
  }

  async report(id: string): Promise<SetupReport> {
    const { repos, worktrees, hooks } = this.#parts;
    const tracker = repos.tracker(worktrees.get(id).repoId);
    const { setup, task } = worktrees.records.get(id) ?? {};
    const hook = setup?.state === "unapproved" ? await chooseHook(tracker, "setup").catch(() => "") : "";
    return {
      state: setup?.state ?? null,
      error: setup?.error ?? null,
      output: await hooks.output(id),
      unapproved: typeof hook === "string" ? null : hook,
      waitingPrompt: task ? task.prompt ?? "" : null,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#running.keys().map((id) => this.stop(id)));
  }

  async #create(repoId: string, request: Creation): Promise<Task> {
    const { repos, worktrees } = this.#parts;
    const { writes } = repos.tracker(repoId);
    const { id, discard } = await writes.run(async () =>
      createWorktree(await repos.current(repoId), worktrees.records, this.#context.options.home, request)
    );
    // With no hook the task starts at once, and if Claude cannot start, the request fails as a whole.
    const sessionId = await this.#setUp(worktrees.get(id)).catch(async (error: unknown) => {
      await writes.run(discard);
      throw error;
    });
    return { worktree: worktrees.get(id), sessionId };
  }

  /** Resolves with Claude's session if there was no hook to wait for. */
  async #setUp(worktree: Worktree): Promise<string | null> {
    const { id, repoId, path } = worktree;
    const { repos, hooks } = this.#parts;
    const tracker = repos.tracker(repoId);
    await this.#note(id, { setup: { state: "running" } });
    const hook = await copyIncluded(tracker.git, path).then(() => chooseHook(tracker, "setup"))
      .catch((error: unknown) => this.#fail(id, error));
    if (hook === "") return await this.#finish(id);
    if (typeof hook === "object") await this.#note(id, { setup: { state: "unapproved" } });
    if (typeof hook !== "string") return null;

    const stop = new AbortController();
    const done = hooks.run("setup", hook, tracker.record, worktree, stop.signal)
      .then(async () => void await this.#finish(id), (error: unknown) => this.#fail(id, error))
      .catch(this.#context.log.failure("setup", { worktreeId: id }))
      .finally(() => this.#running.get(id)?.stop === stop && this.#running.delete(id));
    this.#running.set(id, { stop, done });
    return null;
  }

  /** The task stays on record until its session exists, so a crash cannot lose its prompt. */
  async #finish(id: string): Promise<string | null> {
    const { worktrees, crew } = this.#parts;
    const { task } = worktrees.records.get(id) ?? {};
    try {
      const sessionId = task ? await crew.startClaude(id, task) : null;
      await this.#note(id, { setup: undefined, task: undefined });
      return sessionId;
    } catch (error) {
      await this.#fail(id, error);
      throw error;
    }
  }

  #fail(id: string, error: unknown): Promise<void> {
    return this.#note(id, { setup: { state: "failed", error: messageOf(error) } });
  }

  async #note(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    await this.#parts.worktrees.amend(id, change);
    this.#context.topics.publish(`setup:${id}`);
  }
}
