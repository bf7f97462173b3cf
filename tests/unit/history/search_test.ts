// Searching what was said and run, through the real indexer and its SQLite file.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTerms, termsOf } from "../../../protocol/search.ts";
import { openHistory } from "../../support/history.ts";
import { until } from "../../support/until.ts";

type World = Awaited<ReturnType<typeof openHistory>>;

/** Asks again as the page does, until every transcript has been read. */
async function search(world: World, q: string) {
  const topic = { on: (listener: () => void) => world.context.topics.watch("history", listener) };
  let list = await world.list(q);
  if (list.indexing) await until("the index", topic, async () => !(list = await world.list(q)).indexing);
  return list;
}

const found = async (world: World, q: string) => (await search(world, q)).items.map(({ title }) => title);
const indexFile = (world: World) => join(world.context.options.dataDir, "history-search.db");

Deno.test("a search finds what was said or run, however it is spelled, and names the entry", async () => {
  await using world = await openHistory();
  const { id } = world.write().prompt("Begin")
    .reply("The “Crème brûlée” doesn’t cost 1,250 in Łódź, Straße 7.")
    .call("a", "Bash", { command: "grep -rn applyCouponCode src/cart/totals.ts" })
    .result("a", `${"filler ".repeat(9000)}ENOSPC: no room`)
    .reply("消費税の計算を直しました。세금을 고쳤습니다. Привет 🎉")
    .prompt("End");
  world.write("/code/other").prompt("Other").reply("Nothing of the kind");
  await world.list();
  assert(!existsSync(indexFile(world)), "the plain list needs no index");

  const cases = {
    reply: [
      '"creme BRULEE"',
      "brûlée,",
      "doesn't cost",
      "doesnt",
      "1250",
      "1,250",
      "lodz,strasse",
      "計算",
      "税",
      "세금",
    ],
    call: ["CouponCo", "cart/totals.ts", "grep -rn", "applycouponcode(*"],
    result: ["enospc:"],
  };
  for (const [kind, queries] of Object.entries({ ...cases, reply: [...cases.reply, "привет", "🎉"] })) {
    for (const q of queries) {
      const { items: [item, ...others] } = await search(world, q);
      assert.deepEqual([item?.claudeSessionId, others], [id, []], q);
      const { entryId, snippet } = item!.match!;
      assert.equal((await world.history.conversations.entry({ claudeSessionId: id }, entryId)).kind, kind, q);
      assert.equal(new Set(findTerms(snippet, termsOf(q)).map(({ term }) => term)).size, termsOf(q).length, q);
      assert(snippet.length < 200, q);
    }
  }
  assert.deepEqual(await found(world, "brulee enospc"), ["Begin"], "words of different entries");
  for (const q of ["brulee nowhere", "算計", "totals.cart", 'lodz" OR "x9', "NEAR(brulee) zzz*"]) {
    assert.deepEqual(await found(world, q), [], q);
  }
  assert.equal(statSync(indexFile(world)).mode & 0o077, 0);
});

Deno.test("the index follows transcripts that grow, are replaced or go, and what their subagents ran", async () => {
  await using world = await openHistory();
  const writer = world.write().prompt("One").reply("an aardvark");
  assert.deepEqual(await found(world, "aardvark"), ["One"]);

  const subagent = join(writer.path.replace(/\.jsonl$/, ""), "subagents");
  const scratch = world.write("/elsewhere").call("b", "Bash", { command: "feed the capybara" });
  mkdirSync(subagent, { recursive: true });
  Deno.renameSync(scratch.path, join(subagent, "agent-a1.jsonl"));
  writer.reply("a bison").call("a", "Agent", {}).result("a", "Done", { details: { agentId: "a1" } });
  assert.deepEqual(await found(world, "aardvark bison"), ["One"]);
  assert.equal((await search(world, "capybara")).items[0]?.match?.snippet, "feed the capybara");

  writeFileSync(writer.path, readFileSync(writer.path, "utf8").replace("aardvark", "much longer dromedary"));
  assert.deepEqual([await found(world, "aardvark"), await found(world, "dromedary")], [[], ["One"]]);
  rmSync(writer.path);
  assert.deepEqual(await found(world, "dromedary"), []);
});

Deno.test("an index that is damaged or deleted is made again, and an indexer that cannot run is reported", async () => {
  await using world = await openHistory();
  world.write().prompt("One").reply("an aardvark");
  const file = indexFile(world);
  assert.deepEqual(await found(world, "aardvark"), ["One"]);
  for (const harm of [() => writeFileSync(file, readFileSync(file).fill(7, 4096)), () => rmSync(file)]) {
    await world.restart(harm);
    assert.deepEqual(await found(world, "aardvark"), ["One"]);
  }

  await world.restart(() => writeFileSync(join(world.context.options.dataDir, "indexer.mjs"), "Deno.exit(1)"));
  const { items, problem } = await search(world, "one");
  assert.deepEqual([items.length, problem], [1, "Cannot search what was said: its process ended"]);
});

Deno.test("a term's place in a text is that of the characters as they were written", () => {
  const text = "A (Cafe\u0301s) in getUserName, 消費税の計算";
  const marked = findTerms(text, termsOf("café username 計算")).map(({ span }) => text.slice(...span));
  assert.deepEqual([...marked], ["Cafe\u0301", "UserName", "計算"]);
});
