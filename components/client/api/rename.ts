// The routes that rename a task.

import type { Api } from "../../../protocol/rest.ts";
import type { NewName, Renamed, RenamePlan } from "../../../protocol/worktrees.ts";

export class RenameApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  plan(worktreeId: string): Promise<RenamePlan> {
    return this.#http.get(`/worktrees/${worktreeId}/rename`);
  }

  rename(worktreeId: string, request: NewName): Promise<Renamed> {
    return this.#http.post(`/worktrees/${worktreeId}/rename`, request);
  }
}
