// The routes of tasks that wait, and of several attempts at one prompt.

import type { BacklogSettings, TaskChange } from "../../../protocol/backlog.ts";
import type { Api, List } from "../../../protocol/rest.ts";
import type { Cleanup } from "../../../protocol/trash.ts";
import type { NewAttempts, Task } from "../../../protocol/worktrees.ts";

export class BacklogApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  settings(): Promise<BacklogSettings> {
    return this.#http.get("/backlog");
  }

  change(change: Partial<BacklogSettings>): Promise<BacklogSettings> {
    return this.#http.patch("/backlog", change);
  }

  task(worktreeId: string): Promise<Required<TaskChange>> {
    return this.#http.get(`/worktrees/${worktreeId}/task`);
  }

  changeTask(worktreeId: string, change: TaskChange): Promise<unknown> {
    return this.#http.patch(`/worktrees/${worktreeId}/task`, change);
  }

  start(worktreeId: string): Promise<Task> {
    return this.#http.post(`/worktrees/${worktreeId}/task/start`);
  }

  startAttempts(request: NewAttempts): Promise<List<Task>> {
    return this.#http.post("/attempts", request);
  }

  keep(worktreeId: string): Promise<Cleanup> {
    return this.#http.post(`/worktrees/${worktreeId}/keep`);
  }
}
