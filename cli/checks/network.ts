// The doctor's checks of the daemon, and of the way to it from a phone.

import { within } from "../../core/platform/within.ts";
import { isLoopback } from "../../core/auth/origins.ts";
import { messageOf } from "../../core/platform/refusal.ts";
import { VERSION } from "../../core/version.ts";
import type { DaemonInfo } from "../../protocol/daemon.ts";
import { Api, ApiError } from "../../protocol/rest.ts";
import { connect } from "../control.ts";
import { fail, ok, type Verdict, warn } from "./finding.ts";

export const PATIENCE_MS = 5000;
/** Made before `connect`, which takes NO_PROXY out of the environment. */
export const client: Deno.HttpClient = Deno.createHttpClient({});
export const RESTART = "Restart the daemon. Its sessions keep running";

export async function checkDaemon(dataDir: string): Promise<{ verdict: Verdict; daemon?: DaemonInfo }> {
  const api = await connect(dataDir).catch(messageOf);
  if (typeof api === "string") {
    return { verdict: fail(api, "To keep one running, use `arboretum service install`") };
  }
  const daemon = await within(PATIENCE_MS, api.get<DaemonInfo>("/daemon").catch(() => undefined));
  if (!daemon) return { verdict: fail("The daemon is running, but does not answer", RESTART) };

  const detail = `${daemon.version} at ${daemon.url}, pid ${daemon.pid}`;
  return { daemon, verdict: daemon.version === VERSION ? ok(detail) : warn(`${detail}; this is ${VERSION}`, RESTART) };
}

/** Calls the daemon as a page at `origin` would. Being asked to sign in shows that proxy and guard both let it by. */
export async function checkOrigin(origin: string, daemon: DaemonInfo | undefined): Promise<Verdict> {
  if (!daemon) return warn(`${origin} was not tried, since no daemon answers`, "Start the daemon, and try again");
  if (!daemon.origins.includes(origin)) return fail(`The daemon was started without ${origin}`, RESTART);

  const init = { client, headers: { origin }, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) } as const;
  const api = new Api({ url: origin, fetch: (url) => fetch(url, init) });
  const refusal = await api.get("/auth/me").catch((error: unknown) => error);
  const code = refusal instanceof ApiError ? refusal.code : "unreachable";
  if (code === "wrong_host" || code === "wrong_origin") {
    return fail(`${origin}: ${messageOf(refusal)}`, "Have the proxy pass the Host and Origin headers on unchanged");
  }
  if (code !== "unauthenticated") {
    const fix = `Point the proxy at ${daemon.url}. With Tailscale: \`tailscale serve --bg ${
      new URL(daemon.url).port
    }\``;
    return fail(`${origin} does not lead to the daemon`, fix);
  }
  const { protocol, hostname } = new URL(origin);
  if (protocol === "https:" || isLoopback(hostname)) return ok(`${origin} leads to the daemon`);
  return warn(`${origin} is plain HTTP, so a phone gets no notifications`, "Serve it over HTTPS");
}
