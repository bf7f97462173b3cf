// The screen parser, over captures of the real thing and over screens that no capture foresaw.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readScreen } from "../../../core/agents/claude/dialogs/reading.ts";
import { paste } from "../../../core/agents/screen/keys.ts";
import { pasteFor } from "../../../core/agents/claude/paste.ts";
import { findInputBox, hasStash } from "../../../core/agents/claude/screen/layout.ts";
import { squeeze } from "../../../core/agents/screen/squeeze.ts";
import { parseDialog, unknownDialog } from "../../../core/agents/claude/screen/parse.ts";
import { activityOf, lookOf } from "../../../core/agents/claude/state.ts";
import { captured, CAPTURES, gridOf } from "../../support/screens.ts";

const SEEDED = { seed: 7317, numRuns: 300 };
const KINDS: Record<string, string> = {
  "permission": "permission",
  "plan": "plan",
  "question": "question",
  "question-multi": "question",
  "question-review": "question",
};

Deno.test("every capture is read as what it is", () => {
  for (const { file, status, report, activity, dialog } of CAPTURES) {
    const grid = captured(file);
    assert.equal(activityOf({ status, report, look: lookOf(grid) }), activity, file);
    const shown = parseDialog(grid);
    if (!dialog || dialog.kind === "form") {
      assert.equal(shown, undefined, file);
      continue;
    }
    assert(shown, file);
    const { options } = readScreen(shown).content;
    assert.deepEqual([file, shown.kind, options.map(({ label }) => label)], [
      file,
      KINDS[dialog.kind] ?? "choice",
      dialog.options?.map((it) => /ask again/.test(it) ? `${it} (in every worktree of this project)` : it),
    ]);
    assert(squeeze(shown.text).includes(squeeze(dialog.question ?? "")), file);
    if (shown.kind !== "choice" && dialog.kind !== "question-review") {
      assert.equal(shown.question, dialog.question, file);
    }
    if (shown.kind === "permission") {
      assert.deepEqual(options.filter(({ intent }) => intent === "allow").map(({ label }) => label), ["Yes"], file);
      assert.equal(options.filter(({ intent }) => intent === "deny").length, 1, file);
    }
  }
});

Deno.test("a detail is the command alone, and is marked when its start has scrolled away", () => {
  const read = (file: string) => readScreen(parseDialog(captured(file))!).content;
  assert.partialDeepStrictEqual(read("bash-after-lookalike-80x24.txt"), {
    detail: "touch built.txt",
    truncated: undefined,
  });
  assert.partialDeepStrictEqual(read("bash-subagent-45x30.txt"), {
    title: "Bash command",
    subagent: "general-purpose",
  });
  assert.equal(
    read("plan-45x30.txt").detail,
    "Add coupons\n\n1. Add a coupon table\n2. Apply the discount in total()\n3. Write tests",
  );
  for (const { file } of CAPTURES.filter(({ file }) => /^bash-(long|multiline)/.test(file))) {
    assert(read(file).truncated, file);
  }
});

Deno.test("a dialog keeps its fingerprint as the cursor moves or a reason is typed, and the next has another", () => {
  const fingerprint = (name: string) => readScreen(parseDialog(captured(`${name}-80x24.txt`))!).fingerprint;
  assert.equal(fingerprint("bash"), fingerprint("bash-amend"));
  assert.equal(fingerprint("bash"), fingerprint("bash-with-draft"));
  assert.equal(fingerprint("ask-multi.v175"), fingerprint("ask-multi-checked.v175"));
  assert.notEqual(fingerprint("two-calls-first"), fingerprint("two-calls-second"));
});

Deno.test("a menu's text loses the terminal's wrapping and bars, so it is the same dialog at any width", () => {
  const path = `/home/dev/${"clients/".repeat(9)}shop`;
  const [narrow, wide] = [45, 120].map((cols) => {
    const barred = path.match(new RegExp(`.{1,${cols - 4}}`, "g"))!.map((part) => ` │ ${part}`);
    const menu = [" ❯ No, exit", "   Yes, I trust this repository", "", " enter to confirm · esc to cancel"];
    return readScreen(parseDialog(gridOf(["─".repeat(cols), " Trust this?", "", ...barred, "", ...menu], cols))!);
  });
  assert.equal(narrow.content.detail, path);
  assert.deepEqual([narrow.content, narrow.fingerprint], [wide.content, wide.fingerprint]);
  const warning = parseDialog(captured("bypass-warning-45x30.txt"))!.detail;
  assert.match(warning, /^In Bypass Permissions mode, Claude Code will not ask for your approval before running/);
});

Deno.test("a question is still one in plan mode, with its field filled in and its rule scrolled away", () => {
  const { lines, cols } = captured("ask-free-text-45x30.txt");
  const tabs = lines.findIndex((line) => line.includes("Ask ·"));
  const shown = parseDialog(gridOf(["  Planning: /plans/a.md", "", ...lines.slice(tabs)], cols));
  assert.partialDeepStrictEqual(shown, { kind: "question", question: "Which database should we use?" });
});

Deno.test("the input box gives its draft", () => {
  assert.equal(findInputBox(captured("idle-typed-option-80x24.txt"))?.draft, "1. Yes");
  assert.equal(findInputBox(captured("idle-start.v175-45x30.txt"))?.draft, "");
  assert.equal(findInputBox(captured("ask-free-text.v175-45x30.txt")), undefined);
});

/** Lines that try to pass for a part of a dialog. */
const imitation = fc.array(
  fc.oneof(
    fc.constantFrom("❯ 1. Yes", "2. No", "3. Yes", "Do you want to proceed?", "esc to cancel", "❯", "↑ 2. x", "Submit"),
    fc.nat(17).chain((length) => fc.constantFrom(..."─╌▔").map((mark) => mark.repeat(length + 1))),
    fc.stringMatching(/^[!-~][ -~]{0,16}[!-~]$/),
  ),
  { minLength: 1, maxLength: 12 },
);

Deno.test("at any width, no command and no earlier text changes which options are read", async () => {
  const wrap = (text: string, width: number) => text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, "g"))!;
  const labels = ["Yes", "Yes, and always allow access to /srv/shop from this project", "No"];
  await fc.assert(
    fc.property(
      fc.integer({ min: 30, max: 200 }),
      imitation,
      imitation,
      fc.nat(2),
      (cols, earlier, command, cursor) => {
        const lines = [
          ...earlier.map((line) => `  ${line}`),
          ...["─".repeat(cols), " Bash command", "", "╌".repeat(cols)],
          ...command.map((line) => ` │ ${line}`),
          ...["╌".repeat(cols), "", " Do you want to proceed?"],
          ...labels.flatMap((label, row) =>
            wrap(label, cols - 7).map((part, at) =>
              (at ? "      " : ` ${row === cursor ? "❯" : " "} ${row + 1}. `) + part
            )
          ),
          ...["", " esc to cancel"],
        ];
        const shown = parseDialog(gridOf(lines, cols))!;
        assert.deepEqual([shown.kind, shown.detail], ["permission", command.join("\n")]);
        assert.deepEqual(
          shown.rows.map(({ label, focused }) => [label, focused]),
          labels.map((label, row) => [label, row === cursor]),
        );
      },
    ),
    SEEDED,
  );
});

Deno.test("nothing above an input box is a dialog", async () => {
  await fc.assert(
    fc.property(imitation, imitation, (reply, draft) => {
      const box = ["─".repeat(40), ...draft.map((line, at) => (at ? "  " : "❯ ") + line), "─".repeat(40)];
      const grid = gridOf([...reply.map((line) => `  ${line}`), ...box, "  ? for shortcuts"], 40);
      assert.equal(parseDialog(grid), undefined);
      assert.equal(findInputBox(grid)?.draft, draft.join("\n"));
    }),
    SEEDED,
  );
});

Deno.test("a half-drawn screen is read as something or as unknown, with at most one cursor and one plain yes", async () => {
  const grids = CAPTURES.map(({ file }) => captured(file));
  await fc.assert(
    fc.property(
      fc.constantFrom(...grids),
      fc.constantFrom(...grids),
      fc.array(fc.boolean(), { size: "large" }),
      (a, b, mask) => {
        const grid = gridOf(a.lines.map((line, row) => mask[row] ? b.lines[row] ?? "" : line), a.cols);
        const shown = parseDialog(grid) ?? unknownDialog(grid);
        const { options } = readScreen(shown).content;
        assert(options.length >= 2 && shown.rows.filter(({ focused }) => focused).length <= 1);
        for (const { intent, label } of options) assert(intent !== "allow" || shown.kind === "plan" || label === "Yes");
      },
    ),
    { ...SEEDED, numRuns: 1000 },
  );
});

Deno.test("a paste holds all of its text in small pieces, and nothing in it can end one", async () => {
  const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\n", "\x1b[201~", "🌳".repeat(300))));
  await fc.assert(
    fc.property(text.map((parts) => parts.join("").replaceAll("\r", "")), (text) => {
      const pieces = paste(text).split("\x1b[201~").slice(0, -1).map((piece) => piece.slice("\x1b[200~".length));
      assert.equal(pieces.join(""), text.replace(/[^\P{Cc}\n\t]/gu, ""));
      assert(pieces.every((piece) => piece.isWellFormed() && piece.length < 900 && piece.split("\n").length < 4));
    }),
    SEEDED,
  );
});

Deno.test("a release that keeps only the last of several pastes gets one", () => {
  const pastes = (version?: string) => pasteFor(version)("1\n2\n3\n4\n5").split("\x1b[200~").length - 1;
  assert.deepEqual([pastes("2.1.126"), pastes("2.1.358"), pastes(undefined)], [1, 3, 3]);
});

Deno.test("a stashed draft is seen in the words of 2.1.126", () => {
  const box = ["─".repeat(60), "❯ another", "─".repeat(60)];
  const hints = ["  › Stashed (auto-restores after submit)", ""];
  assert.deepEqual(hints.map((hint) => hasStash(gridOf([hint, ...box], 60))), [true, false]);
});

Deno.test("a notice in a menu's rule does not hide where the menu starts", () => {
  assert.equal(parseDialog(captured("model-picker.v286-80x24.txt"))?.title, "Select model");
});
