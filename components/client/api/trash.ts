// The routes of removed worktrees.

import type { Api, List } from "../../../protocol/rest.ts";
import type { TrashEntry } from "../../../protocol/trash.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";

export class TrashApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  list(): Promise<List<TrashEntry>> {
    return this.#http.get("/trash");
  }

  restore(id: string): Promise<Worktree> {
    return this.#http.post(`/trash/${id}/restore`);
  }

  purge(id: string): Promise<unknown> {
    return this.#http.delete(`/trash/${id}`);
  }
}
