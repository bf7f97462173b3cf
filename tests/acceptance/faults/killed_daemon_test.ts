// Kills at moments that the chaos run has shown to matter.

import assert from "node:assert/strict";
import { watch } from "node:fs";
import { join } from "node:path";
import { KEYS } from "../../../core/agents/screen/keys.ts";
import { Rig } from "../../support/claude_rig.ts";

Deno.test("a prompt that was typed, with its Enter still to come, is sent once by the next daemon", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude();
  const texts = ["Apple", "Birch", "Cedar"];
  for (const text of texts) {
    await claude.idle();
    using terminal = claude.terminal();
    const request = claude.prompt(text).catch(() => {});
    await terminal.shows(new RegExp(`❯\\s${text}`));
    // The first write to the store after the paste is the one that precedes the Enter.
    const { promise: written, resolve } = Promise.withResolvers();
    const watcher = watch(join(rig.sandbox.dataDir, "store.db-wal"), resolve);
    await Promise.race([written, rig.model.request(text)]).finally(() => watcher.close());
    await rig.daemon.restart();
    await request;
    await claude.finished(text);
  }
  await claude.idle();
  assert.deepEqual(rig.model.requests.map(({ prompt }) => prompt), texts);
});

Deno.test("a denial that got as far as the field for its reason can be given again, and the turn goes on", async () => {
  await using rig = await Rig.start({ path: "screen" });
  const claude = await rig.claude({ prompt: "Build @two" });
  const terminal = claude.terminal();
  for (const [index, typed] of ["", "Half a reas"].entries()) {
    const dialog = await claude.dialog();
    await terminal.answer(/❯ 1\. Yes/, KEYS.up);
    await terminal.answer(/❯ \d\. No/, KEYS.tab);
    await terminal.answer(/❯ \d\. No, and tell/, typed);
    await terminal.shows(new RegExp(`No, ${typed}`));
    await claude.choose(dialog, "deny", `Reason ${index}`);
  }
  assert.deepEqual((await rig.results(2)).map((text) => text.match(/Half|Reason \d/g)), [["Reason 0"], ["Reason 1"]]);
  assert.deepEqual([...new Set(rig.model.requests.map(({ prompt }) => prompt))], ["Build @two"]);
});

Deno.test("a prompt that was partly pasted is not taken for the user's draft, and leaves none", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude();
  const body = await Deno.readFile(new URL("../../../docs/images/phone.png", import.meta.url));
  const { id } = await (await rig.daemon.fetch("/api/v1/images", { method: "POST", body })).json();
  // After one, a draft would be left in the box. After two, the stash would be full and the queue stuck.
  for (const [index, text] of ["Apple", "Birch"].entries()) {
    await claude.idle();
    using terminal = claude.terminal();
    const earlier = (await terminal.shows(/❯/)).match(/\[Image #/g)?.length ?? 0;
    const request = claude.post("prompt", { text, images: [id, id] }).catch(() => {});
    await terminal.shows(new RegExp(`(\\[Image #[^]*){${earlier + 1}}`));
    await rig.daemon.restart();
    await request;
    await claude.finished(text);
    assert.equal((await rig.model.request(text)).raw.match(/"type":"image"/g)?.length, 2 * (index + 1));
  }
  await claude.terminal().shows(/─\n❯\s*\n─/);
});
