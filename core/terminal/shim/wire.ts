// One end of a connection between a daemon and a shim.

import { Buffer } from "node:buffer";
import { encodePacket, MESSAGE, PacketReader } from "./packets.ts";

const READ_BYTES = 64 * 1024;

export interface Receiver<In> {
  message(message: In): void;
  /** `payload` is valid only during the call. */
  data?(type: number, payload: Uint8Array): void;
}

export class Wire<In, Out> {
  /** Bytes that the other end has yet to take. */
  backlog = 0;
  readonly #connection: Promise<Deno.Conn>;
  #queue: Uint8Array[] = [];
  #writing: Promise<void> | undefined;
  #open: Deno.Conn | undefined;
  #closed = false;

  /** What is sent before `connection` opens waits for it. */
  constructor(connection: Deno.Conn | Promise<Deno.Conn>) {
    this.#connection = Promise.resolve(connection);
  }

  send(message: Out): void {
    this.sendData(MESSAGE, Buffer.from(JSON.stringify(message)));
  }

  sendData(type: number, payload: Uint8Array): void {
    if (this.#closed) return;
    const packet = encodePacket({ type, payload });
    this.#queue.push(packet);
    this.backlog += packet.length;
    this.#writing ??= this.#write();
  }

  /** Resolves when either end closes. Rejects if it never opened, on a malformed packet, or if `receiver` throws. */
  async receive(receiver: Receiver<In>): Promise<void> {
    const reader = new PacketReader();
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    try {
      const connection = await this.#connection;
      while (!this.#closed) {
        const count = await connection.read(buffer).catch(() => null);
        if (count === null) return;
        for (const { type, payload } of reader.read(buffer.subarray(0, count))) {
          if (this.#closed) return;
          if (type === MESSAGE) receiver.message(JSON.parse(new TextDecoder().decode(payload)) as In);
          else receiver.data?.(type, payload);
        }
      }
    } finally {
      this.close();
    }
  }

  /** Resolves once everything sent so far has left, or never can. */
  async flushed(): Promise<void> {
    await this.#writing;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#connection.then((connection) => connection.close(), () => {});
  }

  async #write(): Promise<void> {
    try {
      // Once it is open, a write starts in the caller's own turn: a key's echo leaves before it is parsed.
      const connection = this.#open ??= await this.#connection;
      while (this.#queue.length > 0) {
        const packets = this.#queue;
        this.#queue = [];
        const bytes = packets.length === 1 ? packets[0]! : Buffer.concat(packets);
        for (let done = 0; done < bytes.length;) done += await connection.write(bytes.subarray(done));
        this.backlog -= bytes.length;
      }
    } catch {
      // The other end is gone. `receive` reports that, after delivering its last words.
      this.#queue = [];
    }
    this.#writing = undefined;
  }
}
