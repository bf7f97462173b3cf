// Seeded fuzzing of what reads the agents' screens, other than Claude's dialogs.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { readControlMenu, readMode, readSetTo } from "../../../core/agents/claude/screen/controls.ts";
import { draftReader } from "../../../core/agents/claude/screen/draft.ts";
import { explainExit } from "../../../core/agents/claude/screen/exit.ts";
import { readBlockedPrompt, readRetry } from "../../../core/agents/claude/screen/trouble.ts";
import { isWaitingForReset } from "../../../core/agents/claude/usage_limit.ts";
import { contentOf } from "../../../core/agents/codex/dialogs/content.ts";
import { menuOn } from "../../../core/agents/codex/dialogs/tracker.ts";
import { draftOn } from "../../../core/agents/codex/screen/input_box.ts";
import { squeeze } from "../../../core/agents/screen/squeeze.ts";
import type { Screen } from "../../../core/terminal/shim/protocol.ts";
import { assertSendable, SEED, textOf } from "../../support/fuzz.ts";
import { captured, CAPTURES, gridOf } from "../../support/screens.ts";

const codexCapture = (path: string): Screen => JSON.parse(readFileSync(path, "utf8"));
const CODEX_DIR = `${import.meta.dirname}/../../fixtures/codex`;
const RULE = "─".repeat(80);

const CLAUDE_LINES = [
  ...["Select model", "Effort", "Switch model?", " ❯ 1. Opus  Best", "      ▲", " low  high", "‹ max", RULE, "$ "],
  ...["❯ /model", "  ⎿  Set model to Opus for this session", "  ⏸ plan mode on", "  ⏵⏵ constructor on", "❯ ", ""],
  ...["✻ Overloaded · Retrying in 2s · attempt 2/10", "  Continuing automatically at 10:26am"],
  ...["● UserPromptSubmit operation blocked by hook:", "  Original prompt: x"],
];

/** A capture in which some rows are those of another, as in a frame that is half drawn. */
function spliced<T extends Pick<Screen, "lines">>(screens: T[], extraLines: string[]) {
  const line = fc.oneof(fc.constantFrom(...screens.flatMap(({ lines }) => lines)), fc.constantFrom(...extraLines));
  const edits = fc.array(fc.tuple(fc.nat(29), line), { maxLength: 12, size: "max" });
  const cursor = fc.record({ row: fc.nat(23), col: fc.nat(10) });
  return fc.tuple(fc.constantFrom(...screens), edits, cursor).map(([screen, edits, cursor]) => {
    const lines = screen.lines.map((line, row) => edits.find(([at]) => at === row)?.[1] ?? line);
    return { ...screen, lines, undimmed: lines, cursor } as T & Screen;
  });
}

Deno.test("no half-drawn screen of Claude's makes a reader throw, or yield what cannot be sent", async () => {
  const readers = [readMode, readControlMenu, readSetTo, explainExit, readRetry, readBlockedPrompt, isWaitingForReset];
  const screens = spliced(CAPTURES.map(({ file }) => captured(file)), CLAUDE_LINES);
  const property = fc.property(screens, (screen) => {
    assertSendable([...readers.map((read) => read(screen)), draftReader(() => true)(screen)]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 2000 });
});

Deno.test("no reply of Claude's passes for a mode, a menu, a wait, a retry or a blocked prompt", async () => {
  const property = fc.property(fc.array(fc.constantFrom(...CLAUDE_LINES), { size: "medium" }), (reply) => {
    const lines = [
      "● Look:",
      ...reply.map((line) => `  ${line}`.slice(0, 80)),
      "",
      RULE,
      "❯ ",
      RULE,
      "  ? for shortcuts",
    ];
    const grid = gridOf(lines, 80);
    const read = [readMode, readControlMenu, isWaitingForReset, readRetry, readBlockedPrompt, readSetTo];
    assert.deepEqual(read.map((it) => it(grid)), ["default", undefined, false, undefined, undefined, undefined]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});

Deno.test("a half-drawn screen of Codex's is a box or a dialog, in which only a plain yes allows once", async () => {
  const extra = [
    "› 1. Yes, proceed (y)",
    "  2. No",
    "  Question 1/1",
    "  $ ls",
    "  [… 3 lines]",
    "  Destination: a",
    "",
  ];
  const pending = fc.subarray([{ command: "ls" }, { patch: "*** Add File: a\n+x" }, {}]);
  const screens = spliced(globSync(`${CODEX_DIR}/*.json`).sort().map(codexCapture), extra);
  const property = fc.property(screens, pending, (screen, pending) => {
    assertSendable(draftOn(screen));
    const menu = menuOn(screen);
    if (!menu) return;
    const content = contentOf(menu, pending);
    assertSendable(content);
    assert(content.options.length > 0 || content.questions, "it can be answered");
    for (const { intent, label } of content.options) assert(intent !== "allow" || /^Yes, (proceed|just)/.test(label));
  });
  await fc.assert(property, { seed: SEED, numRuns: 2000 });
});

Deno.test("whatever a command holds, Codex's card shows all of it or says that it is cut, with the same options", async () => {
  const screen = codexCapture(`${CODEX_DIR}/command.json`);
  const { options } = contentOf(menuOn(screen)!, []);
  const at = screen.lines.findIndex((line) => line.startsWith("  $ "));
  const words = ["rm x", "\n", "\n\n", " ", "$ ", "› 1. Yes, proceed (y)", "1. No", "Reason: ", "[… 2 lines]"];
  const commands = textOf([...words, "Would you like to make the following edits?"], 8).map((it) => `a${it}z`);
  const property = fc.property(commands, fc.boolean(), (command, isKnown) => {
    const lines = screen.lines.toSpliced(at, 1, ...`$ ${command}`.split("\n").map((line) => `  ${line}`));
    const content = contentOf(menuOn({ ...screen, lines, undimmed: lines })!, isKnown ? [{ command }] : []);
    assert.deepEqual([content.title, content.options], ["Run a command", options]);
    assert(squeeze(content.detail) === squeeze(command) || content.truncated, content.detail);
  });
  await fc.assert(property, { seed: SEED, numRuns: 1000 });
});
