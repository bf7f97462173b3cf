// A TCP proxy on loopback that is as slow as a poor mobile link.
// Chromium's own throttling passes over a service worker's requests, so it would flatter the figures.

import { setTimeout as delay } from "node:timers/promises";

const ONE_WAY_MS = 150;
const BYTES_PER_MS = 400 / 8;
const PACKET_BYTES = 1400;

/** One direction, whose bandwidth all connections share, a packet at a time. */
class Direction {
  #freeAt = 0;

  async carry(from: Deno.Conn, to: Deno.Conn): Promise<void> {
    const writer = to.writable.getWriter();
    let delivered = Promise.resolve();
    for await (const bytes of from.readable.values({ preventCancel: true })) {
      for (let at = 0; at < bytes.length; at += PACKET_BYTES) {
        const packet = bytes.slice(at, at + PACKET_BYTES);
        // A timer that fires a little late must not cost bandwidth.
        const sentAt = this.#freeAt = Math.max(this.#freeAt, performance.now() - 3) + packet.length / BYTES_PER_MS;
        delivered = delivered.then(() => until(sentAt + ONE_WAY_MS)).then(() => writer.write(packet)).catch(() => {});
        await until(sentAt);
      }
    }
    await delivered;
  }
}

const until = (time: number): Promise<void> => delay(Math.max(0, time - performance.now()));

export class SlowLink extends DisposableStack {
  readonly #listener = this.use(Deno.listen({ hostname: "127.0.0.1", port: 0 }));
  readonly url = `http://127.0.0.1:${this.#listener.addr.port}`;

  constructor(target: string) {
    super();
    this.#accept(Number(new URL(target).port));
  }

  async #accept(port: number): Promise<void> {
    const [up, down] = [new Direction(), new Direction()];
    for await (const client of this.#listener) {
      const ends = [client, await Deno.connect({ hostname: "127.0.0.1", port })] as const;
      const close = () => ends.forEach((end) => end[Symbol.dispose]());
      for (const end of ends) end.setNoDelay();
      Promise.race([up.carry(ends[0], ends[1]), down.carry(ends[1], ends[0])]).catch(() => {}).finally(close);
    }
  }
}
