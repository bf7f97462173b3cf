// Terminal data on the WebSocket: [type u8][channel u32le][payload].

export const OUTPUT = 1;
/** Like `OUTPUT`, but its payload starts by resetting the terminal. */
export const RESYNC = 2;
export const INPUT = 3;
export const HEADER_BYTES = 5;

export interface Frame {
  type: typeof OUTPUT | typeof RESYNC | typeof INPUT;
  channel: number;
  payload: Uint8Array;
}

export function encodeFrame({ type, channel, payload }: Frame): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(HEADER_BYTES + payload.length);
  bytes[0] = type;
  // A DataView would take longer to make than all the rest of a key's frame.
  for (let at = 1; at < HEADER_BYTES; at++, channel >>>= 8) bytes[at] = channel;
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}

/** Returns undefined for bytes that are no frame. The payload is a view of `bytes`. */
export function decodeFrame(bytes: Uint8Array): Frame | undefined {
  const type = bytes[0];
  if (bytes.length < HEADER_BYTES || (type !== OUTPUT && type !== RESYNC && type !== INPUT)) return undefined;
  const channel = (bytes[1]! | bytes[2]! << 8 | bytes[3]! << 16 | bytes[4]! << 24) >>> 0;
  return { type, channel, payload: bytes.subarray(HEADER_BYTES) };
}
