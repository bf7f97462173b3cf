// The demo's repositories and tasks under a test daemon, for tests and pictures of a busy dashboard.

import { createRepositories, startDemoModel, startTasks } from "../../cli/demo/scenario.ts";
import type { Task } from "../../protocol/worktrees.ts";
import { prepareClaude } from "../support/claude.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";

export interface Demo extends AsyncDisposable {
  daemon: TestDaemon;
  /** By branch. Each has come to rest: it waits, or has finished its turn. */
  tasks: Record<string, Task>;
}

export async function startDemo(): Promise<Demo> {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  const repositories = await createRepositories(sandbox);
  await prepareClaude(sandbox, stack.use(startDemoModel()), { trusted: repositories });
  const daemon = stack.use(await TestDaemon.start(sandbox));
  const tasks = await startTasks(daemon.api, repositories);

  const running = stack.move();
  return { daemon, tasks, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
