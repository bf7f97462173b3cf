// The one guard. Every request and upgrade passes through it, and is refused unless its route is listed as public.

import { COMMAND_LINE } from "../core/auth/devices.ts";
import { checkFetchSite, checkHostAndOrigin } from "../core/auth/origins.ts";
import { Refusal } from "../core/platform/refusal.ts";
import { define, type Middleware, type RouteContext } from "../host/define.ts";
import { API_PREFIX, RUN_HEADER } from "../protocol/rest.ts";
import { readCookie, signInCookie } from "./(_http)/cookie.ts";
import { isForProgram, refusalResponse } from "./(_http)/errors.ts";
import { nextOnce } from "./(_http)/idempotency.ts";

const PUBLIC_ROUTES = ["/login", "/api/v1/auth/login", "/api/v1/auth/pair", "/:asset*"];
const CONTROL_SOCKET_ROUTES = ["/hook", "/auth/token", "/previews/port", "/previews/upstream"].map((it) =>
  API_PREFIX + it
);

const RENEW_COOKIE_AFTER_MS = 24 * 3600_000;

const SECURITY_HEADERS = {
  "content-security-policy": [
    "default-src 'self'",
    "script-src 'self'",
    // xterm.js writes style elements.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

const guard: Middleware = define.middleware(async (ctx) => {
  const response = await admit(ctx).catch((error: unknown) => {
    if (error instanceof Refusal) return refusalResponse(error);
    throw error;
  });
  if (response.status === 101) return response;
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.headers.set(name, value);
  // An answer from another machine names that one's process.
  if (isForProgram(ctx.url) && !response.headers.has(RUN_HEADER)) {
    response.headers.set(RUN_HEADER, ctx.state.daemon.run);
  }
  if (!response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
  return response;
});
export default guard;

async function admit(ctx: RouteContext): Promise<Response> {
  const { req, url, state } = ctx;
  const route = ctx.route ?? "";
  if (state.local) {
    state.device = COMMAND_LINE;
    return await nextOnce(ctx);
  }

  checkHostAndOrigin(req.headers.get("host"), req.headers.get("origin"), state.daemon.options);
  if (PUBLIC_ROUTES.includes(route)) return await ctx.next();
  if (!req.headers.has("origin")) checkFetchSite(req.headers.get("sec-fetch-site"), req.headers.get("sec-fetch-mode"));

  const token = req.headers.get("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
  const cookie = token ? undefined : readCookie(ctx);
  const device = token
    ? state.daemon.credentials.deviceOfToken(token)
    : state.daemon.devices.use(cookie?.deviceId ?? "");
  if (!device) {
    if (isForProgram(url)) throw new Refusal("unauthenticated", "Sign in, or send the token as a Bearer token");
    const location = `/login?${new URLSearchParams({ next: url.pathname + url.search })}`;
    return new Response(null, { status: 303, headers: { location } });
  }
  if (CONTROL_SOCKET_ROUTES.includes(route)) throw new Refusal("forbidden", `Only the control socket serves ${route}`);

  state.device = device;
  const response = await nextOnce(ctx);
  const isDue = cookie && Date.now() - cookie.issuedAt > RENEW_COOKIE_AFTER_MS;
  if (isDue && response.status !== 101 && !response.headers.has("set-cookie")) {
    response.headers.set("set-cookie", signInCookie(ctx, device.id, cookie.secure));
  }
  return response;
}
