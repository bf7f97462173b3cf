// The routes of reviewing a worktree: its changes, and the comments on them.

import {
  type Anchor,
  applyUpdate,
  type Changes,
  type ChangesUpdate,
  type Delivery,
  type DiffPage,
  type LineComment,
  type NewComment,
} from "../../../protocol/changes.ts";
import type { Api } from "../../../protocol/rest.ts";

export class ReviewApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  /** Given the `earlier` answer, only the files that differ from it travel. */
  async changes(worktreeId: string, earlier?: Changes): Promise<Changes> {
    const query = earlier?.revision ? `?since=${earlier.revision}` : "";
    return applyUpdate(earlier, await this.#http.get<ChangesUpdate>(`/worktrees/${worktreeId}/changes${query}`));
  }

  diff(worktreeId: string, query: { path: string; cursor: string }): Promise<DiffPage> {
    return this.#http.get(`/worktrees/${worktreeId}/diff?${new URLSearchParams(query)}`);
  }

  markViewed(worktreeId: string, mark: { path: string; version: string; viewed: boolean }): Promise<unknown> {
    return this.#http.post(`/worktrees/${worktreeId}/viewed`, mark);
  }

  follow(worktreeId: string, anchor: Anchor): Promise<Anchor> {
    return this.#http.post(`/worktrees/${worktreeId}/follow`, anchor);
  }

  addComment(worktreeId: string, comment: NewComment): Promise<LineComment> {
    return this.#http.post(`/worktrees/${worktreeId}/comments`, comment);
  }

  deleteComment(worktreeId: string, commentId: string): Promise<unknown> {
    return this.#http.delete(`/worktrees/${worktreeId}/comments/${commentId}`);
  }

  sendComments(worktreeId: string): Promise<Delivery> {
    return this.#http.post(`/worktrees/${worktreeId}/comments/send`);
  }
}
