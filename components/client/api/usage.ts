// The routes about usage limits. A page gets the usage itself over its WebSocket.

import type { Api } from "../../../protocol/rest.ts";
import type { Usage, UsageSettings } from "../../../protocol/usage.ts";

export class UsageApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  configure(settings: UsageSettings): Promise<Usage> {
    return this.#http.patch("/usage", settings);
  }

  liftLimit(agent: string): Promise<unknown> {
    return this.#http.delete(`/usage/limits/${agent}`);
  }
}
