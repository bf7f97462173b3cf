// The routes of signing in, and of the devices that have.

import type { Device, PairingOffer } from "../../../protocol/devices.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class DevicesApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  signInWithToken(token: string): Promise<unknown> {
    return this.#http.post("/auth/login", { token });
  }

  signInWithCode(code: string): Promise<unknown> {
    return this.#http.post("/auth/pair", { code });
  }

  signOut(): Promise<unknown> {
    return this.#http.post("/auth/logout");
  }

  current(): Promise<Device> {
    return this.#http.get("/auth/me");
  }

  list(): Promise<List<Device>> {
    return this.#http.get("/devices");
  }

  offerPairing(): Promise<PairingOffer> {
    return this.#http.post("/pairing");
  }

  rename(id: string, name: string): Promise<Device> {
    return this.#http.patch(`/devices/${id}`, { name });
  }

  revoke(id: string): Promise<unknown> {
    return this.#http.delete(`/devices/${id}`);
  }
}
