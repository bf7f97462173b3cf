// The real daemon and the real Claude Code, with sample repositories and a scripted model, in a throwaway home.

import type { Repo, Task } from "../../protocol/worktrees.ts";
import { prepareClaude } from "../support/claude.ts";
import { TestDaemon } from "../support/daemon.ts";
import { TestRepo } from "../support/repo.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { REPOSITORIES } from "./repositories.ts";
import { improvise, TASKS } from "./tasks.ts";

export interface Demo extends AsyncDisposable {
  daemon: TestDaemon;
  /** By branch. Each has come to rest: it waits, or has finished its turn. */
  tasks: Record<string, Task>;
}

export async function startDemo(args: string[] = []): Promise<Demo> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  const model = stack.use(
    new ScriptedModel(
      {
        "": (_, request) => TASKS.find(({ prompt }) => prompt === request.prompt)?.steps(request) ?? improvise(request),
      },
      (raw) => TASKS.find(({ prompt }) => raw.includes(prompt))?.title ?? "",
    ),
  );
  const paths = Object.entries(REPOSITORIES).map(([name, files]) => TestRepo.create(sandbox, name, files).path);
  await prepareClaude(sandbox, model, { trusted: paths });
  // A login shell is given the system's PATH afresh.
  await Deno.writeTextFile(`${sandbox.home}/.profile`, `PATH='${sandbox.env.PATH}'\n. ~/.bashrc\n`);
  const daemon = stack.use(await TestDaemon.start(sandbox, { args, detached: true }));

  const repos: Repo[] = [];
  for (const path of paths) repos.push(await daemon.api.post("/repos", { path }));
  const tasks: Record<string, Task> = {};
  for (const { repo, branch, prompt, permissionMode } of TASKS) {
    const repoId = repos.find(({ name }) => name === repo)!.id;
    const task = tasks[branch] = await daemon.api.post<Task>("/tasks", { repoId, branch, prompt, permissionMode });
    await daemon.untilSession(task.sessionId, ({ dialog, outcome }) => dialog || outcome);
  }

  const running = stack.move();
  return { daemon, tasks, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
