// The bytes of both protocols, which old pages and old shims depend on, and their parsers under random input.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { encodePacket, MAX_PACKET_BYTES, MESSAGE, PacketReader } from "../../../core/terminal/shim/packets.ts";
import { parseClientMessage } from "../../../protocol/client_messages.ts";
import { decodeFrame, encodeFrame, INPUT, OUTPUT, RESYNC } from "../../../protocol/frames.ts";

const SEEDED = { seed: 7317, numRuns: 500 };
const hi = new TextEncoder().encode("hi");

Deno.test("golden WebSocket frames", () => {
  const golden = {
    "01010000006869": [OUTPUT, 1],
    "02040302016869": [RESYNC, 0x01020304],
    "03ffffffff6869": [INPUT, 2 ** 32 - 1],
  };
  for (const [hex, [type, channel]] of Object.entries(golden)) {
    assert.equal(encodeFrame({ type, channel, payload: hi }).toHex(), hex);
    assert.deepEqual(decodeFrame(Uint8Array.fromHex(`aa${hex}`).subarray(1)), { type, channel, payload: hi });
  }
});

Deno.test("golden shim packets", () => {
  assert.equal(encodePacket({ type: MESSAGE, payload: Buffer.from("{}") }).toHex(), "00020000007b7d");
  assert.equal(encodePacket({ type: OUTPUT, payload: hi }).toHex(), "01020000006869");
  assert.equal(encodePacket({ type: INPUT, payload: new Uint8Array(258) }).subarray(0, 5).toHex(), "0302010000");
});

Deno.test("any bytes are either no frame, or the frame that encodes to them", async () => {
  const bytes = fc.tuple(fc.nat(4), fc.uint8Array()).map(([type, rest]) => Uint8Array.of(type, ...rest));
  await fc.assert(
    fc.property(bytes, (bytes) => {
      const frame = decodeFrame(bytes);
      if (bytes.length < 5 || bytes[0] < 1 || bytes[0] > 3) assert.equal(frame, undefined);
      else assert.deepEqual(encodeFrame(frame), bytes);
    }),
    SEEDED,
  );
});

Deno.test("packets come out whole however the stream is cut, from a buffer that is reused", async () => {
  const packets = fc.array(fc.record({ type: fc.nat(255), payload: fc.uint8Array({ maxLength: 40 }) }));
  await fc.assert(
    fc.property(packets, fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 }), (sent, cuts) => {
      const stream = Buffer.concat(sent.map(encodePacket));
      const reader = new PacketReader();
      const buffer = Buffer.alloc(60);
      const read = [];
      for (let at = 0, turn = 0; at < stream.length; turn++) {
        const count = stream.copy(buffer, 0, at, at + cuts[turn % cuts.length]);
        at += count;
        for (const { type, payload } of reader.read(buffer.subarray(0, count))) read.push([type, payload.toHex()]);
      }
      assert.deepEqual(read, sent.map(({ type, payload }) => [type, payload.toHex()]));
    }),
    SEEDED,
  );
});

Deno.test("a packet past the limit is refused from its header", () => {
  const header = (length: number) => Buffer.from([1, ...new Uint8Array(Uint32Array.of(length).buffer)]);
  assert.deepEqual([...new PacketReader().read(header(MAX_PACKET_BYTES))], []);
  assert.throws(() => [...new PacketReader().read(header(MAX_PACKET_BYTES + 1))], /too large/);
});

const VALID = [
  { type: "hello", version: 1 },
  { type: "attach", sessionId: "s", mode: "observer", cols: 80, rows: 24 },
  { type: "ack", channel: 1, bytes: 2 ** 40 },
  { type: "resize", channel: 1, cols: 2, rows: 500 },
  { type: "fit", channel: 1 },
  { type: "detach", channel: 1 },
  { type: "answer", sessionId: "s", dialogId: "d", optionId: "o", text: "no", answers: { "Which?": ["This"] } },
  { type: "subscribe" },
  { type: "watch", topics: ["history", "changes:w"] },
  { type: "attention", sessionIds: ["s"], queue: true },
  { type: "ping" },
];

Deno.test("every kind of client message is read as it was sent, less unknown fields", () => {
  for (const message of VALID) assert.deepEqual(parseClientMessage(JSON.stringify({ ...message, new: 1 })), message);
});

Deno.test("a message with a field of the wrong kind gets a short error that names the field", async () => {
  const field = fc.constantFrom(...VALID.flatMap((message) => Object.keys(message).map((key) => [message, key])));
  await fc.assert(
    fc.property(field, fc.jsonValue(), ([message, key], value) => {
      fc.pre(typeof value !== typeof message[key]);
      const result = parseClientMessage(JSON.stringify({ ...message, [key]: value }));
      assert.equal(result.type, "error");
      assert.ok(result.message.includes(`"${key}"`) && result.message.length < 400, result.message);
    }),
    SEEDED,
  );
});

Deno.test("random text and JSON get an error, and never an exception", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.json()), (text) => {
      assert.equal(parseClientMessage(text).code, "invalid");
    }),
    SEEDED,
  );
});
