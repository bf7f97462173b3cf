// The sign-in cookie in HTTP headers.

import { stringifySetCookie } from "cookie";
import { COOKIE_LIFETIME_MS, type CookiePayload, cookieValues } from "../../core/auth/cookie_payload.ts";
import type { RouteContext } from "../../host/define.ts";
import type { Device } from "../../protocol/devices.ts";

const ATTRIBUTES = { path: "/", httpOnly: true, sameSite: "strict" } as const;

export function readCookie({ req, state }: RouteContext): CookiePayload | undefined {
  const { credentials } = state.daemon;
  const values = cookieValues(req.headers.get("cookie"), credentials.cookieName);
  return values.map((value) => credentials.verifyCookie(value)).find((payload) => payload !== undefined);
}

export function signInCookie({ state }: RouteContext, deviceId: string, secure: boolean): string {
  const { credentials } = state.daemon;
  const value = credentials.signCookie(deviceId, secure);
  const maxAge = COOKIE_LIFETIME_MS / 1000;
  return stringifySetCookie({ ...ATTRIBUTES, name: credentials.cookieName, value, secure, maxAge });
}

/** The answer to a browser that has just proved itself. */
export function signedIn(ctx: RouteContext, device: Device): Response {
  return Response.json(device, { headers: { "set-cookie": signInCookie(ctx, device.id, isHttps(ctx)) } });
}

export function signedOut({ state }: RouteContext): Response {
  const cookie = stringifySetCookie({ ...ATTRIBUTES, name: state.daemon.credentials.cookieName, value: "", maxAge: 0 });
  return Response.json({}, { headers: { "set-cookie": cookie } });
}

/** TLS ends at a proxy, so it shows only in the origin that the request came through. */
function isHttps({ req, state }: RouteContext): boolean {
  const origin = req.headers.get("origin") ?? `https://${req.headers.get("host")}`;
  return origin.startsWith("https:") && state.daemon.options.origins.includes(origin);
}
