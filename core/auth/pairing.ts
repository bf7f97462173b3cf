// Short codes by which a signed-in device lets in another.

import { randomInt } from "node:crypto";
import { CODE_LIFETIME_MS, type Device, type PairingOffer } from "../../protocol/devices.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Devices } from "./devices.ts";
import type { Limiter } from "./limiter.ts";
import { hashSecret, matchesHash } from "./tokens.ts";

/** Crockford's base 32, which has no letter that looks like a digit. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** Forgives what a thumb does to a code: case, spaces, and a letter for the digit that it resembles. */
function normalise(code: string): string {
  return code.toUpperCase().replace(/[\s-]/g, "").replaceAll("O", "0").replace(/[IL]/g, "1");
}

export class Pairing {
  readonly #context: Context;
  readonly #devices: Devices;
  readonly #limiter: Limiter;
  /** Only the latest code works. It is never written down, so a restart ends it. */
  #open: { hash: string; expiresAt: number; offeredBy: string } | undefined;

  constructor(context: Context, devices: Devices, limiter: Limiter) {
    this.#context = context;
    this.#devices = devices;
    this.#limiter = limiter;
    // A stolen phone must not come back with a code that it made beforehand.
    devices.revoked.on((id) => {
      if (id === this.#open?.offeredBy) this.#open = undefined;
    });
  }

  /** The link leads to `origin` if that is a declared one, and otherwise to the first that is. */
  async offer(offeredBy: string, origin: string | null, now: number = Date.now()): Promise<PairingOffer> {
    // 40 bits, against the dozen guesses that the limiter lets through in a code's life.
    const half = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
    const code = `${half()}-${half()}`;
    const expiresAt = now + CODE_LIFETIME_MS;
    this.#open = { hash: hashSecret(normalise(code)), expiresAt, offeredBy };

    const { origins, port } = this.#context.options;
    const base = origins.find((declared) => declared === origin) ?? origins[0];
    // A fragment is never sent, so no proxy can log it.
    const url = base ? `${base}/login#${code}` : null;
    const { renderSVG } = await import("uqr");
    return { code, expiresAt, url, qr: url && renderSVG(url, { border: 3 }), port };
  }

  async redeem(code: string, deviceName: string, now: number = Date.now()): Promise<Device> {
    const open = this.#open;
    const isValid = (): boolean =>
      open !== undefined && now < open.expiresAt && matchesHash(normalise(code), open.hash);
    if (!this.#limiter.attempt(isValid, now)) {
      this.#context.log.record("pairing.refused");
      const advice =
        "Get a new one under Settings, or with `arboretum pair`. If you meant to enter the token, copy all 64 characters";
      throw new Refusal("unauthenticated", `That pairing code is wrong, used or over five minutes old. ${advice}`);
    }
    this.#open = undefined;
    return await this.#devices.add(deviceName, "browser");
  }
}
