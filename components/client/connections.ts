// When the WebSocket has died in silence, so have the page's HTTP connections, and a request on one hangs for minutes.

import { Emitter } from "../../protocol/emitter.ts";
import { API_PREFIX } from "../../protocol/rest.ts";

/** As many as a browser keeps open to one host. */
const POOLED_CONNECTIONS = 6;
const FLUSH_MS = 500;
/** For this long after a flush, a request may yet meet a dead connection that the flush missed. */
const SUSPECT_MS = 20_000;
/** A suspect request that takes this long is given up. */
const HUNG_MS = 2000;

export class Connections {
  readonly #flushed = new Emitter();
  readonly #reconnected = new Emitter();
  #flushedAt = -Infinity;
  #isLinkDown = false;

  onLinkChanged(connected: boolean): void {
    if (!connected) this.#flush();
    else if (this.#isLinkDown) this.#reconnected.emit();
    this.#isLinkDown = !connected;
  }

  /** A read that hangs is sent again. A write that hangs fails, and `Api` sends it again under its key. */
  async fetch(url: string, init: RequestInit): Promise<Response> {
    if (init.body instanceof Blob) return await this.#upload(url, init);
    const isRead = init.method === "GET";
    const hung = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUpIn = (ms: number): void => {
      clearTimeout(timer);
      timer = setTimeout(() => hung.abort(), ms);
    };
    const stop = this.#flushed.on(() => giveUpIn(isRead ? 0 : HUNG_MS));
    if (Date.now() - this.#flushedAt < SUSPECT_MS || (this.#isLinkDown && !isRead)) giveUpIn(HUNG_MS);
    try {
      const response = await fetch(url, { ...init, signal: hung.signal });
      // A body that is arriving may take its time.
      clearTimeout(timer);
      return new Response(await response.text(), response);
    } catch (error) {
      if (hung.signal.aborted && isRead) return this.fetch(url, init);
      throw error;
    } finally {
      stop();
      clearTimeout(timer);
    }
  }

  /**
   * A lost link does not prove that an upload is dead: on a slow one, the upload itself starves the WebSocket. So it
   * goes on, and once the link is back a second copy races it.
   */
  async #upload(url: string, init: RequestInit): Promise<Response> {
    const finished = new AbortController();
    const signal = AbortSignal.any([finished.signal, ...init.signal ? [init.signal] : []]);
    const send = async (): Promise<Response> => {
      const response = await fetch(url, { ...init, signal });
      return new Response(await response.text(), response);
    };
    const reconnected = Promise.withResolvers<void>();
    const stop = this.#reconnected.on(reconnected.resolve);
    try {
      return await Promise.race([send(), reconnected.promise.then(send)]);
    } finally {
      stop();
      finished.abort();
    }
  }

  /** Takes up each idle connection with a request of its own, since aborting that closes it. */
  #flush(): void {
    this.#flushedAt = Date.now();
    const init = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(FLUSH_MS) } as const;
    for (let n = 0; n < POOLED_CONNECTIONS; n++) fetch(`${API_PREFIX}/auth/me`, init).catch(() => {});
    this.#flushed.emit();
  }
}
