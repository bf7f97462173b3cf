// Seeded fuzzing of the transcript reader.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { Abridger } from "../../../core/history/abridger.ts";
import { entriesOf } from "../../../core/agents/claude/transcripts/entries.ts";
import { sniff } from "../../../core/agents/claude/transcripts/records.ts";
import { OPENING_BYTES } from "../../../core/history/transcript.ts";
import type { Entry } from "../../../protocol/conversation.ts";
import { mutate } from "../../support/fuzz.ts";
import { openHistory, outline } from "../../support/history.ts";
import { RECORDED, RECORDED_DIR } from "../../support/transcripts.ts";

const seed = 20_260_101;
const recorded = readFileSync(`${RECORDED_DIR}/-home-dev-code-shop/${RECORDED.long}.jsonl`, "utf8").trim().split("\n");

const mutant = fc.tuple(
  fc.constantFrom(...recorded.filter((line) => line.includes('"message"'))),
  fc.constantFrom("message", "toolUseResult", "timestamp", "cwd", "type"),
  fc.array(fc.nat(), { maxLength: 5 }),
  fc.jsonValue(),
).map(([line, key, path, value]) => {
  const record = JSON.parse(line);
  return JSON.stringify({ ...record, [key]: mutate(record[key], path, value) });
});

const torn = fc.tuple(fc.constantFrom(...recorded), fc.nat()).map(([line, at]) => line.slice(0, at % line.length));
const deep = `{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"a":${"[".repeat(50_000)}${
  "]".repeat(50_000)
}}}]}}`;
const rubbish = fc.oneof({ arbitrary: mutant, weight: 6 }, torn, fc.json(), fc.uint8Array(), fc.constant(deep));

Deno.test("whatever lies between two good records costs neither of them", async () => {
  await using world = await openHistory();
  const property = fc.asyncProperty(fc.array(rubbish, { maxLength: 20, size: "max" }), async (lines) => {
    const writer = world.write().prompt("Good prompt");
    for (const line of lines) writer.raw(line).raw("\n");
    writer.reply("Good reply");

    const { entries } = JSON.parse(JSON.stringify(await world.page(writer.id)));
    assert.deepEqual(outline(entries).filter((line) => line.includes("Good")), [
      "prompt: Good prompt",
      "reply: Good reply",
    ]);
    assert.equal((await world.history.find(writer.id))?.title, "Good prompt");
    assert(Object.values((await world.tally(writer.id)).tokens).every(Number.isFinite));
  });
  await fc.assert(property, { seed, numRuns: 100 });
});

Deno.test("paging in either direction gives every entry once, wherever lines fall across reads", async () => {
  await using world = await openHistory();
  const length = fc.oneof({ arbitrary: fc.nat(3000), weight: 30 }, fc.integer({ min: 250_000, max: 600_000 }));
  const property = fc.asyncProperty(fc.array(length, { minLength: 1, maxLength: 200, size: "max" }), async (sizes) => {
    const writer = world.write();
    sizes.forEach((size, n) => writer.call(String(n), "Bash", { command: "é".repeat(size / 2) }));
    const ids = (entries: Entry[]) => entries.map((entry) => entry.kind === "call" && Number(entry.callId));

    const [backwards, forwards]: [Entry[], Entry[]] = [[], []];
    for (let before = Infinity; before > 0;) {
      const page = await world.page(writer.id, { before });
      backwards.unshift(...page.entries);
      before = page.start;
    }
    for (let page = { end: 0, more: true, entries: [] as Entry[] }; page.more;) {
      page = await world.page(writer.id, { after: page.end });
      forwards.push(...page.entries);
    }
    assert.deepEqual(ids(backwards), [...sizes.keys()]);
    assert.deepEqual(ids(forwards), [...sizes.keys()]);
  });
  await fc.assert(property, { seed, numRuns: 15 });
});

Deno.test("a line's opening never names another type than the record has", async () => {
  const property = fc.property(fc.oneof(fc.constantFrom(...recorded), mutant), (line) => {
    const [kind, record] = [sniff(line.slice(0, OPENING_BYTES)), JSON.parse(line)];
    if (kind === undefined || entriesOf(record).length === 0) return;
    assert.equal(kind === "tool-result" ? "user" : kind, record.type);
  });
  await fc.assert(property, { seed, numRuns: 500 });
});

Deno.test("abridged JSON stays valid and keeps the start of each string, however it is cut into chunks", async () => {
  const words = fc.string({ unit: fc.constantFrom('"', "\\", "\n", "\x1b", "u", "a"), maxLength: 40, size: "max" });
  const sizes = fc.integer({ min: 1, max: 20 });
  const property = fc.property(fc.array(words), sizes, sizes, (strings, limit, chunkSize) => {
    const [json, abridger] = [new TextEncoder().encode(JSON.stringify(strings)), new Abridger(limit)];
    const kept: Uint8Array[] = [];
    for (let at = 0; at < json.length; at += chunkSize) kept.push(...abridger.push(json.subarray(at, at + chunkSize)));

    const shortest = (whole: string) =>
      [...whole].reduce((start, char) => JSON.stringify(start).length - 2 < limit ? start + char : start, "");
    assert.deepEqual(JSON.parse(Buffer.concat(kept).toString()), strings.map(shortest));
  });
  await fc.assert(property, { seed, numRuns: 1000 });
});
