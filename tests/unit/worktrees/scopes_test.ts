// The parts of the work that the review shows, and the version that stands for all of it.

import assert from "node:assert/strict";
import { land } from "../../../core/worktrees/landing.ts";
import { update } from "../../../core/worktrees/update.ts";
import type { Scope } from "../../../protocol/changes.ts";
import { numbered } from "../../support/forest.ts";
import { openReview } from "../../support/review.ts";

type Rig = Awaited<ReturnType<typeof openReview>>;

const UNREVIEWED = { scope: "unreviewed" } as const;

/** By file, the lines that the scope removes and adds. */
async function shown({ parts: { review, worktrees }, id }: Rig, scope: Scope) {
  await worktrees.inspect(id);
  const result: Record<string, string[]> = {};
  for (const { path } of (await review.changes(id, scope)).files) {
    const { items } = await review.diff(id, path, 0, scope);
    result[path] = items.flatMap(({ kind, text }) =>
      kind === "added" ? `+${text}` : kind === "removed" ? `-${text}` : []
    );
  }
  return result;
}

Deno.test("since the last review: only new work, through a restart, a gc and an update from the base", async () => {
  await using rig = await openReview({ "a.js": numbered(), "b.js": numbered() });
  const { tree, main, id } = rig;
  tree.commit("Work", { "a.js": numbered({ 2: "seen" }) });
  tree.write({ "notes.txt": "seen\n" });
  assert.deepEqual(await shown(rig, { scope: "uncommitted" }), { "notes.txt": ["+seen"] });
  assert.deepEqual(await shown(rig, UNREVIEWED), await shown(rig, {}));

  const objects = main.git("count-objects", "-v");
  await rig.parts.review.markReviewed(id, (await rig.changes()).version);
  assert.equal(main.git("count-objects", "-v"), objects);
  assert.deepEqual(await shown(rig, UNREVIEWED), {});
  assert.equal((await rig.changes()).reviewed, true);

  tree.write({ "notes.txt": "new\n", "a.js": numbered({ 2: "seen again" }) }).git("add", "--all");
  tree.git("commit", "--quiet", "--amend", "--no-edit");
  main.git("reflog", "expire", "--expire=now", "--all");
  main.git("gc", "--quiet", "--prune=now");
  await rig.restart();
  const news = { "a.js": ["-seen", "+seen again"], "notes.txt": ["-seen", "+new"] };
  assert.deepEqual(await shown(rig, UNREVIEWED), news);
  assert.equal((await rig.changes()).reviewed, false);

  main.commit("Theirs", { "a.js": numbered({ 11: "theirs" }), "c.js": "theirs\n" });
  await update(rig.parts, id);
  assert.deepEqual(await shown(rig, UNREVIEWED), news);

  main.commit("Conflict", { "a.js": numbered({ 2: "conflict", 11: "theirs" }) });
  tree.git("merge", "--quiet", "--strategy-option=ours", "main");
  assert.deepEqual(await shown(rig, UNREVIEWED), { ...news, "a.js": ["-conflict", "+seen again"] });

  const { files } = await rig.parts.review.changes(id, UNREVIEWED);
  await rig.parts.review.markViewed(id, files[0]!, true, UNREVIEWED);
  assert.deepEqual((await rig.parts.review.changes(id, UNREVIEWED)).files.map((it) => it.viewed), [true, false]);
  await rig.parts.review.markViewed(id, files[1]!, true, UNREVIEWED);
  assert.deepEqual(await shown(rig, UNREVIEWED), {});
});

Deno.test("only the version that was seen is marked as reviewed, or lands", async () => {
  await using rig = await openReview({ "a.js": "one\n" });
  const { tree, main, id, parts } = rig;
  const version = async () => (await rig.changes()).version;
  const changed = { code: "changed_since_review" };

  tree.write({ "video.bin": "x".repeat(11 * 2 ** 20) });
  const withVideo = await version();
  await parts.review.markReviewed(id, withVideo);
  assert.deepEqual(await shown(rig, UNREVIEWED), {});
  await rig.sh("echo more >> video.bin");
  assert.notEqual(await version(), withVideo);
  assert.deepEqual(await shown(rig, UNREVIEWED), { "video.bin": [] });
  await assert.rejects(parts.review.markReviewed(id, withVideo), changed);

  tree.write({ "video.bin": null, "a.js": "two\n" });
  const seen = await version();
  tree.commit("Work", { "a.js": "two\n" });
  assert.equal(await version(), seen);
  tree.commit("Stray", { "notes.txt": "stray\n" });
  const before = main.git("rev-parse", "HEAD");
  await assert.rejects(land(parts, id, { method: "squash", version: seen }), changed);
  assert.equal(main.git("rev-parse", "HEAD"), before);
  await land(parts, id, { method: "squash", version: await version() });
  assert.notEqual(main.git("rev-parse", "HEAD"), before);
});
