// The signed value of the cookie.

import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { hashSecret, matchesHash } from "./tokens.ts";

/** The longest that browsers keep a cookie. */
export const PASS_LIFETIME_MS: number = 400 * 24 * 3600_000;

export interface Pass {
  deviceId: string;
  issuedAt: number;
  /** It was issued over HTTPS. A later request cannot always tell, and a renewal must not drop `Secure`. */
  secure: boolean;
}

const signature = (payload: string, key: string): string =>
  createHmac("sha256", key).update(payload).digest("base64url");

export function signPass(pass: Pass, key: string): string {
  const payload = Buffer.from(JSON.stringify(pass)).toString("base64url");
  return `${payload}.${signature(payload, key)}`;
}

export function verifyPass(signed: string, key: string): Pass | undefined {
  const [payload = ""] = signed.split(".");
  if (!matchesHash(signed, hashSecret(`${payload}.${signature(payload, key)}`))) return;
  const pass: Pass = JSON.parse(Buffer.from(payload, "base64url").toString());
  if (Date.now() - pass.issuedAt < PASS_LIFETIME_MS) return pass;
}
