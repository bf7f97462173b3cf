// How a refusal looks in HTTP.

import { TooManyAttempts } from "../../core/auth/limiter.ts";
import type { Refusal, RefusalKind } from "../../core/platform/refusal.ts";
import type { ErrorBody } from "../../protocol/rest.ts";

export const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
};

export function refusalResponse(refusal: Refusal): Response {
  const body: ErrorBody = { error: { code: refusal.code, message: refusal.message } };
  const response = Response.json(body, { status: STATUS[refusal.kind] });
  if (refusal instanceof TooManyAttempts) response.headers.set("retry-after", String(refusal.retryAfterSeconds));
  return response;
}

/** A program gets JSON where a person gets a page. */
export function isForProgram({ pathname }: URL): boolean {
  return pathname.startsWith("/api/") || pathname === "/ws";
}
