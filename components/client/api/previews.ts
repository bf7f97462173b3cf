// The routes of the run script, of servers and of previews.

import type { PreviewLink, RunReport } from "../../../protocol/previews.ts";
import type { Api } from "../../../protocol/rest.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";

export class PreviewsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  runReport(worktreeId: string): Promise<RunReport> {
    return this.#http.get(`/worktrees/${worktreeId}/run`);
  }

  startRun(worktreeId: string): Promise<Worktree> {
    return this.#http.post(`/worktrees/${worktreeId}/run`);
  }

  stopRun(worktreeId: string): Promise<Worktree> {
    return this.#http.delete(`/worktrees/${worktreeId}/run`);
  }

  stopServer(worktreeId: string, port: number): Promise<Worktree> {
    return this.#http.delete(`/worktrees/${worktreeId}/servers/${port}`);
  }

  createLink(worktreeId: string, port?: number): Promise<PreviewLink> {
    return this.#http.post(`/worktrees/${worktreeId}/preview`, { port });
  }
}
