// After sleep or a change of network, connections that are dead still claim to be open.

import { API_PREFIX } from "../../protocol/rest.ts";

const TICK_MS = 500;
/** A visible page whose timer is this late has been asleep. Opening a laptop's lid raises no event. */
const ASLEEP_MS = 5000;
/** As many as a browser keeps open to one host. */
const POOLED_CONNECTIONS = 6;
const FLUSH_MS = 500;
/** For this long after a flush, a read that takes `HUNG_MS` is taken to be on a dead connection that the flush missed. */
const SUSPECT_MS = 20_000;
const HUNG_MS = 2000;

let flushedAt = -Infinity;

/** Calls `listener` whenever a visible page may have been cut off without knowing it. */
export function onWake(listener: () => void): void {
  const wake = (): void => void (document.hidden || listener());
  for (const event of ["online", "pageshow", "focus"]) addEventListener(event, wake);
  document.addEventListener("visibilitychange", wake);
  (navigator as { connection?: EventTarget }).connection?.addEventListener("change", wake);

  let lastTick = Date.now();
  setInterval(() => {
    if (Date.now() - lastTick > ASLEEP_MS) wake();
    lastTick = Date.now();
  }, TICK_MS);
}

/**
 * When the WebSocket has died, so have the browser's idle HTTP connections, and a request on one would hang for minutes.
 * This takes up each with a request of its own, and aborting that closes it.
 */
export function flushConnections(): void {
  flushedAt = Date.now();
  const init = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(FLUSH_MS) } as const;
  for (let n = 0; n < POOLED_CONNECTIONS; n++) fetch(`${API_PREFIX}/auth/me`, init).catch(() => {});
}

/** Only a read is safe to send again. */
export async function fetchPastDeadConnections(url: string, init: RequestInit): Promise<Response> {
  while (init.method === "GET" && Date.now() - flushedAt < SUSPECT_MS) {
    const hung = new AbortController();
    const timer = setTimeout(() => hung.abort(), HUNG_MS);
    try {
      return await fetch(url, { ...init, signal: hung.signal });
    } catch (error) {
      if (!hung.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
    }
  }
  return await fetch(url, init);
}
