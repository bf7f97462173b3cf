// The route of the queue, for the service worker. A page gets the queue over its WebSocket.

import type { AttentionItem } from "../../../protocol/attention.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class AttentionApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  list(): Promise<List<AttentionItem>> {
    return this.#http.get("/attention");
  }
}
