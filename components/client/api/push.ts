// The routes of this device's notifications.

import type { PushLogEntry, PushPreferences, PushSettings } from "../../../protocol/push.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class PushApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  key(): Promise<{ publicKey: string }> {
    return this.#http.get("/push/key");
  }

  subscribe(subscription: PushSubscriptionJSON): Promise<PushSettings> {
    return this.#http.post("/push/subscriptions", subscription);
  }

  unsubscribe(): Promise<PushSettings> {
    return this.#http.delete("/push/subscriptions");
  }

  settings(): Promise<PushSettings> {
    return this.#http.get("/push/settings");
  }

  changePreferences(change: Partial<PushPreferences>): Promise<PushSettings> {
    return this.#http.patch("/push/settings", change);
  }

  sendTest(): Promise<List<PushLogEntry>> {
    return this.#http.post("/push/test");
  }

  log(): Promise<List<PushLogEntry>> {
    return this.#http.get("/push/log");
  }
}
