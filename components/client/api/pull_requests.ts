// The routes of a worktree's pull request, and of tasks that start from GitHub.

import type { Delivery } from "../../../protocol/changes.ts";
import type {
  FeedbackKind,
  MergeOptions,
  MergeRequest,
  NewPullRequest,
  PullRequest,
  PullRequestDraft,
  TaskSource,
} from "../../../protocol/pull_requests.ts";
import type { Api } from "../../../protocol/rest.ts";
import type { Task } from "../../../protocol/worktrees.ts";

export class PullRequestsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  draft(id: string): Promise<PullRequestDraft> {
    return this.#http.get(`/worktrees/${id}/pull-request/draft`);
  }

  open(id: string, request: NewPullRequest): Promise<PullRequest> {
    return this.#http.post(`/worktrees/${id}/pull-request`, request);
  }

  refresh(id: string): Promise<PullRequest> {
    return this.#http.get(`/worktrees/${id}/pull-request`);
  }

  send(id: string, kind: FeedbackKind): Promise<Delivery> {
    return this.#http.post(`/worktrees/${id}/pull-request/send`, { kind });
  }

  dismiss(id: string, ids: string[]): Promise<PullRequest> {
    return this.#http.post(`/worktrees/${id}/pull-request/dismiss`, { ids });
  }

  markReady(id: string): Promise<PullRequest> {
    return this.#http.post(`/worktrees/${id}/pull-request/ready`);
  }

  mergeOptions(id: string): Promise<MergeOptions> {
    return this.#http.get(`/worktrees/${id}/pull-request/merge`);
  }

  merge(id: string, request: MergeRequest): Promise<PullRequest> {
    return this.#http.post(`/worktrees/${id}/pull-request/merge`, request);
  }

  cancelAutoMerge(id: string): Promise<PullRequest> {
    return this.#http.delete(`/worktrees/${id}/pull-request/merge`);
  }

  taskSource(repoId: string, from: string): Promise<TaskSource> {
    return this.#http.get(`/repos/${repoId}/issue?${new URLSearchParams({ from })}`);
  }

  trust(id: string): Promise<Task> {
    return this.#http.post(`/worktrees/${id}/trust`);
  }
}
