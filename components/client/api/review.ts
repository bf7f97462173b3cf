// The routes of reviewing a worktree: its changes, and the comments on them.

import type { Changes, Delivery, DiffLine, LineComment, NewComment } from "../../../protocol/changes.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class ReviewApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  changes(worktreeId: string): Promise<Changes> {
    return this.#http.get(`/worktrees/${worktreeId}/changes`);
  }

  diff(worktreeId: string, query: { path: string; cursor: string }): Promise<List<DiffLine>> {
    return this.#http.get(`/worktrees/${worktreeId}/diff?${new URLSearchParams(query)}`);
  }

  markViewed(worktreeId: string, mark: { path: string; version: string; viewed: boolean }): Promise<unknown> {
    return this.#http.post(`/worktrees/${worktreeId}/viewed`, mark);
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
