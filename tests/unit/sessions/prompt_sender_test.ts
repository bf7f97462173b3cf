// A moment in the sending of a prompt that is too short to aim a real kill at.

import assert from "node:assert/strict";
import { PromptSender } from "../../../core/agents/claude/prompt_sender.ts";
import { paste } from "../../../core/agents/screen/keys.ts";
import { Emitter } from "../../../protocol/emitter.ts";

Deno.test("a prompt is not typed again when the last daemon's Enter takes effect late", async () => {
  let draft = "Apple";
  const screen = () => {
    const lines = ["─".repeat(40), `❯ ${draft}`, "─".repeat(40)];
    return Promise.resolve({ cols: 40, rows: 3, lines, undimmed: lines, cursor: { row: 1, col: 2 }, inputs: 2 });
  };
  const terminal = { screen, screenChanged: new Emitter(), writeIf: () => assert.fail("A key was pressed") };
  const readKeys = () => Promise.resolve({ submit: "\r" });
  const sender = new PromptSender({ terminal, isIdle: () => true, readKeys, paste } as never);
  const prompt = { id: "first", text: "Apple", imagePaths: [], typed: { draft } };
  const whileSaving = () => Promise.resolve(void (draft = ""));
  assert.deepEqual(await sender.send(prompt, whileSaving), { sent: true });
});
