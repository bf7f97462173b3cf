// The list of conversations: what it says of each, searching, paging, and what it reads again.

import assert from "node:assert/strict";
import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Emitter } from "../../../protocol/emitter.ts";
import { openHistory } from "../../support/history.ts";
import { RECORDED } from "../../support/transcripts.ts";
import { until } from "../../support/until.ts";

const titles = ({ items }: { items: { title: string | null }[] }) => items.map(({ title }) => title);

Deno.test("a conversation keeps its first directory, and has its latest branch and the user's name for it", async () => {
  await using world = await openHistory({ recorded: true });
  const { cwd, title, gitBranch, lastPrompt } = (await world.history.find(RECORDED.long))!;
  assert.deepEqual([cwd, title, gitBranch, lastPrompt], ["/home/dev/code/shop", "cart-fix", "fix", "wt @bash:pwd"]);
  assert.equal((await world.history.find(RECORDED.inADashB))?.cwd, "/home/dev/code/a-b");
  assert.equal((await world.history.find(RECORDED.inASlashB))?.cwd, "/home/dev/code/a/b");
  assert.equal((await world.list()).total, Object.keys(RECORDED).length);
});

Deno.test("the order is that of the last messages, which merely opening a conversation does not change", async () => {
  await using world = await openHistory();
  const older = world.write("/code/one").prompt("Older");
  world.write("/code/two").prompt("Newer");
  older.line({ type: "cost-state", totalCostUSD: 1 });
  assert.deepEqual(titles(await world.list()), ["Newer", "Older"]);
  older.reply("Back again");
  assert.deepEqual(titles(await world.list()), ["Older", "Newer"]);
  assert.deepEqual(world.history.recentDirectories(), ["/code/one", "/code/two"]);
});

Deno.test("a search finds words of the title, first and last prompt, branch and directory", async () => {
  await using world = await openHistory();
  const wanted = world.write("/code/cafe\u0301").title("Fix the till");
  wanted.gitBranch = "feature/coupons";
  wanted.prompt("<command-name>/clear</command-name>").prompt("Rounding is off").turns(2).prompt("Ship it (v2.*)");
  world.write().prompt("Something else");

  for (const q of ["TILL", "rounding", "ship it", "(v2.*)", "coupons", "café", " till  coupons ", wanted.id]) {
    assert.deepEqual(titles(await world.list(q)), ["Fix the till"], q);
  }
  for (const q of ["till else", "command-name", "s.ip"]) assert.deepEqual(titles(await world.list(q)), [], q);
});

Deno.test("pages hold each conversation once, although one moves to the top between them", async () => {
  await using world = await openHistory();
  const writers = Array.from({ length: 60 }, (_, n) => world.write().prompt(`Task ${n}`));
  const first = await world.list();
  writers[0]!.reply("Woken");
  const second = await world.list("", first.next);
  assert.deepEqual([...titles(first), ...titles(second)], Array.from({ length: 59 }, (_, n) => `Task ${59 - n}`));
  assert.equal(second.next, undefined);
  await assert.rejects(world.list("", "nonsense"), /Cannot list from the cursor "nonsense"/);
});

Deno.test("the title and prompts are found behind lines of megabytes", async () => {
  await using world = await openHistory();
  const huge = "x".repeat(3_000_000);
  const writer = world.write().line({ type: "file-history-snapshot", huge }).prompt("First").result("a", huge);
  writer.prompt("Last").title("Late title").result("b", huge).result("c", huge);
  assert.deepEqual(titles(await world.list("first last")), ["Late title"]);
});

Deno.test("a bad file costs only itself", async () => {
  await using world = await openHistory();
  const folder = dirname(world.write().prompt("Fine").raw('{"type":"user","mess').path);
  world.write().raw("");
  world.write().raw(new Uint8Array([0, 255, 10, 254]));
  world.write().raw('null\n[]\n7\n{"type":"from-the-future","cwd":7}\n');
  Deno.mkdirSync(join(folder, `${crypto.randomUUID()}.jsonl`));
  Deno.symlinkSync("/nowhere", join(folder, `${crypto.randomUUID()}.jsonl`));
  await new Deno.Command("mkfifo", { args: [join(folder, `${crypto.randomUUID()}.jsonl`)] }).output();
  Deno.writeTextFileSync(join(folder, "..", ".DS_Store"), "");
  assert.deepEqual(titles(await world.list()), ["Fine"]);
});

Deno.test("files that are deleted while they are indexed drop out, and the rest are listed", async () => {
  await using world = await openHistory();
  const writers = Array.from({ length: 300 }, (_, n) => world.write().prompt(`Task ${n}`));
  // The oldest are read last, after the first report of progress.
  let doomed: typeof writers = [];
  const stop = world.context.topics.watch(
    "history",
    () => doomed.splice(0).forEach(({ path }) => Deno.removeSync(path)),
  );
  doomed = writers.slice(0, 20);
  await world.history.refresh();
  stop();
  assert.match(readFileSync(world.context.log.path, "utf8"), /history\.read\.failed.*No such file/);
  assert.equal((await world.list()).total, 280);
});

Deno.test("a restart reads only the files that changed, and a damaged index is rebuilt", async () => {
  await using world = await openHistory();
  const [same, grown] = [world.write().title("Before").turns(1), world.write().title("Short").turns(1)];
  const time = new Date(2026, 0, 1);
  utimesSync(same.path, time, time);
  await world.list();

  await world.restart(() => {
    // Its size and time stay, so only reading it again would show this.
    writeFileSync(same.path, readFileSync(same.path, "utf8").replace("Before", "Unseen"));
    utimesSync(same.path, time, time);
    grown.title("Grown");
  });
  assert.deepEqual(titles(await world.list()), ["Grown", "Before"]);

  const index = join(world.context.options.dataDir, "history-index.jsonl");
  assert.equal(statSync(index).mode & 0o077, 0);
  await world.restart(() => writeFileSync(index, `{"version":1,"id":"${same.id}","file":null}\n{"vers`));
  assert.deepEqual(titles(await world.list()), ["Grown", "Unseen"]);
});

Deno.test("an id cannot name a file outside a project's folder", async () => {
  await using world = await openHistory();
  const { id } = world.write("/one").prompt("Hello");
  assert.equal((await world.history.find(id))?.title, "Hello");
  assert.equal(await world.history.find(`../-one/${id}`), undefined);
});

Deno.test("a watched conversation announces its first record, and each later one", async () => {
  await using world = await openHistory();
  const writer = world.write();
  const published = new Emitter();
  let count = 0;
  world.context.topics.watch(`conversation:${writer.id}`, () => published.emit(void count++));
  writer.prompt("Hello");
  await until("the new transcript", published, () => count === 1);
  writer.reply("Hi");
  await until("the reply", published, () => count === 2);
});

Deno.test("a list that goes out while the folders are still being searched says that it is incomplete", async () => {
  await using world = await openHistory();
  await world.list();
  for (let n = 0; n < 300; n++) world.write().prompt(`Task ${n}`);
  // A slow disk: every stat takes 5 ms, so the search outlasts any patience.
  const { statSync } = Deno;
  using slow = new DisposableStack();
  slow.defer(() => Deno.statSync = statSync);
  Deno.statSync = (path) => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5), statSync(path));

  const { indexing, total } = await world.history.list({}, { isLive: () => false });
  assert(indexing || total === 300);
});
