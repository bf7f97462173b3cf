// A terminal that joins at any byte, by way of a snapshot, ends up like one that saw everything.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { Emulator } from "../../../core/terminal/shim/emulator.ts";
import { unfinishedTail } from "../../../core/terminal/shim/unfinished.ts";
import { TestScreen } from "../../support/terminal.ts";

const SIZE = { cols: 20, rows: 6 };

async function assertJoins(before: Uint8Array, after: Uint8Array) {
  const emulator = new Emulator(SIZE, () => {});
  emulator.write(before);
  const [direct, joined] = [new TestScreen(SIZE), new TestScreen(SIZE)];
  await Promise.all([
    direct.write(Buffer.concat([before, after])),
    // It was in a state of its own, and in the middle of a sequence.
    joined.write("old\x1b[?25l\x1b[?1049h\x1b[?2004h\x1b[31;4"),
    joined.write(Buffer.concat([Buffer.from(emulator.snapshot()), unfinishedTail(before), after])),
  ]);
  const [expected, actual] = await Promise.all([direct.state(), joined.state()]);
  assert.deepEqual(actual, expected);
}

const STORIES = {
  "text, wide characters and colours": "a\x1b[1;31mé漢\x1b[38;2;1;2;3m😀\x1b[m\r\nb\x1b[2mdim",
  "a full-screen program": "shell$ \x1b[?1049h\x1b[H\x1b[?25l\x1b[?1002;1006hplain\x1b[44mblue\x1b[m\x1b[?1049lback",
  "a scroll region": "top\x1b[2;4r\x1b[4;1Ha\r\nb\r\nc\r\nd\x1b[?6h\x1b[2;2He\x1b[rf",
  "a row that is about to wrap": "12345678901234567890next\r\n123456789012345678漢x",
  "a saved cursor": "ab\x1b7\x1b[5;5Hthere\x1b8here",
  "line drawing": "\x1b(0lqk\x1b(Bq",
  "titles and strings": "\x1b]0;one\x07a\x1b]2;twö\x1b\\b\x1bP+q544e\x1b\\c",
  "resets": "\x1b[?25l\x1b[2;3r\x1b[?2004ha\x1b[!pb\x1b[?1006h\x1b[2;3r\x1bcc",
};

for (const [name, story] of Object.entries(STORIES)) {
  Deno.test(`joining at every byte of ${name}`, async () => {
    const bytes = Buffer.from(story);
    for (let cut = 0; cut <= bytes.length; cut++) {
      await assertJoins(bytes.subarray(0, cut), bytes.subarray(cut)).catch((cause) => {
        throw new Error(`Joined after ${JSON.stringify(bytes.toString("utf8", 0, cut))}`, { cause });
      });
    }
  });
}

Deno.test("joining random output at a random byte", async () => {
  const csi = "H 3;5H 6;1H K 2J A 2C m 1m 32m 2;5r r ?25l ?25h ?1h ?2004h ?1004h ?1000h ?1006h ?1006l".split(" ");
  const piece = fc.constantFrom("word ", "漢字", "é", "\r\n", "\r\n\r\n\r\n", ...csi.map((rest) => `\x1b[${rest}`));
  const story = fc.array(piece, { minLength: 10, maxLength: 60 }).map((pieces) => Buffer.from(pieces.join("")));
  await fc.assert(
    fc.asyncProperty(story, fc.nat(), (bytes, at) => {
      const cut = at % bytes.length;
      return assertJoins(bytes.subarray(0, cut), bytes.subarray(cut));
    }),
    { seed: 7317, numRuns: 150 },
  );
});

Deno.test("a snapshot keeps the cursor's shape, and never starts a synchronized update", () => {
  const emulator = new Emulator(SIZE, () => {});
  emulator.write(Buffer.from("\x1b[5 q\x1b[?2026h"));
  assert.ok(emulator.snapshot().includes("\x1b[5 q"));
  assert.ok(!emulator.snapshot().includes("2026"));
});

Deno.test("the screen tells dim text from typed text, and keeps the program's own report", () => {
  const emulator = new Emulator(SIZE, () => {});
  emulator.write(
    Buffer.from("> 漢\x1b[2mhint\x1b[m!\x1b]7501;state=idle\x07\x1b]7501;state=done:id=3\x07\x1b]0;T\x07"),
  );
  const { lines, undimmed, cursor, report, title } = emulator.read();
  assert.deepEqual([lines[0], undimmed[0], cursor], ["> 漢hint!", "> 漢    !", { row: 0, col: 9 }]);
  assert.deepEqual([report, title], ["state=idle", "T"]);
});

Deno.test("status and colour queries are answered in the order that they were asked", () => {
  const answers: string[] = [];
  new Emulator(SIZE, (answer) => answers.push(answer)).write(Buffer.from("\x1b]7501;?\x07\x1b]11;?\x07\x1b[c"));
  assert.deepEqual(answers, ["\x1b]7501;?\x1b\\", "\x1b]11;rgb:0c0c/0d0d/0e0e\x1b\\", "\x1b[?1;2c"]);
});

Deno.test("a count in the billions is ignored, and an ordinary one is not", () => {
  const emulator = new Emulator(SIZE, () => {});
  emulator.write(Buffer.from(`a${[..."bLMSTIZ"].map((final) => `\x1b[2000000000${final}`).join("")}b\x1b[2b`));
  assert.equal(emulator.read().lines[0], "abbb");
});
