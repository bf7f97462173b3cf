import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { parseDetachKey } from "../../../cli/terminal/detach_key.ts";
import { OutputFilter } from "../../../cli/terminal/filter.ts";
import { TestScreen } from "../../support/terminal.ts";

const esc = (sequences: string) => sequences.split(/\s+/).map((rest) => `\x1b${rest.replace("ST", "\x1b\\")}`);
const QUERIES = esc(
  "[c [0c [>c [=c Z [5n [6n [?6n [?996n [?2026$p [4$p [>q [>0q [?u [?4m [14t [18t [21t [?1;1S " +
    "]10;?\x07 ]11;?ST ]4;1;?\x07 ]52;c;?\x07 ]7501;?ST P$qmST P+q544eST _Gi=1,a=q;AAAAST",
);
const DRAWING = [
  ...esc("[31m [2J [5;5H [?25l [u [2S [22;0t [>1u [>4;2m 7 (0 ]0;?\x07 ]8;;https://a.test/?q=?ST ]52;c;aGk=\x07"),
  ...["\x1b[2 q", "庭 é 🌳", "c", "[6n", "\r\n"],
];

Deno.test("queries are dropped and all else passes, wherever the stream is cut", async () => {
  const parts = fc.array(fc.constantFrom(...QUERIES, ...DRAWING), { maxLength: 30 });
  const property = fc.property(parts, fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }), (parts, sizes) => {
    const filter = new OutputFilter();
    const passed = [];
    for (let rest = Buffer.from(parts.join("")); rest.length > 0;) {
      const size: number = sizes[passed.length % sizes.length]!;
      passed.push(filter.pass(rest.subarray(0, size)));
      rest = rest.subarray(size);
    }
    assert.equal(Buffer.concat(passed).toString(), parts.filter((part) => !QUERIES.includes(part)).join(""));
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

Deno.test("a string that never ends is not held back for ever", () => {
  const output = Buffer.from(`\x1b]1337;File=${"A".repeat(100_000)}`);
  assert.equal(new OutputFilter().pass(output).length, output.length);
});

Deno.test("a reset clears the screen and the modes, and keeps the scrollback", async () => {
  const [screen, fresh] = [new TestScreen(), new TestScreen()];
  await screen.write("earlier\r\n".repeat(50));
  const modes = "\x1b[?1049h\x1b[3;9r\x1b[?6h\x1b[?7l\x1b[4h\x1b[?1000h\x1b[41m\x1b(0";
  await screen.write(new OutputFilter().pass(Buffer.from(`${modes}old\x1bcnew`)));
  await fresh.write("new");
  assert.deepEqual(await screen.state(), await fresh.state());
  assert.equal(screen.xterm.buffer.active.getLine(0)!.translateToString(true), "earlier");
});

Deno.test("the detach key is found in each encoding of keys", () => {
  const { indexIn } = parseDetachKey("Ctrl-\\");
  for (const form of ["\x1c", "\x1b[92;5u", "\x1b[92;133:1u", "\x1b[27;5;92~"]) {
    assert.equal(indexIn(Buffer.from(`é${form}x`)), 2);
  }
  for (const other of ["\\", "\x1b[92;3u", "\x1b[92;5:3u", "Ü"]) assert.equal(indexIn(Buffer.from(other)), -1);
  assert.throws(() => parseDetachKey("ctrl-m"), /Enter/);
});
