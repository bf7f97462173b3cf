// What changes in the headers between a browser and a previewed application, which believes that it is on localhost.

import type { IncomingHttpHeaders } from "node:http";
import { isLoopback } from "../../core/auth/origins.ts";
import type { Grant } from "../../core/previews/grants.ts";

/** The cookies of every installation's dashboard and previews. A browser sends `=a=b`, which has no name, as `a=b`. */
const OUR_COOKIE = /^[\s=]*arboretum_/i;
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;
/** Credentials, and what a proxy in front says about the user and about a host name that the application would refuse. */
const NOT_FORWARDED = /^(authorization|expect|forwarded|x-forwarded-.*|tailscale-.*)$/;
/** These act on the whole host name, which may be the dashboard's. */
const HOST_WIDE = /^(alt-svc|clear-site-data|strict-transport-security)$/;
const WILDCARD_ADDRESSES = ["0.0.0.0", "[::]"];

export function toApplication(headers: IncomingHttpHeaders, { origin }: Grant, port: number): IncomingHttpHeaders {
  const host = `localhost:${port}`;
  const { cookie, ...sent } = without(headers, HOP_BY_HOP, NOT_FORWARDED);
  const cookies = cookie?.split(/; */).filter((it) => !OUR_COOKIE.test(it)).join("; ");
  if (cookies) sent.cookie = cookies;
  if (sent.origin === origin) sent.origin = `http://${host}`;
  if (sent.referer?.startsWith(`${origin}/`)) sent.referer = `http://${host}${sent.referer.slice(origin.length)}`;
  return { ...sent, host };
}

export function toBrowser(headers: IncomingHttpHeaders, grant: Grant, port: number): IncomingHttpHeaders {
  const sent = without(headers, HOP_BY_HOP, /^transfer-encoding$/, ...grant.sharesHost ? [HOST_WIDE] : []);
  if (sent.location) sent.location = previewLocation(sent.location, grant.origin, port);
  if (sent["set-cookie"]) {
    sent["set-cookie"] = sent["set-cookie"].filter((it) => !OUR_COOKIE.test(it))
      .map((it) => it.replace(/;\s*domain\s*=[^;]*/gi, ""));
  }
  // Each preview has its own cookie, so one worktree's cached files are never used for another.
  if (grant.sharesHost) sent.vary = sent.vary ? `${sent.vary}, Cookie` : "Cookie";
  return sent;
}

/** A redirect to the application's own port on this machine stays in the preview. */
function previewLocation(location: string, origin: string, port: number): string {
  const url = URL.parse(location.startsWith("//") ? `http:${location}` : location);
  const isLocal = url && (isLoopback(url.hostname) || WILDCARD_ADDRESSES.includes(url.hostname));
  return isLocal && url.port === String(port) ? origin + url.pathname + url.search + url.hash : location;
}

function without(headers: IncomingHttpHeaders, ...names: RegExp[]): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.some((it) => it.test(name))));
}
