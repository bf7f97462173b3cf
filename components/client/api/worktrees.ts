// The routes of a worktree's life: the task, its setup, landing and removal.

import type { Committed, Delivery, Landed, Landing, Pushed, Updated } from "../../../protocol/changes.ts";
import type { Api } from "../../../protocol/rest.ts";
import type { Removal, RemovedWorktree } from "../../../protocol/trash.ts";
import type { WorkSummary } from "../../../protocol/work_summary.ts";
import type { NewTask, SetupReport, Task, TeardownReport, Worktree } from "../../../protocol/worktrees.ts";

export class WorktreesApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  startTask(request: NewTask): Promise<Task> {
    return this.#http.post("/tasks", request);
  }

  setupReport(id: string): Promise<SetupReport> {
    return this.#http.get(`/worktrees/${id}/setup`);
  }

  retrySetup(id: string): Promise<unknown> {
    return this.#http.post(`/worktrees/${id}/setup`);
  }

  skipSetup(id: string): Promise<unknown> {
    return this.#http.post(`/worktrees/${id}/setup`, { skip: true });
  }

  sendSetupFailure(id: string): Promise<Delivery> {
    return this.#http.post(`/worktrees/${id}/setup/send`);
  }

  stopSetup(id: string): Promise<unknown> {
    return this.#http.delete(`/worktrees/${id}/setup`);
  }

  teardownReport(id: string): Promise<TeardownReport> {
    return this.#http.get(`/worktrees/${id}/teardown`);
  }

  stopTeardown(id: string): Promise<unknown> {
    return this.#http.delete(`/worktrees/${id}/teardown`);
  }

  summary(id: string): Promise<WorkSummary> {
    return this.#http.get(`/worktrees/${id}/summary`);
  }

  snooze(id: string): Promise<Worktree> {
    return this.#http.post(`/worktrees/${id}/snooze`);
  }

  unsnooze(id: string): Promise<Worktree> {
    return this.#http.delete(`/worktrees/${id}/snooze`);
  }

  changeBase(id: string, base: string): Promise<Worktree> {
    return this.#http.patch(`/worktrees/${id}`, { base });
  }

  commit(id: string, message: string): Promise<Committed> {
    return this.#http.post(`/worktrees/${id}/commit`, { message });
  }

  update(id: string): Promise<Updated> {
    return this.#http.post(`/worktrees/${id}/update`);
  }

  askToResolve(id: string): Promise<Delivery> {
    return this.#http.post(`/worktrees/${id}/resolve`);
  }

  push(id: string): Promise<Pushed> {
    return this.#http.post(`/worktrees/${id}/push`);
  }

  land(id: string, landing: Landing): Promise<Landed> {
    return this.#http.post(`/worktrees/${id}/land`, landing);
  }

  undoLanding(id: string): Promise<unknown> {
    return this.#http.delete(`/worktrees/${id}/land`);
  }

  removal(id: string): Promise<RemovedWorktree> {
    return this.#http.get(`/worktrees/${id}/removal`);
  }

  unlock(id: string): Promise<unknown> {
    return this.#http.post(`/worktrees/${id}/unlock`);
  }

  remove(id: string, { force, endIdle }: { force: boolean; endIdle: boolean }): Promise<Removal> {
    return this.#http.delete(`/worktrees/${id}?endIdle=${endIdle}&force=${force}`);
  }
}
