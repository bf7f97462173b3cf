// Secrets that prove who is asking.

import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

/** 256 random bits. Hex, so that it never starts with a dash and a double click selects all of it. */
export function newSecret(): string {
  return randomBytes(32).toString("hex");
}

export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

export function matchesHash(secret: string, hash: string): boolean {
  return timingSafeEqual(Uint8Array.fromHex(hashSecret(secret)), Uint8Array.fromHex(hash));
}
