// The signed value of the cookie.

import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { hashSecret, matchesHash } from "./tokens.ts";

/** The longest that browsers keep a cookie. */
export const COOKIE_LIFETIME_MS: number = 400 * 24 * 3600_000;

export interface CookiePayload {
  deviceId: string;
  issuedAt: number;
  /** It was issued over HTTPS. A later request cannot always tell, and a renewal must not drop `Secure`. */
  secure: boolean;
}

const signature = (encoded: string, key: string): string =>
  createHmac("sha256", key).update(encoded).digest("base64url");

export function signCookie(payload: CookiePayload, key: string): string {
  const encoded = Buffer.from(JSON.stringify(payload)).toString("base64url");
  return `${encoded}.${signature(encoded, key)}`;
}

export function verifyCookie(signed: string, key: string): CookiePayload | undefined {
  const [encoded = ""] = signed.split(".");
  if (!matchesHash(signed, hashSecret(`${encoded}.${signature(encoded, key)}`))) return;
  const payload: CookiePayload = JSON.parse(Buffer.from(encoded, "base64url").toString());
  if (Date.now() - payload.issuedAt < COOKIE_LIFETIME_MS) return payload;
}

/** Any page on the same host name can add a cookie of the same name with a longer path, which is then sent first. */
export function cookieValues(header: string | null | undefined, name: string): string[] {
  const pairs = header?.split(";").map((pair) => pair.trim()) ?? [];
  return pairs.filter((pair) => pair.startsWith(`${name}=`)).map((pair) => pair.slice(name.length + 1));
}
