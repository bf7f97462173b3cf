// The token and the cookie's key: what turns a request into a device.

import type { Device } from "../../protocol/devices.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Table } from "../platform/store/table.ts";
import type { Devices } from "./devices.ts";
import { Limiter } from "./limiter.ts";
import { type CookiePayload, signCookie, verifyCookie } from "./cookie_payload.ts";
import { hashSecret, matchesHash, newSecret } from "./tokens.ts";

export class Credentials {
  /** Shared by every way of signing in. */
  readonly limiter: Limiter = new Limiter();
  readonly cookieName: string;
  readonly #context: Context;
  readonly #devices: Devices;
  readonly #cookieKey: string;
  readonly #token: Table<{ hash: string; deviceId: string }>;

  private constructor(context: Context, devices: Devices, cookieKey: string) {
    this.cookieName = `arboretum_${context.store.installationId}`;
    this.#context = context;
    this.#devices = devices;
    this.#cookieKey = cookieKey;
    this.#token = context.store.table("token");
  }

  static async open(context: Context, devices: Devices): Promise<Credentials> {
    const keys = context.store.table<string>("keys");
    const cookieKey = keys.get("cookie") ?? newSecret();
    if (!keys.get("cookie")) await keys.set("cookie", cookieKey);
    return new Credentials(context, devices, cookieKey);
  }

  get hasIssuedToken(): boolean {
    return this.#token.get("current") !== undefined;
  }

  /** Returns the only copy of the new token. Browsers that signed in with the old one stay signed in. */
  async replaceToken(): Promise<string> {
    const old = this.#token.get("current");
    const token = newSecret();
    const device = await this.#devices.add("Scripts that use the token", "token");
    await this.#token.set("current", { hash: hashSecret(token), deviceId: device.id });
    if (old && this.#devices.use(old.deviceId)) await this.#devices.revoke(old.deviceId);
    this.limiter.reset();
    return token;
  }

  deviceOfToken(token: string): Device | undefined {
    const current = this.#token.get("current");
    if (current && matchesHash(token, current.hash)) return this.#devices.use(current.deviceId);
  }

  /** Signs in a browser that shows the token. */
  async login(token: string, deviceName: string): Promise<Device> {
    if (this.limiter.attempt(() => this.deviceOfToken(token) !== undefined)) {
      return await this.#devices.add(deviceName, "browser");
    }
    this.#context.log.record("login.refused");
    throw new Refusal("unauthenticated", "That token is not valid. Run `arboretum token` to get a new one");
  }

  signCookie(deviceId: string, secure: boolean): string {
    return signCookie({ deviceId, secure, issuedAt: Date.now() }, this.#cookieKey);
  }

  verifyCookie(signed: string): CookiePayload | undefined {
    return verifyCookie(signed, this.#cookieKey);
  }
}
