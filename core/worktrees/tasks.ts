// Starting a task: a worktree from the freshest base, its setup, and then its agent.

import type { NewTask, NewWorktree, Task, Worktree } from "../../protocol/worktrees.ts";
import { Refusal } from "../platform/refusal.ts";
import type { WaitingRecord } from "../repos/records.ts";
import { cleanPrompt } from "../sessions/prompt_text.ts";
import { createWorktree, type Creation } from "./create.ts";
import type { Dependencies } from "./dependencies.ts";
import { cleanFolder } from "./folder.ts";
import { BRIEF_FETCH_MS, remoteOf, tryFetch } from "./remotes.ts";
import { INTERRUPTED, type Setup } from "./setup.ts";
import { waitFor } from "./waiting.ts";

export class Tasks {
  readonly #deps: Dependencies;
  readonly #setup: Setup;
  readonly #home: string;

  constructor(deps: Dependencies, setup: Setup, home: string) {
    this.#deps = deps;
    this.#setup = setup;
    this.#home = home;
  }

  /** A `requestId` that has made a worktree already gets that one. */
  async start(
    request: NewTask & Pick<Creation, "origin" | "attempt">,
    requestId?: string,
  ): Promise<Task> {
    const { repoId, branch, base: named, folder: typed, origin, attempt, when, after, ...task } = request;
    const made = requestId && await this.#madeBy(requestId);
    if (made) return made;
    const prompt = cleanPrompt(task.prompt ?? "") || undefined;
    const folder = cleanFolder(typed);
    await this.#deps.worktreeSessions.checkTask(task);
    const base = named?.trim() || (after && this.#deps.worktrees.get(after).base);
    const waiting = after || when === "slot" ? this.#waitingFor({ ...request, base }) : undefined;
    const creation = { branch, base, folder, origin, attempt, waiting, requestId };
    return await this.#create(repoId, { ...creation, task: { ...task, prompt } });
  }

  /** A worktree and its setup, with no agent. */
  async createWorktree({ repoId, ...request }: NewWorktree & Pick<Creation, "origin">): Promise<Worktree> {
    if (request.branch.trim() === "") throw new Refusal("invalid", "Cannot create a worktree: name its branch");
    return (await this.#create(repoId, request)).worktree;
  }

  #waitingFor({ repoId, base = "", after, origin }: NewTask & Pick<Creation, "origin">): WaitingRecord {
    if (origin?.isUntrusted) {
      throw new Refusal("invalid", "Cannot put a fork's pull request in the backlog: it starts only when you confirm");
    }
    const orders = this.#deps.worktrees.records.values().map(({ waiting }) => waiting?.order ?? 0);
    const order = Math.max(Date.now(), ...orders) + 1;
    return { order, after: after ? waitFor(this.#deps, after, { repoId, base }) : undefined };
  }

  /** For a request whose daemon died before it had answered. */
  async #madeBy(requestId: string): Promise<Task | undefined> {
    const { worktrees, worktreeSessions } = this.#deps;
    const [id, record] = worktrees.records.entries().find(([, it]) => it.requestId === requestId) ?? [];
    if (!id) return undefined;
    await worktrees.catchUp();
    if (!worktrees.find(id)) return undefined;
    if (record?.setup?.error === INTERRUPTED) return await this.#setup.retry(id);
    return { worktree: worktrees.get(id), sessionId: worktreeSessions.agentIn(id)?.id ?? null };
  }

  async #create(repoId: string, request: Creation): Promise<Task> {
    const { repos, worktrees, worktreeSessions } = this.#deps;
    const tracker = repos.tracker(repoId);
    const { writes, state: { refs }, record: { settings } } = tracker;
    const names = [request.base?.trim() || settings.defaultBranch, request.branch?.trim() ?? ""];
    await tryFetch(tracker, names.map((name) => remoteOf(refs, name)), BRIEF_FETCH_MS);
    const { id, discard } = await writes(async () =>
      createWorktree(await repos.current(repoId), worktrees.records, this.#home, request)
    );
    if (request.waiting) return { worktree: worktrees.get(id), sessionId: null };
    // With no hook the task starts at once, and if its agent cannot start, the request fails as a whole.
    const sessionId = await this.#setup.run(id).catch(async (error: unknown) => {
      if (!this.#setup.isRunning(id) && worktreeSessions.liveIn(id).length === 0) await writes(discard);
      throw error;
    });
    return { worktree: worktrees.get(id), sessionId };
  }
}
