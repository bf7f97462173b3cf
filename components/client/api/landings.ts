// The routes of a repository's landing queue.

import type { Delivery } from "../../../protocol/changes.ts";
import type { ListedLanding, NewLandings, QueuedLanding } from "../../../protocol/landings.ts";
import type { Api, List } from "../../../protocol/rest.ts";

type Named = Pick<QueuedLanding, "id" | "repoId">;

export class LandingsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  list(repoId: string): Promise<List<ListedLanding>> {
    return this.#http.get(`/repos/${repoId}/landings`);
  }

  /** A page always says which work the user saw. */
  join(repoId: string, request: NewLandings & { versions: object }): Promise<List<QueuedLanding>> {
    return this.#http.post(`/repos/${repoId}/landings`, request);
  }

  cancel({ repoId, id }: Named): Promise<QueuedLanding> {
    return this.#http.delete(`/repos/${repoId}/landings/${id}`);
  }

  dismiss({ repoId, id }: Named): Promise<unknown> {
    return this.#http.post(`/repos/${repoId}/landings/${id}/dismiss`);
  }

  undo({ repoId, id }: Named): Promise<unknown> {
    return this.#http.post(`/repos/${repoId}/landings/${id}/undo`);
  }

  revert({ repoId, id }: Named): Promise<QueuedLanding> {
    return this.#http.post(`/repos/${repoId}/landings/${id}/revert`);
  }

  tellAboutSibling(worktreeId: string, siblingId: string): Promise<Delivery> {
    return this.#http.post(`/worktrees/${worktreeId}/sibling`, { siblingId });
  }
}
