// The routes of reviewing a worktree: its changes, and the comments on them.

import {
  type Anchor,
  applyUpdate,
  type Changes,
  type ChangesUpdate,
  type Delivery,
  type DiffOptions,
  type DiffPage,
  type LineComment,
  type NewComment,
  queryOf,
  type Scope,
} from "../../../protocol/changes.ts";
import type { WorktreeFile } from "../../../protocol/files.ts";
import type { Api } from "../../../protocol/rest.ts";

export class ReviewApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  /** Given the `earlier` answer, only the files that differ from it travel. */
  async changes(worktreeId: string, earlier?: Changes, scope?: Scope): Promise<Changes> {
    const query = queryOf({ ...scope, since: earlier?.revision });
    return applyUpdate(earlier, await this.#http.get<ChangesUpdate>(`/worktrees/${worktreeId}/changes${query}`));
  }

  diff(worktreeId: string, query: DiffOptions & { path: string; cursor: string }): Promise<DiffPage> {
    const reveal = query.reveal?.map((range) => range.join("-")).join();
    return this.#http.get(`/worktrees/${worktreeId}/diff${queryOf({ ...query, reveal })}`);
  }

  file(worktreeId: string, path: string): Promise<WorktreeFile> {
    return this.#http.get(`/worktrees/${worktreeId}/files${queryOf({ path })}`);
  }

  /** Without a `side`, the file on disk. A new `stamp` makes a browser fetch it again. */
  pictureUrl(worktreeId: string, query: Scope & { path: string; side?: "old" | "new"; stamp?: string }): string {
    return this.#http.urlOf(`/worktrees/${worktreeId}/picture${queryOf(query)}`);
  }

  markReviewed(worktreeId: string, version: string): Promise<unknown> {
    return this.#http.post(`/worktrees/${worktreeId}/reviewed`, { version });
  }

  markViewed(worktreeId: string, mark: Scope & { path: string; version: string; viewed: boolean }): Promise<unknown> {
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

  askAgent(worktreeId: string, agent: string): Promise<unknown> {
    return this.#http.post(`/worktrees/${worktreeId}/agent-review`, { agent });
  }

  dismissAgentReview(worktreeId: string): Promise<unknown> {
    return this.#http.delete(`/worktrees/${worktreeId}/agent-review`);
  }

  setCommentClosed(worktreeId: string, commentId: string, closed: boolean): Promise<unknown> {
    return this.#http.patch(`/worktrees/${worktreeId}/comments/${commentId}`, { closed });
  }

  /** With the `version` that the user has read, the work counts as reviewed. */
  sendComments(worktreeId: string, version?: string): Promise<Delivery> {
    return this.#http.post(`/worktrees/${worktreeId}/comments/send`, { version });
  }
}
