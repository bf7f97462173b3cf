// How a shim's socket is cut into packets: [type u8][length u32le][payload].

import { Buffer } from "node:buffer";
import { HEADER_BYTES } from "../../../protocol/frames.ts";

/** A JSON message. The other types are those of the WebSocket's frames. */
export const MESSAGE = 0;
/** Above the snapshot of the largest terminal with every cell in its own colours. */
export const MAX_PACKET_BYTES = 64 * 1024 * 1024;

export interface Packet {
  type: number;
  payload: Uint8Array;
}

export function encodePacket({ type, payload }: Packet): Uint8Array {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  bytes.writeUInt8(type);
  bytes.writeUInt32LE(payload.length, 1);
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}

export class PacketReader {
  /** The start of a packet that has not all arrived. */
  #parts: Buffer[] = [];
  #held = 0;
  #needed = HEADER_BYTES;

  /** The packets that `chunk` completes. Their payloads are valid only until `chunk` is reused. */
  *read(chunk: Buffer): Generator<Packet> {
    if (this.#held + chunk.length < this.#needed) return this.#hold(chunk);
    let rest = this.#held > 0 ? Buffer.concat([...this.#parts, chunk]) : chunk;
    this.#parts = [];
    this.#held = 0;
    while (rest.length >= (this.#needed = sizeOfFirst(rest))) {
      yield { type: rest.readUInt8(), payload: rest.subarray(HEADER_BYTES, this.#needed) };
      rest = rest.subarray(this.#needed);
    }
    if (rest.length > 0) this.#hold(rest);
  }

  #hold(part: Buffer): void {
    this.#parts.push(Buffer.from(part));
    this.#held += part.length;
  }
}

function sizeOfFirst(bytes: Buffer): number {
  const length = bytes.length < HEADER_BYTES ? 0 : bytes.readUInt32LE(1);
  if (length > MAX_PACKET_BYTES) throw new RangeError(`Cannot read a packet of ${length} bytes: it is too large`);
  return HEADER_BYTES + length;
}
