// One real repository under the worktree services in this process: no daemon, and so much quicker than `TestForest`.

import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { land } from "../../core/worktrees/landing.ts";
import type { SessionAccess } from "../../core/worktrees/worktree_sessions.ts";
import type { Context } from "../../core/context.ts";
import { openRepoServices, openWorktreeServices, type WorktreeServices } from "../../core/worktrees/mod.ts";
import type { Landed, LandMethod } from "../../protocol/changes.ts";
import { type NewPrompt, type NewSession, NO_AGENT, type SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { FILES } from "./forest.ts";
import { TestRepo } from "./repo.ts";
import { Sandbox } from "./sandbox.ts";

export type Checkout = TestRepo & { id: string };

/** Sessions that only note what they were told. */
class RecordedSessions {
  readonly prompts: (string | undefined)[] = [];
  #live: SessionSummary[] = [];

  list(): SessionSummary[] {
    return this.#live;
  }

  async create({ command, worktreeId, prompt }: NewSession): Promise<SessionSummary> {
    // A real launch takes long enough for another request to arrive.
    await setImmediate();
    const id = `session-${this.#live.length + 1}`;
    const session = { ...NO_AGENT, id, command, worktreeId, managed: true, status: "running" } as SessionSummary;
    this.#live.push(session);
    this.prompts.push(prompt);
    return session;
  }

  prompt(_id: string, { text }: NewPrompt): Promise<{ queued: boolean }> {
    this.prompts.push(text);
    return Promise.resolve({ queued: false });
  }

  end(id: string): Promise<void> {
    this.#live = this.#live.filter((it) => it.id !== id);
    return Promise.resolve();
  }
}

export class TestProject extends Sandbox {
  readonly sessions = new RecordedSessions() satisfies SessionAccess["sessions"];
  services!: WorktreeServices;
  main!: TestRepo;
  repoId!: string;
  #context!: Context;
  #open = new AsyncDisposableStack();

  /** `prepare` runs before the repository is made. */
  static async open(files = FILES, prepare?: (project: TestProject) => unknown): Promise<TestProject> {
    const project = new TestProject();
    await prepare?.(project);
    project.main = TestRepo.create(project, "shop", files);
    project.#context = await project.context();
    project.defer(async () => {
      const { worktrees, scripts } = project.services;
      await Promise.all(worktrees.list().map(({ id }) => scripts.forget(id)));
      await project.#open.disposeAsync();
    });
    await project.reopen();
    project.repoId = (await project.services.repos.add(project.main.path)).id;
    return project;
  }

  /** What the services were opened with. */
  get opened(): Context {
    return this.#context;
  }

  /** Does what a restart of the daemon does, running `meanwhile` while there is none. */
  async reopen(meanwhile?: () => unknown): Promise<void> {
    await this.#open.disposeAsync();
    await meanwhile?.();
    const stack = this.#open = new AsyncDisposableStack();
    const repoServices = stack.use(await openRepoServices(this.#context));
    this.services = stack.use(await openWorktreeServices(this.#context, { ...repoServices, sessions: this.sessions }));
  }

  async create(branch: string, base?: string): Promise<Checkout> {
    return this.checkout(await this.services.tasks.createWorktree({ repoId: this.repoId, branch, base }));
  }

  checkout({ id, path }: Worktree): Checkout {
    return Object.assign(this.main.at(path), { id });
  }

  /** As git reports it now. */
  async row({ id }: { id: string }): Promise<Worktree> {
    return (await this.services.worktrees.inspect(id)).worktree;
  }

  /** The paths that the Changes view lists. */
  async reviewed({ id }: Checkout): Promise<string[]> {
    await this.row({ id });
    return (await this.services.review.changes(id)).files.map(({ path }) => path);
  }

  land({ id }: Checkout, method: LandMethod = "squash"): Promise<Landed> {
    return land(this.services, id, { method });
  }
}

const reftableGit = [
  Deno.env.get("REFTABLE_GIT"),
  ...(Deno.env.get("PATH") ?? "").split(":").map((it) => join(it, "git")),
]
  .find((path) => {
    try {
      return new TextDecoder().decode(new Deno.Command(path!, { args: ["init", "-h"] }).outputSync().stdout)
        .includes("ref-format");
    } catch {
      return false;
    }
  });

/** Skipped where no git has reftables, except in CI, where that is a failure. */
export function reftableTest(name: string, fn: (project: TestProject) => Promise<void>): void {
  const ignore = !reftableGit && !Deno.env.get("CI");
  Deno.test(ignore ? `${name} (skipped: no git 2.45 on PATH or in $REFTABLE_GIT)` : name, { ignore }, async () => {
    if (!reftableGit) throw new Error("A git with reftables is required in CI");
    await using project = await TestProject.open(FILES, ({ env }) => {
      Object.assign(env, { PATH: `${dirname(reftableGit)}:${env.PATH}`, GIT_DEFAULT_REF_FORMAT: "reftable" });
    });
    await fn(project);
  });
}
