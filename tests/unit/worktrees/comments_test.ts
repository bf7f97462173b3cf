// A comment stays on its line, whatever happens to the file.

import assert from "node:assert/strict";
import { reviewPrompt } from "../../../core/worktrees/review/prompt.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { numbered } from "../../support/forest.ts";
import { openReview } from "../../support/review.ts";

const TWINS = numbered({ 10: "return null;", 4: "return null;" });
const SEVEN = "inserted\n".repeat(7);
const ON_TEN = { path: "a.js", side: "new", line: 10, quote: "return null;", text: "Why?" } as const;

Deno.test("a comment follows its own line through edits, a restart and a rename", async () => {
  await using rig = await openReview({ "README.md": "" });
  const place = async () => (await rig.changes()).comments.map((it) => [it.path, it.line, it.outdated ?? false]);
  rig.tree.write({ "a.js": TWINS });
  await rig.changes();
  await rig.parts.review.comments.add(rig.id, ON_TEN);

  rig.tree.write({ "a.js": null, "b.js": TWINS });
  assert.deepEqual(await place(), [["b.js", 10, false]]);
  rig.tree.write({ "a.js": SEVEN + TWINS, "b.js": null });
  await rig.restart();
  assert.deepEqual(await place(), [["a.js", 17, false]]);
  assert.match(reviewPrompt((await rig.changes()).comments), /a\.js:17\n> return null;\nWhy\?/);

  rig.tree.write({ "a.js": SEVEN + numbered({ 4: "return null;", 9: "first();", 10: "return [];" }) });
  assert.deepEqual(await place(), [["a.js", 17, true]]);
  assert.match(reviewPrompt((await rig.changes()).comments), /a\.js:17 \(the quoted line has changed/);
  rig.tree.write({ "a.js": null });
  assert.deepEqual(await place(), [["a.js", 10, true]]);
  rig.tree.commit("Work", { "a.js": "one\n" + TWINS });
  assert.deepEqual(await place(), [["a.js", 11, false]]);
});

Deno.test("a comment is on the line that was shown, though the file changed while it was typed", async () => {
  await using rig = await openReview({ "a.js": numbered() });
  const { parts: { review }, id, tree, main } = rig;
  tree.commit("Work", { "a.js": TWINS });
  await rig.changes();
  const { blobs } = await review.diff(id, "a.js", 0);
  await review.comments.add(id, { ...ON_TEN, side: "old", quote: "line 10", blob: blobs.old });
  main.commit("Meanwhile", { "a.js": SEVEN + numbered() });
  tree.git("merge", "--quiet", "main");
  await rig.changes();

  assert.equal((await review.comments.follow(id, { ...ON_TEN, blob: blobs.new })).line, 17);
  await review.comments.add(id, { ...ON_TEN, blob: blobs.new });
  assert.deepEqual((await rig.changes()).comments.map(({ side, line }) => [side, line]), [["old", 17], ["new", 17]]);
});

Deno.test("a comment that was stored without its file's content finds the nearest line that reads the same", async () => {
  await using rig = await openReview({ "README.md": "" });
  rig.tree.write({ "a.js": "one\n" + TWINS });
  await rig.parts.worktrees.amend(rig.id, { comments: [{ ...ON_TEN, id: "stored" }] });
  assert.partialDeepStrictEqual((await rig.changes()).comments, [{ id: "stored", line: 11, text: "Why?" }]);
});

Deno.test("a sent comment stays through a restart, and says whether its code has changed since", async () => {
  const start = () => Promise.resolve({ id: "session" } as SessionSummary);
  await using rig = await openReview({ "a.js": numbered() }, { start });
  const { id, tree } = rig;
  const changed = async () => (await rig.changes()).sentComments.map(({ outdated = false }) => outdated);
  tree.write({ "a.js": TWINS });
  await rig.changes();
  const { id: commentId } = await rig.parts.review.comments.add(id, ON_TEN);
  await rig.parts.review.comments.add(id, { ...ON_TEN, side: "old", line: 4, quote: "line 4" });
  tree.write({ "a.js": numbered({ 4: "return null;", 10: "edited before it was sent" }) });
  await rig.parts.review.comments.send(id);
  assert.partialDeepStrictEqual(await rig.changes(), { reviewedAt: null });
  assert.deepEqual((await rig.changes()).comments, []);

  tree.write({ "a.js": SEVEN + tree.read("a.js") });
  await rig.restart();
  assert.deepEqual(await changed(), [false, false]);
  tree.write({ "a.js": numbered({ 10: "edited before it was sent" }) });
  assert.deepEqual(await changed(), [false, true]);
  tree.write({ "a.js": TWINS });
  assert.deepEqual(await changed(), [true, false]);
  await rig.parts.review.comments.setClosed(id, commentId, true);
  assert.deepEqual(await changed(), [false]);
});
