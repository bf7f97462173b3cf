// When the WebSocket has died in silence, so have the page's HTTP connections, and a request on one hangs for minutes.

import { Emitter } from "../../protocol/emitter.ts";
import { API_PREFIX, ApiError } from "../../protocol/rest.ts";

/** As many as a browser keeps open to one host. */
const POOLED_CONNECTIONS = 6;
const FLUSH_MS = 500;
/** For this long after a flush, a read may yet meet a dead connection that the flush missed. */
const SUSPECT_MS = 20_000;
/** A suspect request that takes this long is given up. */
const HUNG_MS = 2000;

const flushed = new Emitter();
let flushedAt = -Infinity;

/** Takes up each idle connection with a request of its own, since aborting that closes it. */
export function flushConnections(): void {
  flushedAt = Date.now();
  const init = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(FLUSH_MS) } as const;
  for (let n = 0; n < POOLED_CONNECTIONS; n++) fetch(`${API_PREFIX}/auth/me`, init).catch(() => {});
  flushed.emit();
}

/** A read that hangs is sent again. A write is not safe to, so it fails. */
export async function fetchPastDeadConnections(url: string, init: RequestInit): Promise<Response> {
  // An upload can itself starve the WebSocket, on a slow link.
  if (init.body instanceof Blob) return await fetch(url, init);
  const isRead = init.method === "GET";
  const hung = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const giveUpIn = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => hung.abort(), ms);
  };
  const stop = flushed.on(() => giveUpIn(isRead ? 0 : HUNG_MS));
  if (isRead && Date.now() - flushedAt < SUSPECT_MS) giveUpIn(HUNG_MS);
  try {
    const response = await fetch(url, { ...init, signal: hung.signal });
    // A body that is arriving may take its time.
    clearTimeout(timer);
    return new Response(await response.text(), { status: response.status });
  } catch (error) {
    if (!hung.signal.aborted) throw error;
    if (isRead) return fetchPastDeadConnections(url, init);
    throw new ApiError(
      0,
      "unreachable",
      "Cannot reach the daemon. This may have gone through, so look before you retry",
    );
  } finally {
    stop();
    clearTimeout(timer);
  }
}
