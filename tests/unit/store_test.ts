import assert from "node:assert/strict";
import { join } from "node:path";
import { MIGRATIONS } from "../../core/platform/store/migrations.ts";
import { Store } from "../../core/platform/store/store.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("rows come back whole after a restart, however they grew and shrank", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "store.db");
  const large = "é🌳".repeat(60_000);
  {
    await using store = await Store.open(path);
    const table = store.table<string>("notes");
    await Promise.all([table.set("a", large), table.set("a", "small"), table.set("b", large), table.set("c", "x")]);
    await table.delete("c");
  }
  await using store = await Store.open(path);
  assert.deepEqual(store.table("notes").entries(), [["a", "small"], ["b", large]]);
});

Deno.test("a write that fails is taken back", async () => {
  await using sandbox = new Sandbox();
  const table = (await sandbox.context()).store.table<string>("notes");
  await table.set("a", "kept");
  await assert.rejects(table.set("a", "x".repeat(2_000_000)), /Cannot save to the store/);
  assert.equal(table.get("a"), "kept");
});

Deno.test("migrations run in order, once, and go on from the one that failed", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "store.db");
  const ran: string[] = [];
  const step = (name: string) => () => Promise.resolve(void ran.push(name));
  await assert.rejects(Store.open(path, [step("a"), () => Promise.reject(new Error("crash"))]), /crash/);
  await using _ = await Store.open(path, [step("a"), step("b"), step("c")]);
  assert.deepEqual(ran, ["a", "b", "c"]);
});

Deno.test("each migration is safe to run twice", async () => {
  using kv = await Deno.openKv(":memory:");
  const contents = async () => (await Array.fromAsync(kv.list({ prefix: [] }))).map(({ key, value }) => [key, value]);
  for (const step of MIGRATIONS) {
    await step(kv);
    const once = await contents();
    await step(kv);
    assert.deepEqual(await contents(), once);
  }
});

Deno.test("a store from a newer release is refused untouched", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "store.db");
  await (await Store.open(path, [...MIGRATIONS, () => Promise.resolve()]))[Symbol.asyncDispose]();
  const before = await Deno.readFile(path);
  await assert.rejects(Store.open(path), /newer release/);
  assert.deepEqual(await Deno.readFile(path), before);
});

Deno.test("a damaged store is reported and kept", async () => {
  await using sandbox = new Sandbox();
  const path = join(sandbox.root, "store.db");
  const garbage = "not a database ".repeat(1000);
  await Deno.writeTextFile(path, garbage);
  await assert.rejects(Store.open(path), /Cannot open the store .*move it aside/);
  assert.equal(await Deno.readTextFile(path), garbage);
});
