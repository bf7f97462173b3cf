// A WebSocket client over bare TCP, which reads nothing after the upgrade. `WebSocket` cannot be kept from reading.

import { Buffer } from "node:buffer";
import type { TestDaemon } from "../../support/daemon.ts";
import { UPGRADE } from "../../support/http.ts";

const [FINAL, TEXT, MASKED] = [0x80, 0x01, 0x80];

export class DeafSocket implements Disposable {
  private constructor(readonly connection: Deno.Conn) {}

  static async open(daemon: TestDaemon): Promise<DeafSocket> {
    const { hostname, port, host } = new URL(daemon.url);
    const socket = new DeafSocket(await Deno.connect({ hostname, port: Number(port) }));
    const headers = Object.entries({ host, authorization: `Bearer ${daemon.token}`, ...UPGRADE });
    await socket.#write(Buffer.from(`GET /ws HTTP/1.1\r\n${headers.map((it) => `${it.join(": ")}\r\n`).join("")}\r\n`));
    await socket.connection.read(new Uint8Array(4096));
    await socket.send([{ type: "hello", version: 1 }]);
    return socket;
  }

  /** Each must be under 126 bytes of JSON. The mask is zero, which leaves the payload as it is. */
  send(messages: unknown[]): Promise<void> {
    const payloads = messages.map((message) => Buffer.from(JSON.stringify(message)));
    const frames = payloads.flatMap((
      payload,
    ) => [Buffer.of(FINAL | TEXT, MASKED | payload.length, 0, 0, 0, 0), payload]);
    return this.#write(Buffer.concat(frames));
  }

  [Symbol.dispose](): void {
    this.connection.close();
  }

  async #write(bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length;) done += await this.connection.write(bytes.subarray(done));
  }
}
