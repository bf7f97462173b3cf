// Reading one conversation: its entries, pages, totals and to-do list.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { toolResult } from "../../../core/agents/claude/transcripts/tools.ts";
import { outcomeOfTurn } from "../../../core/agents/claude/turn_ending.ts";
import { MAX_RECORD_BYTES } from "../../../core/history/transcript.ts";
import { openHistory, outline } from "../../support/history.ts";
import { RECORDED } from "../../support/transcripts.ts";

const lastReply = async (world, id: string) => outcomeOfTurn(await world.transcripts.latestTurn(id), 0)?.message;

Deno.test("a recorded conversation reads as it went", async () => {
  await using world = await openHistory({ recorded: true });
  const { entries, start } = await world.page(RECORDED.long);
  assert.equal(start, 0);
  assert.deepEqual(outline(entries).slice(2, 14), [
    "prompt: Fix it @edit",
    "Read src/cart.js",
    "done",
    "Edit src/cart.js",
    "done",
    "reply: Done.",
    "prompt: Build @two",
    "Bash touch first.txt",
    "Bash touch second.txt",
    "done",
    "declined",
    "interruption: Interrupted",
  ]);
  const said = [
    'notice: Agent "Look around" finished',
    "command: /rename cart-fix",
    "error: API Error: 400 Mock error 400",
  ];
  assert.deepEqual(outline(entries).filter((line) => said.includes(line)), said);
  const edit = entries.filter((entry) => entry.kind === "result").find(({ diff }) => diff);
  assert.match(edit!.diff!, /^@@ -1,3 \+1,3 @@\n export .*\n- {2}return items.length;\n\+ {2}return items.reduce/);
});

Deno.test("commands and compaction are not mistaken for prompts", async () => {
  await using world = await openHistory({ recorded: true });
  const { entries } = await world.page(RECORDED.clearedAndCompacted);
  assert.deepEqual(outline(entries).filter((line) => /^(prompt|command|output)/.test(line)), [
    "command: /clear",
    "prompt: Start again with the checkout",
    "command: /compact",
    "output: Compacted (ctrl+o to see full summary)",
  ]);
  assert.equal((await world.tally(RECORDED.clearedAndCompacted)).contextTokens, 2920);
});

Deno.test("a reply that was written before its prompt is read after it", async () => {
  await using world = await openHistory({ recorded: true });
  assert.deepEqual((await world.page(RECORDED.outOfOrder)).entries.map(({ kind }) => kind), ["prompt", "reply"]);
  assert.equal(await lastReply(world, RECORDED.outOfOrder), "You said: Explain the cart module");
});

Deno.test("a subagent is found by its own id or by its call's", async () => {
  await using world = await openHistory({ recorded: true });
  const read = (subagent: string) => world.history.conversations.page({ claudeSessionId: RECORDED.long, subagent });
  for (const id of ["a596b05bd9e162c68", "toolu_laldm5pwbrmy2vsv6m"]) {
    assert.equal(outline((await read(id))!.entries)[0], "prompt: Look around @slow:4");
  }
  assert.equal(await read("toolu_other"), undefined);
});

Deno.test("the last reply and the pending calls are those of the current turn", async () => {
  await using world = await openHistory({ recorded: true });
  assert.deepEqual((await world.transcripts.pendingCalls(RECORDED.atPermission))[0]?.input.command, "touch built.txt");
  assert.equal(await lastReply(world, RECORDED.unanswered), undefined);

  const command = "echo ".repeat(10_000);
  const writer = world.write().call("killed", "Bash", {}).prompt("Again").reply("On it");
  writer.call("a", "Read", {}).call("b", "Bash", { command }).result("a", "");
  const { path } = world.write(undefined, `${writer.id}/subagents/agent-1`).prompt("Help").call("c", "Write", {});
  writeFileSync(path.replace(".jsonl", ".meta.json"), '{"agentType":"Explore"}');
  assert.deepEqual(await world.transcripts.pendingCalls(writer.id), [
    { id: "b", name: "Bash", input: { command } },
    { id: "c", name: "Write", input: {}, subagent: "Explore" },
  ]);
  assert.equal(await lastReply(world, writer.id), "On it");
  writer.prompt([{ type: "text", text: "[Request interrupted by user]" }]);
  assert.equal(await lastReply(world, writer.id), undefined);
});

Deno.test("a half-written line is held back until it is whole", async () => {
  await using world = await openHistory();
  const line = Buffer.from(JSON.stringify({ type: "user", message: { content: "Grüße" } }) + "\n");
  const insideTheUmlaut = line.indexOf("ü") + 1;
  const writer = world.write().prompt("First").raw(line.subarray(0, insideTheUmlaut));
  const first = await world.page(writer.id);
  assert.deepEqual(outline(first.entries), ["prompt: First"]);
  assert.deepEqual((await world.page(writer.id, { after: first.end })).end, first.end);
  writer.raw(line.subarray(insideTheUmlaut));
  assert.deepEqual(outline((await world.page(writer.id, { after: first.end })).entries), ["prompt: Grüße"]);
});

Deno.test("a file saved with a byte-order mark, CRLF and no last newline reads the same", async () => {
  await using world = await openHistory();
  const { id, path } = world.write().turns(2);
  const clean = outline((await world.page(id)).entries);
  writeFileSync(path, "\ufeff" + readFileSync(path, "utf8").trimEnd().replaceAll("\n", "\r\n"));
  assert.deepEqual(outline((await world.page(id)).entries), clean);
});

Deno.test("long text is clipped in a page and longer in its entry, and an oversized record is only named", async () => {
  await using world = await openHistory();
  const writer = world.write().result("a", "", {
    details: { lines: Array(MAX_RECORD_BYTES / 1024).fill("x".repeat(1024)) },
  });
  writer.result("b", "y".repeat(400_000));
  const [tooLong, long] = (await world.page(writer.id)).entries.filter((entry) => entry.kind !== "call");
  assert.equal(tooLong?.text, "A record of 17 MB is too large to show");
  assert.deepEqual([long?.clipped, long?.text.length], [true, 4000]);
  const whole = await world.history.conversations.entry({ claudeSessionId: writer.id }, long!.id);
  assert.deepEqual(whole, { ...long, clipped: false, text: "y".repeat(400_000) });
});

Deno.test("a message counts once, with its final output, however its records arrive", async () => {
  await using world = await openHistory();
  const block = { type: "text", text: "Hi" };
  const writer = world.write().assistant(block, { id: "one", output: 2 });
  await world.tally(writer.id);
  writer.assistant(block, { id: "two", output: 7 }).assistant(block, { id: "one", output: 50 });
  assert.deepEqual(await world.tally(writer.id), {
    model: "claude-opus-5-6",
    contextTokens: 9100,
    tokens: { input: 200, output: 57, cacheRead: 18_000, cacheWrite: 0 },
    todos: [],
  });
});

Deno.test("the to-do list follows both generations of its tools, and ignores a change that failed", async () => {
  await using world = await openHistory();
  const writer = world.write().call("a", "TodoWrite", { todos: [{ content: "Old", status: "completed" }] });
  assert.deepEqual((await world.tally(writer.id)).todos, [{ text: "Old", status: "completed" }]);

  for (const id of ["1", "2", "3"]) {
    writer.call(id, "TaskCreate", { subject: `Step ${id}` }).result(id, "", { details: { task: { id } } });
  }
  writer.call("b", "TaskUpdate", { taskId: "1", status: "in_progress" }).result("b", "");
  writer.call("c", "TaskUpdate", { taskId: "2", status: "deleted" }).result("c", "");
  writer.call("d", "TaskUpdate", { taskId: "3", status: "completed" }).result("d", "", { isError: true });
  assert.deepEqual((await world.tally(writer.id)).todos, [
    { text: "Step 1", status: "in_progress" },
    { text: "Step 3", status: "pending" },
  ]);
});

Deno.test("the mark of what was seen only moves forwards, and outlives a restart", async () => {
  await using world = await openHistory();
  const { id } = world.write().turns(2);
  const { seen, end } = await world.page(id);
  assert.equal(seen, null);
  await world.history.conversations.markSeen(id, end + 1000);
  await world.history.conversations.markSeen(id, 1);
  await world.restart();
  assert.equal((await world.page(id)).seen, end);
});

Deno.test("a transcript that is replaced by a shorter one is read from its new end", async () => {
  await using world = await openHistory();
  const writer = world.write().turns(3);
  const { end } = await world.page(writer.id);
  Deno.removeSync(writer.path);
  await assert.rejects(world.tally(writer.id), /has no transcript of it/);
  writer.reply("Anew");
  assert.deepEqual(outline((await world.page(writer.id, { after: end })).entries), ["reply: Anew"]);
  assert.equal((await world.tally(writer.id)).tokens.output, 40);
});

Deno.test("a result carries what the user decided, by hook or in the terminal", () => {
  const read = (content: string, record: Record<string, unknown>, is_error = true) => {
    const { outcome, decision } = toolResult({ content, is_error }, record);
    return [outcome, decision];
  };
  const rejected = "The user doesn't want to proceed with this tool use.";
  assert.deepEqual(read("Use make", { toolDenialKind: "permission-rule" }), ["declined", "Use make"]);
  assert.deepEqual(read(`${rejected} To tell you how, the user said:\nUse make`, {}), ["declined", "Use make"]);
  assert.deepEqual(read(rejected, {}), ["declined", undefined]);
  assert.deepEqual(read("Exit code 1", {}), ["failed", undefined]);
  const answers = { "Which database?": "SQLite", "Where?": "Docker" };
  assert.deepEqual(read("Answered", { toolUseResult: { answers } }, false), ["done", "SQLite · Docker"]);
});

Deno.test("a subagent's records among its conversation's, as old versions wrote them, are not the user's words", async () => {
  await using world = await openHistory();
  const inline = (type: string, content: unknown) => ({ type, isSidechain: true, message: { role: type, content } });
  const writer = world.write().prompt("Find the bug").call("t", "Task", { description: "Search" });
  writer.record(inline("user", "You are a search agent")).record(
    inline("assistant", [{ type: "text", text: "Found" }]),
  );
  assert.deepEqual(outline((await world.page(writer.id)).entries), ["prompt: Find the bug", "Task Search"]);
  assert.equal((await world.list()).items[0]!.lastPrompt, "Find the bug");
  assert.equal(await lastReply(world, writer.id), undefined);
});
