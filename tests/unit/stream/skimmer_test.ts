// An emulator that is spared the middle of a flood ends up like one that parsed all of it.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { Emulator } from "../../../core/terminal/shim/emulator.ts";
import { Ring } from "../../../core/terminal/shim/ring.ts";
import { Skimmer } from "../../../core/terminal/shim/skimmer.ts";

const SIZE = { cols: 20, rows: 6 };

class CountingEmulator extends Emulator {
  parsed = 0;

  override write(output: Uint8Array) {
    this.parsed += output.length;
    super.write(output);
  }
}

function flood(lineEnd = "\r\n"): string {
  return Array.from({ length: 3000 }, (_, n) => `${n} é漢\t\b${"x".repeat((3000 - n) % 37)}${lineEnd}`).join("");
}

/** Returns the share of the output that was parsed. */
function assertSkims(output: string, batchBytes = 10_000): number {
  const bytes = Buffer.from(output);
  const [whole, skimmed] = [new Emulator(SIZE, () => {}), new CountingEmulator(SIZE, () => {})];
  whole.write(bytes);
  const ring = new Ring(2 ** 21);
  const skimmer = new Skimmer(ring, skimmed);
  for (let at = 0; at < bytes.length; at += batchBytes) {
    ring.append(bytes.subarray(at, at + batchBytes));
    skimmer.notice();
  }
  skimmer.catchUp();
  assert.deepEqual(skimmed.read(), whole.read());
  assert.equal(skimmed.snapshot(), whole.snapshot());
  return skimmed.parsed / bytes.length;
}

Deno.test("most of a plain flood is never parsed", () => {
  assert(assertSkims(flood().repeat(5)) < 0.2);
});

Deno.test("a flood inside a title is parsed whole", () => {
  assert.equal(assertSkims(`\x1b]2;${flood()}\x07`), 1);
});

Deno.test("whatever surrounds a flood, skimming it changes nothing", async () => {
  const csi = "H 6;9H 31;44m m 2;4r 1;3r r ?1049h ?1049l ?7l ?45h 4h".split(" ").map((rest) => `\x1b[${rest}`);
  const other = ["\x1b)0\x0e", "\x0e", "\x0f", "\x1b7", "\x1b8", "\x1b[3", "\u009b32m", "half a line"];
  const piece = fc.oneof(fc.constantFrom(...csi, ...other), fc.constantFrom(flood(), flood("\n")));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 7 }), fc.integer({ min: 8000, max: 40_000 }), (pieces, batchBytes) => {
      assertSkims(pieces.join("") + flood(), batchBytes);
    }),
    { numRuns: 20, seed: 1 },
  );
});

Deno.test("a query at the end of a flood is answered at once", () => {
  const answers: string[] = [];
  const ring = new Ring(2 ** 21);
  const skimmer = new Skimmer(ring, new Emulator(SIZE, (answer) => answers.push(answer)));
  for (const batch of [flood(), `${flood()}\x1b[6n`]) {
    ring.append(Buffer.from(batch));
    skimmer.notice();
  }
  assert.deepEqual(answers, ["\x1b[6;1R"]);
});
