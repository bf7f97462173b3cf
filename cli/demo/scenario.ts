// What the demo opens with: three repositories, and four tasks that each wait for the user in a different way.

import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../../core/platform/refusal.ts";
import { shellWords } from "../../core/self.ts";
import type { Api } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Repo, Task } from "../../protocol/worktrees.ts";
import { ask } from "../tools.ts";
import type { Home } from "./home.ts";
import { REPOSITORIES } from "./repositories.ts";
import { ScriptedModel } from "./scripted_model.ts";
import { improvise, TASKS } from "./tasks.ts";

const TURN_MS = 60_000;
const POLL_MS = 100;

export function startDemoModel(): ScriptedModel {
  return new ScriptedModel(
    { "": (_, request) => TASKS.find(({ prompt }) => prompt === request.prompt)?.steps(request) ?? improvise(request) },
    (raw) => TASKS.find(({ prompt }) => raw.includes(prompt))?.title ?? "",
  );
}

/** Returns their paths. */
export async function createRepositories({ home, env }: Home): Promise<string[]> {
  // A login shell is given the system's PATH afresh.
  await Deno.writeTextFile(join(home, ".profile"), `PATH=${shellWords([env.PATH ?? ""])}\n. ~/.bashrc\n`);
  for (const [name, files] of Object.entries(REPOSITORIES)) {
    const cwd = join(home, name);
    await Deno.mkdir(cwd);
    for (const [file, text] of Object.entries(files)) await Deno.writeTextFile(join(cwd, file), text);
    for (const args of [["init", "--initial-branch=main"], ["add", "--all"], ["commit", "--message=First commit"]]) {
      await ask("git", args, { cwd, env, clearEnv: true });
    }
  }
  return Object.keys(REPOSITORIES).map((name) => join(home, name));
}

/** Returns the tasks by branch, once each waits on a dialog or has finished its turn. */
export async function startTasks(api: Api, paths: string[], signal?: AbortSignal): Promise<Record<string, Task>> {
  const repoIds = new Map<string, string>();
  for (const path of paths) {
    const { name, id } = await api.post<Repo>("/repos", { path });
    repoIds.set(name, id);
  }
  const tasks: Record<string, Task> = {};
  // One at a time, so that they always queue in this order.
  for (const { repo, branch, prompt, permissionMode } of TASKS) {
    tasks[branch] = await api.post<Task>("/tasks", { repoId: repoIds.get(repo), branch, prompt, permissionMode });
    await untilAtRest(api, tasks[branch], signal);
  }
  return tasks;
}

async function untilAtRest(api: Api, { sessionId }: Task, signal?: AbortSignal): Promise<void> {
  for (const deadline = Date.now() + TURN_MS; Date.now() < deadline; await delay(POLL_MS, null, { signal })) {
    const { status, dialog, outcome } = await api.get<SessionSummary>(`/sessions/${sessionId}`);
    if (status === "exited") throw new Refusal("unavailable", "Cannot start the demo: Claude Code exited");
    if (dialog || outcome) return;
  }
  throw new Refusal("unavailable", "Cannot start the demo: Claude Code did not answer its first prompt");
}
