import assert from "node:assert/strict";
import { readFindings } from "../../../core/worktrees/review/findings.ts";

Deno.test("findings are read however a model marks them up, and nothing else of its reply is lost", () => {
  const reply = [
    "Summary: two bugs.",
    "1. **src/a b.ts:3**: Off by one: see line 4: there.",
    "   Count from 0.",
    "- `./cart.ts:10-12` — Not awaited.",
    "`cart.ts:20: Unused.`",
    "other.ts:1: Not in the diff.",
  ];
  assert.deepEqual(readFindings(reply.join("\n"), ["src/a b.ts", "cart.ts"]), {
    findings: [
      { path: "src/a b.ts", line: 3, text: "Off by one: see line 4: there.\nCount from 0." },
      { path: "cart.ts", line: 10, text: "Not awaited." },
      { path: "cart.ts", line: 20, text: "Unused." },
    ],
    rest: "Summary: two bugs.\nother.ts:1: Not in the diff.",
  });
});
