// Flow control under a simulated clock: real viewers and rules, with a made-up program and made-up clients.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pausedUntil } from "../../../core/terminal/shim/flow.ts";
import { Ring } from "../../../core/terminal/shim/ring.ts";
import { Viewer } from "../../../core/terminal/shim/viewer.ts";
import * as flow from "../../../protocol/flow.ts";
import { RESYNC } from "../../../protocol/frames.ts";

const SIZE = { cols: 80, rows: 24 };
const CHUNK = 64 * 1024;
/** Byte N of the program's output is N modulo a prime, so a gap or a repeat shows. */
const PERIOD = 251;
const PATTERN = Uint8Array.from({ length: CHUNK + PERIOD }, (_, index) => index % PERIOD);

/** Takes `speed` bytes a turn, and sends no trailing ACK. After `lifetime` bytes it takes no more. */
class Client {
  viewer: Viewer;
  received = 0;
  processed = 0;
  /** How far into the program's output it has been brought. */
  offset = 0;
  resyncs = 0;

  constructor(ring: Ring, readonly traits) {
    let snapshotLeft = 0;
    const source = { ring, size: SIZE, snapshot: () => new Uint8Array(snapshotLeft = traits.snapshotBytes) };
    const sendData = (type: number, payload: Uint8Array) => {
      this.received += payload.length;
      if (type === RESYNC) [this.offset, this.resyncs] = [ring.end, this.resyncs + 1];
      if (snapshotLeft > 0) return void (snapshotLeft -= payload.length);
      assert.equal(payload[0], this.offset % PERIOD);
      this.offset += payload.length;
      assert.equal(payload.at(-1), (this.offset - 1) % PERIOD);
      assert.ok(this.received - this.viewer.progress.acked <= flow.WINDOW_BYTES, "the window holds");
    };
    this.viewer = new Viewer(source, { send() {}, sendData }, traits.mode, SIZE);
  }

  /** Returns whether it did anything. */
  work(now: number): boolean {
    const before = this.processed;
    this.processed = Math.min(this.received, before + this.traits.speed, this.traits.lifetime);
    if (this.processed - this.viewer.progress.acked >= flow.ACK_EVERY_BYTES) {
      this.viewer.acknowledge(this.processed, now);
    }
    return this.processed > before;
  }
}

/** Runs until nothing more can happen. Time jumps whenever everybody waits for it. */
function simulate(traits, chunks: number[], total: number) {
  const ring = new Ring(2 * flow.LAGGING_BYTES);
  const clients = traits.map((each) => new Client(ring, each));
  const pacers = clients.filter(({ traits }) => traits.mode === "interactive").map(({ viewer }) => viewer.progress);
  let [now, pauses, waited] = [0, 0, 0];
  for (let turn = 0;; turn++) {
    const wakes = clients.map(({ viewer }) => viewer.advance(now));
    const until = pausedUntil(pacers, ring.end, now);
    const paused = until !== null;
    if (paused) pauses++;
    const writes = !paused && ring.end < total;
    if (writes) ring.append(PATTERN.subarray(ring.end % PERIOD).subarray(0, chunks[turn % chunks.length]));
    const worked = clients.filter((client) => client.work(now)).length > 0;
    const next = writes || worked ? now + 1 : Math.min(...wakes, until ?? Infinity);
    if (next === Infinity) return { end: ring.end, clients, pauses, waited };
    assert.ok(next > now, "no timer is set for the past");
    if (next === until && ring.end < total) waited += next - now;
    now = next;
  }
}

const healthy = { mode: "interactive", speed: 8192, lifetime: Infinity, snapshotBytes: 100 };
const TOTAL = 4 * 1024 * 1024;

Deno.test("the figures are in the order that rules out a deadlock", () => {
  const order = [flow.ACK_EVERY_BYTES, flow.LOW_WATERMARK, flow.HIGH_WATERMARK, flow.WINDOW_BYTES, flow.LAGGING_BYTES];
  assert.deepEqual(order.toSorted((a, b) => a - b), order);
});

Deno.test("whatever the viewers do, the program finishes and every live viewer gets to its end", async () => {
  const traits = fc.record({
    mode: fc.constantFrom("interactive", "observer"),
    speed: fc.integer({ min: 2000, max: 200_000 }),
    lifetime: fc.oneof(fc.constant(Infinity), fc.nat(TOTAL)),
    snapshotBytes: fc.oneof(fc.integer({ min: 2, max: 5000 }), fc.integer({ min: 2, max: 3 * flow.LAGGING_BYTES })),
  });
  const chunks = fc.array(fc.integer({ min: 2000, max: CHUNK }), { minLength: 1 });
  await fc.assert(
    fc.property(fc.array(traits, { maxLength: 4 }), chunks, (traits, chunks) => {
      const { end, clients, pauses, waited } = simulate(traits, chunks, TOTAL);
      assert.ok(end >= TOTAL, "the program finished");
      for (const { traits, offset } of clients) if (traits.lifetime === Infinity) assert.equal(offset, end);
      const interactive = traits.filter(({ mode }) => mode === "interactive");
      if (interactive.length === 0) assert.equal(pauses, 0);
      if (interactive.every(({ lifetime }) => lifetime === Infinity)) assert.equal(waited, 0, "nobody was given up on");
    }),
    { seed: 7317, numRuns: 200 },
  );
});

Deno.test("a slow sole viewer sets the pace, and misses nothing", () => {
  const { clients: [client], pauses } = simulate([healthy], [CHUNK], TOTAL);
  assert.ok(pauses > 0);
  assert.equal(client.resyncs, 1);
});

Deno.test("the quickest interactive viewer sets the pace, and a slow one is resynchronised", () => {
  const { clients: [slow, quick], pauses } = simulate([healthy, { ...healthy, speed: CHUNK }], [CHUNK], TOTAL);
  assert.deepEqual([pauses, quick.resyncs], [0, 1]);
  assert.ok(slow.resyncs > 1);
});

Deno.test("the first ACK after a pause releases output", () => {
  const sent = flow.HIGH_WATERMARK + flow.ACK_EVERY_BYTES;
  const viewer = { offset: sent, sent, acked: 0, activeAt: 0, resyncedAt: 0 };
  assert.notEqual(pausedUntil([viewer], sent, 0), null);
  assert.equal(pausedUntil([{ ...viewer, acked: flow.ACK_EVERY_BYTES }], sent, 0), null);
});

Deno.test("a viewer that stalls holds the program back for the stall time, once", () => {
  const { waited } = simulate([{ ...healthy, lifetime: 500_000 }], [CHUNK], TOTAL);
  assert.ok(waited > flow.STALL_MS - 100 && waited <= flow.STALL_MS, `waited ${waited} ms`);
});

Deno.test("a stalled viewer has its say again from its next ACK", () => {
  const behind = { offset: 0, sent: flow.WINDOW_BYTES, acked: 0, activeAt: 0, resyncedAt: 0 };
  assert.equal(pausedUntil([behind], 0, flow.STALL_MS), null);
  const woken = { ...behind, acked: 1, activeAt: flow.STALL_MS };
  assert.equal(pausedUntil([woken], 0, flow.STALL_MS), 2 * flow.STALL_MS);
});
