// What a touch screen sends to a terminal.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { BACKSPACE, edit, keyInput, withCtrl } from "../../../components/session/terminal/keys.ts";

Deno.test("arrows follow the terminal's mode and Ctrl, and other keys do not", () => {
  assert.equal(keyInput("Up", { ctrl: false, applicationCursor: false }), "\x1b[A");
  assert.equal(keyInput("Up", { ctrl: false, applicationCursor: true }), "\x1bOA");
  assert.equal(keyInput("Left", { ctrl: true, applicationCursor: true }), "\x1b[1;5D");
  assert.equal(keyInput("Shift+Tab", { ctrl: true, applicationCursor: true }), "\x1b[Z");
  assert.deepEqual(["c", "C", "[", " ", "é", "word"].map(withCtrl), ["\x03", "\x03", "\x1b", "\0", "é", "word"]);
});

Deno.test("a line that is sent every edit of the text box ends up the same as the box", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "😀", "😁") });
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const line = [...before];
      for (const key of edit(before, after, "codePoint")) key === BACKSPACE ? line.pop() : line.push(key);
      assert.equal(line.join(""), after);
    }),
    { seed: 1 },
  );
  assert.equal(edit("git st", "git status", "spacing"), "atus");
});

Deno.test("deleting a joined emoji or an accented letter takes as many Backspaces as the program needs", () => {
  const counts = (text: string) =>
    (["grapheme", "spacing", "codePoint"] as const).map((unit) => edit(`ab${text}`, "ab", unit).length);
  assert.deepEqual(["👨‍👩‍👧", "e\u0301", "❤️", "🇸🇪"].map(counts), [[1, 3, 5], [1, 1, 2], [1, 1, 2], [1, 2, 2]]);
});
