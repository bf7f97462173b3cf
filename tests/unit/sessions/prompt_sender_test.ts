// Moments in the sending of a prompt that are too short to bring about with the real Claude Code.

import assert from "node:assert/strict";
import { PromptSender } from "../../../core/agents/claude/prompt_sender.ts";
import { InputBoxDriver } from "../../../core/agents/screen/input_box_driver.ts";
import { paste } from "../../../core/agents/screen/keys.ts";
import { Emitter } from "../../../protocol/emitter.ts";

function screenWith(draft: string) {
  const lines = ["─".repeat(40), `❯ ${draft}`, "─".repeat(40)];
  return Promise.resolve({ cols: 40, rows: 3, lines, undimmed: lines, cursor: { row: 1, col: 2 }, inputs: 2 });
}

const readKeys = () => Promise.resolve({ submit: "\r" });

Deno.test("a prompt is not typed again when the last daemon's Enter takes effect late", async () => {
  let draft = "Apple";
  const screen = () => screenWith(draft);
  const terminal = { screen, screenChanged: new Emitter(), writeIf: () => assert.fail("A key was pressed") };
  const sender = new PromptSender({ terminal, isIdle: () => true, readKeys, paste } as never);
  const prompt = { id: "first", text: "Apple", imagePaths: [], typed: { draft } };
  const whileSaving = () => Promise.resolve(void (draft = ""));
  assert.deepEqual(await sender.send(prompt, whileSaving), { sent: true });
});

Deno.test("a prompt that a hook blocks, and that is never seen to leave the box, is submitted once", async () => {
  const pressed: string[] = [];
  const writeIf = (_revision: number, key: string) => (pressed.push(key), sender.noteReceived("Apple"), true);
  const terminal = { screen: () => screenWith("Apple"), screenChanged: new Emitter(), writeIf };
  const sender = new PromptSender({ terminal, isIdle: () => true, readKeys, paste } as never);
  const result = await sender.send({ id: "first", text: "Apple", imagePaths: [] }, () => Promise.resolve());
  assert.deepEqual([result, pressed], [{ sent: true }, ["\r"]]);
});

Deno.test("the text waits for the second image's own tag, whatever else is drawn meanwhile", async () => {
  const both = "[Image #1] [Image #2]";
  /** What the box shows after each write, a frame for each look. The last frame stays. */
  const frames = [["[Image #1]"], [...Array(3).fill("[Image  #1]"), both], [`${both} Compare`], [""]];
  let showing = [""];
  const pressedOn: string[] = [];
  const screen = () => screenWith(showing.length > 1 ? showing.shift()! : showing[0]!);
  const writeIf = () => (pressedOn.push(showing[0]!), showing = frames.shift()!, true);
  const terminal = { screen, screenChanged: new Emitter(), writeIf };
  const sender = new PromptSender({ terminal, isIdle: () => true, readKeys, paste } as never);
  const prompt = { id: "first", text: "Compare", imagePaths: ["/one.png", "/two.png"] };
  assert.deepEqual(await sender.send(prompt, () => Promise.resolve()), { sent: true });
  assert.deepEqual(pressedOn, ["", "[Image #1]", both, `${both} Compare`]);
});

Deno.test("an image that a busy Claude leaves as a path is pasted again", async () => {
  const drafts = ["/one.png", "", "[Image #1]", "[Image #1] Look", ""];
  let draft = "";
  const submitted: string[] = [];
  const writeIf = (_revision: number, key: string) => {
    if (key === "\r") submitted.push(draft);
    draft = drafts.shift()!;
    return true;
  };
  const terminal = { screen: () => screenWith(draft), screenChanged: new Emitter(), writeIf };
  const sender = new PromptSender({ terminal, isIdle: () => true, readKeys, paste } as never);
  const result = await sender.send({ id: "first", text: "Look", imagePaths: ["/one.png"] }, () => Promise.resolve());
  assert.deepEqual([result, submitted], [{ sent: true }, ["[Image #1] Look"]]);
});

Deno.test("a key waits while the box is being drawn again", async () => {
  const drafts = [undefined, undefined, "Apple"];
  const terminal = { screen: () => screenWith(""), screenChanged: new Emitter(), writeIf: () => true };
  assert(await new InputBoxDriver(terminal as never, () => true, () => drafts.shift()).press("\r", "Apple"));
});
