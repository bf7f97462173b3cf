// The routes of what needs the user.

import type { AbsenceSummary } from "../../../protocol/absence.ts";
import type { AttentionItem } from "../../../protocol/attention.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class AttentionApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  /** For the service worker. A page gets the queue over its WebSocket. */
  list(): Promise<List<AttentionItem>> {
    return this.#http.get("/attention");
  }

  absence(): Promise<{ summary: AbsenceSummary | null }> {
    return this.#http.get("/absence");
  }

  dismissAbsence(): Promise<unknown> {
    return this.#http.delete("/absence");
  }
}
