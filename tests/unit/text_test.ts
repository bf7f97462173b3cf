// Markdown, code and diffs, rendered from text that nobody vouches for.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { highlight } from "../../components/ui/text/highlight.ts";
import { Prose } from "../../components/ui/text/prose.tsx";
import { UnifiedDiff } from "../../components/ui/text/unified_diff.tsx";
import { withoutMarkup } from "../../protocol/standing.ts";

const prose = (text: string) => renderToString(h(Prose, { text })).replace(/ class="[^"]*"/g, "").slice(5, -6);

Deno.test("Markdown becomes elements", () => {
  assert.equal(prose("**a** `<b>` R&amp;D"), "<p><strong>a</strong> <code>&lt;b></code> R&amp;D</p>");
  assert.equal(prose("3. a\n   - [x] b"), '<ol start="3"><li>a<ul><li>☑ b</li></ul></li></ol>');
  assert.match(prose("| a |\n| - |\n| *b* |"), /<th>a<\/th>.*<td><em>b<\/em><\/td>/);
  assert.match(prose("[a](https://example.com)"), /<a href="https:\/\/example.com".* rel="noopener noreferrer">a</);
});

Deno.test("no mix of markup gives an element that runs or fetches, or a link off the web", async () => {
  const piece = fc.constantFrom(
    ...["<script>", "<img src=x onerror=y>", "<a href='javascript:x'>", "[a](", "![a](", "[a]: ", "[a]", ")", "<", ">"],
    ...["javascript:x", " JaVaScRiPt:x", "java&#115;cript:x", "data:text/html,x", "//host/x", "/api", "https://x.y/z"],
    ...["\n", "\n\n", "```", "*", "- ", '"'],
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    for (const [tag, name] of prose(pieces.join("")).matchAll(/<(\w+)[^>]*/g)) {
      assert.match(name!, /^(p|a|span|em|strong|ul|li|pre|code|blockquote|hr|h3|br)$/);
      if (name === "a") assert.match(tag, /^<a href="https:/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

Deno.test("a summary of one line has no marks of tables or links", () => {
  const reply = "See [the docs](https://a.example).\n| File | Change |\n| :-- | --- |\n| `a.js` | **New** |\nRun a | b";
  assert.equal(withoutMarkup(reply), "See the docs.\nFile, Change;\na.js, New;\nRun a | b");
});

Deno.test("words that Markdown would hide are shown", () => {
  assert.match(prose("Plan\n\n[x]: # (and drop the table)"), /and drop the table/);
  assert.match(prose('[Plan](https://example.com "and drop the table")'), />Plan \(and drop the table\)</);
});

Deno.test("nesting without end is shown as text", () => {
  for (const depth of [100, 20_000]) assert.match(prose(`${">".repeat(depth)} deep`), />>> deep/);
});

Deno.test("highlighting colours code and keeps every character of it", () => {
  const code = 'const tag = "<b>"; // done';
  const spans = highlight(code, "ts");
  assert.equal(spans.map(({ text }) => text).join(""), code);
  assert.deepEqual(spans[0], { text: "const", colour: "text-code-keyword" });
  for (const unknown of ["klingon", "constructor"]) assert.deepEqual(highlight(code, unknown), [{ text: code }]);
});

Deno.test("a diff tells its headers from lines that look like them", () => {
  const html = renderToString(h(UnifiedDiff, { text: "--- a\n+++ b\n@@ -7,2 +7,2 @@\n kept\n--- a comment\n+++i\n" }));
  const kinds = [...html.matchAll(/data-line="(\w+)"/g)].map(([, kind]) => kind);
  assert.deepEqual(kinds, ["heading", "heading", "heading", "kept", "removed", "added"]);
  assert.deepEqual(html.match(/(?<=>)\d+(?=<)/g), ["7", "8"]);
});
