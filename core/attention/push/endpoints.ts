// Where the daemon is willing to send a push. A client chooses the URL, so it must not be just any.

import { Refusal } from "../../platform/refusal.ts";

/** Those of Chrome and its relatives, Firefox, Safari and Edge. */
const KNOWN_SERVICES = [
  /^fcm\.googleapis\.com$/,
  /^jmt17\.google\.com$/,
  /^updates\.push\.services\.mozilla\.com$/,
  /\.push\.apple\.com$/,
  /\.notify\.windows\.com$/,
];

/** `declared` are the origins given with `--allow-push-origin`. */
export function checkEndpoint(endpoint: string, declared: string[]): void {
  const url = URL.parse(endpoint);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Refusal("invalid", "Cannot push to that endpoint: it is not an HTTPS URL without a user name");
  }
  const isKnown = url.protocol === "https:" && KNOWN_SERVICES.some((service) => service.test(url.host));
  if (isKnown || declared.includes(url.origin)) return;
  const advice = "If it is yours, declare it with --allow-push-origin";
  throw new Refusal("invalid", `Cannot push to "${url.origin}": it is not a known push service over HTTPS. ${advice}`);
}
