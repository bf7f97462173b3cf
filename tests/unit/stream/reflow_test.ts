// What a terminal showed before a resize, a viewer that joins after it still gets.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { Emulator } from "../../../core/terminal/shim/emulator.ts";
import { MAX_REFLOWED_CELLS } from "../../../protocol/reflow.ts";
import { TestScreen } from "../../support/terminal.ts";

const DESK = { cols: 160, rows: 45 };
const PHONE = { cols: 45, rows: 30 };

function showing(text: string, size = DESK): Emulator {
  const emulator = new Emulator(size, () => {});
  emulator.write(Buffer.from(text));
  return emulator;
}

/** The lines of its snapshot, each with its wrapped rows joined. */
async function linesOf(emulator: Emulator): Promise<string[]> {
  const viewer = new TestScreen(emulator.size);
  viewer.xterm.options.scrollback = 10_000;
  await viewer.write(emulator.snapshot());
  const { active } = viewer.xterm.buffer;
  const rows = Array.from({ length: active.length }, (_, y) => active.getLine(y)!);
  return rows.map((row) => (row.isWrapped ? "" : "\n") + row.translateToString(true)).join("").trim().split("\n");
}

function numbered(count: number, width: number): string[] {
  return Array.from({ length: count }, (_, n) => `${n} `.padEnd(width, "x"));
}

Deno.test("a desk's scrollback survives a phone, more output there, and the way back", async () => {
  for (const [count, width] of [[600, 99], [1000, 160]] as const) {
    const lines = numbered(count, width);
    const emulator = showing(lines.join("\r\n"));
    emulator.resize(PHONE);
    assert.deepEqual(await linesOf(emulator), lines);
    emulator.write(Buffer.from("\r\nmore".repeat(20)));
    emulator.resize(DESK);
    assert.deepEqual(await linesOf(emulator), [...lines, ...Array(20).fill("more")]);
  }
});

Deno.test("a question stays whole at any width, and its answer is typed right after it", async () => {
  const question = fc.string({ unit: fc.constantFrom("a", "/", "漢"), maxLength: 250, size: "max" });
  const size = fc.record({ cols: fc.integer({ min: 20, max: 200 }), rows: fc.integer({ min: 15, max: 50 }) });
  await fc.assert(
    fc.asyncProperty(question, fc.nat(60), fc.array(size, { maxLength: 3 }), async (path, above, sizes) => {
      const lines = [...numbered(above, 70), `rm: remove '${path}'? `];
      const emulator = showing(lines.join("\r\n"));
      for (const size of sizes) emulator.resize(size);
      emulator.write(Buffer.from("yes"));
      emulator.resize({ cols: 600, rows: 50 });
      assert.deepEqual(await linesOf(emulator), lines.with(-1, `${lines.at(-1)}yes`));
    }),
    { seed: 7317, numRuns: 60 },
  );
});

Deno.test("a line editor finds its line on as many rows as it left it, so that redrawing erases no output", () => {
  const emulator = showing(`output\r\n\x1b[?2004h$ ${"x".repeat(100)}`, PHONE);
  emulator.resize(DESK);
  emulator.write(Buffer.from("\r\x1b[2A\x1b[J$ redrawn"));
  assert.deepEqual(emulator.read().lines.filter(Boolean), ["output", "$ redrawn"]);
});

Deno.test("resizing again and again cannot grow the scrollback without bound", () => {
  const emulator = showing("");
  for (const cols of [300, 10, 300, 10, 300]) {
    emulator.resize({ cols, rows: 10 });
    emulator.write(Buffer.from(numbered(emulator.capacity, cols).join("\r\n")));
    assert((emulator.capacity - 10) * cols <= MAX_REFLOWED_CELLS, `${emulator.capacity} rows of ${cols}`);
  }
});
