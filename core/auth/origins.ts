// Which names the daemon answers to, and which pages may call it.

import { isIP } from "node:net";
import type { DaemonOptions } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";

type Network = Pick<DaemonOptions, "host" | "origins">;

const unbracket = (hostname: string): string => hostname.replace(/^\[(.*)\]$/, "$1");

export function isLoopback(hostname: string): boolean {
  const name = unbracket(hostname);
  return isIP(name) === 4 ? name.startsWith("127.") : name === "::1" || /(^|\.)localhost$/.test(name);
}

/** Reached with no proxy in between. An IP address cannot be rebound, so a wildcard bind answers to any. */
function isDirect(hostname: string, { host }: Network): boolean {
  const name = unbracket(hostname);
  return isLoopback(name) || name === host || (["0.0.0.0", "::"].includes(host) && isIP(name) !== 0);
}

/** Refuses a request that DNS rebinding or another site's page could have made. */
export function checkHostAndOrigin(
  host: string | null,
  origin: string | null,
  network: Network,
  flag: string = "--origin",
): void {
  const target = /^[\w.:[\]-]+$/.test(host ?? "") ? URL.parse(`http://${host}`) : null;
  const direct = target !== null && isDirect(target.hostname, network);
  if (!direct && !network.origins.some((declared) => new URL(declared).hostname === target?.hostname)) {
    const advice = `If a proxy of yours serves that name, declare it with ${flag}`;
    throw new Refusal("forbidden", `Arboretum does not answer to the host "${host}". ${advice}`, "wrong_host");
  }
  if (origin !== null && !(direct && origin === target.origin) && !network.origins.includes(origin)) {
    const advice = "If that is your proxy, declare it with --origin";
    throw new Refusal("forbidden", `Pages at "${origin}" may not call Arboretum. ${advice}`, "wrong_origin");
  }
}

/**
 * A previewed page may be on the dashboard's site, and its images and scripts are then sent the cookie and no `Origin`.
 * It could not read the answers, but it could time them. Only a link that opens a page may come from elsewhere.
 */
export function checkFetchSite(site: string | null, mode: string | null): void {
  if ((site === "same-site" || site === "cross-site") && mode !== "navigate") {
    throw new Refusal("forbidden", "Pages at other addresses may not load anything from Arboretum", "wrong_origin");
  }
}
