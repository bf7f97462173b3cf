// The routes of a worktree's check.

import type { Delivery } from "../../../protocol/changes.ts";
import type { CheckReport } from "../../../protocol/check_report.ts";
import type { Api } from "../../../protocol/rest.ts";

export class ChecksApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  report(worktreeId: string): Promise<CheckReport> {
    return this.#http.get(`/worktrees/${worktreeId}/check`);
  }

  start(worktreeId: string): Promise<CheckReport> {
    return this.#http.post(`/worktrees/${worktreeId}/check`);
  }

  stop(worktreeId: string): Promise<CheckReport> {
    return this.#http.delete(`/worktrees/${worktreeId}/check`);
  }

  send(worktreeId: string): Promise<Delivery> {
    return this.#http.post(`/worktrees/${worktreeId}/check/send`);
  }

  dismiss(worktreeId: string): Promise<unknown> {
    return this.#http.post(`/worktrees/${worktreeId}/check/dismiss`);
  }
}
