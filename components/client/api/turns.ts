// The routes of a worktree's turns, and of going back.

import type { Api, List } from "../../../protocol/rest.ts";
import type { Discard, Restored, TaskFromTurn, Turn, Undo } from "../../../protocol/turns.ts";
import type { Task } from "../../../protocol/worktrees.ts";

export class TurnsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  list(worktreeId: string): Promise<List<Turn>> {
    return this.#http.get(`/worktrees/${worktreeId}/turns`);
  }

  ofConversation(claudeSessionId: string): Promise<List<Turn>> {
    return this.#http.get(`/history/${claudeSessionId}/turns`);
  }

  startTask({ worktreeId, id }: Turn, request: TaskFromTurn): Promise<Task> {
    return this.#http.post(`/worktrees/${worktreeId}/turns/${id}/task`, request);
  }

  rewind(worktreeId: string, turnId: string): Promise<Restored> {
    return this.#http.post(`/worktrees/${worktreeId}/rewind`, { turnId });
  }

  discard(worktreeId: string, what: Discard): Promise<Restored> {
    return this.#http.post(`/worktrees/${worktreeId}/discard`, what);
  }

  undos(worktreeId: string): Promise<List<Undo>> {
    return this.#http.get(`/worktrees/${worktreeId}/undos`);
  }

  undo(worktreeId: string, undoId: string): Promise<Restored> {
    return this.#http.post(`/worktrees/${worktreeId}/undo`, { undoId });
  }
}
