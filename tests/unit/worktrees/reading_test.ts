// Reading a worktree: more context, whitespace, pictures, generated files, and any file inside it but none outside.

import assert from "node:assert/strict";
import { changedWords } from "../../../components/worktree/changes/changed_words.ts";
import { hunkStarts } from "../../../components/worktree/changes/rows.ts";
import { resolveReference } from "../../../components/worktree/files/references.ts";
import { parsePatch } from "../../../core/git/patch.ts";
import { browse, pictureOnDisk } from "../../../core/worktrees/review/browse.ts";
import { reviewPrompt } from "../../../core/worktrees/review/prompt.ts";
import type { DiffOptions } from "../../../protocol/changes.ts";
import { numbered } from "../../support/forest.ts";
import { openReview } from "../../support/review.ts";

const icon = (name: string) => new URL(`../../../static/icons/${name}.png`, import.meta.url).pathname;

Deno.test("a worktree is read closely, and nothing outside it is", async (t) => {
  await using rig = await openReview({ "a.js": numbered(), ".gitignore": ".env\n", "src/deep/cart.ts": "cart\n" });
  const { tree, id, parts: { review, worktrees } } = rig;
  const open = async (path: string) => await browse(await worktrees.inspect(id), path);

  await t.step("context is revealed, whitespace is hidden, and hunks stay as git cuts them", async () => {
    tree.write({ "a.js": numbered({ 5: "five\nmore", 15: "  line 15" }) });
    await rig.changes();
    const lines = async (options: DiffOptions) => (await review.diff(id, "a.js", 0, options)).items;
    const gaps = async (options: DiffOptions) => (await lines(options)).flatMap(({ hidden }) => hidden ? [hidden] : []);
    assert.deepEqual(await gaps({ reveal: [] }), [[1, 1], [10, 12], [20, 21]]);
    assert.deepEqual(await gaps({ reveal: [[11, 11]] }), [[1, 1], [10, 10], [12, 12], [20, 21]]);
    assert.deepEqual(await gaps({ reveal: [], ignoreWhitespace: true }), [[1, 1], [10, 21]]);

    const whole = await lines({ reveal: [[1, 99]] });
    const side = (name: "old" | "new") => whole.filter((it) => it[name]).map((it) => `${it[name]} ${it.text}`);
    const counted = (text: string) => text.trimEnd().split("\n").map((line, index) => `${index + 1} ${line}`);
    assert.deepEqual([side("old"), side("new")], [counted(numbered()), counted(tree.read("a.js"))]);
    assert.deepEqual([...hunkStarts(whole).values()].map(({ old }) => old), [5, 15]);
  });

  await t.step("a range follows its lines, and says when one inside it has changed", async () => {
    await review.comments.add(id, { path: "a.js", side: "new", line: 8, endLine: 11, quote: "line 7", text: "Why?" });
    const place = async () => (await rig.changes()).comments.map((it) => [it.line, it.endLine, it.outdated ?? false]);
    tree.write({ "a.js": "top\n" + tree.read("a.js") });
    assert.deepEqual(await place(), [[9, 12, false]]);
    assert.match(reviewPrompt((await rig.changes()).comments), /a\.js:9-12\n/);
    tree.write({ "a.js": tree.read("a.js").replace("line 8", "eight") });
    assert.deepEqual(await place(), [[9, 12, true]]);
  });

  await t.step("a line of an ignored file takes a comment too", async () => {
    tree.write({ ".env": "A=1\nB=2\n" });
    const file = await open(".env");
    assert(file.kind === "text");
    await review.comments.add(id, { path: ".env", side: "new", line: 2, quote: "B=2", blob: file.blob, text: "Why?" });
    tree.write({ ".env": "Z=0\nA=1\nB=2\n" });
    const { line, outdated } = (await rig.changes()).comments.at(-1)!;
    assert.deepEqual([line, outdated], [3, undefined]);
  });

  await t.step("lock files and generated files are told apart", async () => {
    const attributes = "api.ts linguist-generated\nown.lock -linguist-generated\n";
    tree.write({ ".gitattributes": attributes, "api.ts": "", "own.lock": "", "web/package-lock.json": "" });
    const generated = async () => (await rig.changes()).files.filter((it) => it.generated).map(({ path }) => path);
    assert.deepEqual(await generated(), ["api.ts", "web/package-lock.json"]);
    tree.write({ ".gitattributes": "" });
    assert.deepEqual(await generated(), ["own.lock", "web/package-lock.json"]);
  });

  await t.step("a picture is known by its bytes", async () => {
    await rig.sh(`cp '${icon("192")}' logo.png; git add logo.png; git commit -qm Logo; cp '${icon("badge")}' logo.png`);
    tree.write({ "fake.png": "<svg onload='alert(1)'/>" });
    const inspection = await worktrees.inspect(id);
    const side = (side: "old" | "new") => review.picture(id, "logo.png", side, { scope: "uncommitted" });
    assert.deepEqual(await side("old"), { format: "png", bytes: await Deno.readFile(icon("192")) });
    assert.deepEqual(await side("new"), { format: "png", bytes: await Deno.readFile(icon("badge")) });
    assert.deepEqual(await pictureOnDisk(inspection, "logo.png"), await side("new"));
    await assert.rejects(review.picture(id, "fake.png", "new"), /not a PNG/);
    await assert.rejects(pictureOnDisk(inspection, "fake.png"), /not a PNG/);
  });

  await t.step("no path and no link leads outside", async () => {
    await rig.sh(`cp '${icon("192")}' ../outside.png; ln -s ../outside.png out.png; ln -s .. up; ln -s .git git-link
      ln -s src/deep/cart.ts in.ts; mkfifo pipe; git init -q nested`);
    const outside = ["../outside.png", "src/../../outside.png", `${tree.path}/../outside.png`, "out.png", "up"];
    const inspection = await worktrees.inspect(id);
    for (const path of [...outside, "up/outside.png", ".git", ".GIT", "git-link", "nested/.git/config"]) {
      await assert.rejects(browse(inspection, path), { kind: "forbidden" }, path);
      await assert.rejects(pictureOnDisk(inspection, path), { kind: "forbidden" }, path);
    }
    await assert.rejects(open("pipe"), /not a file/);
    await assert.rejects(open("*.ts"), { kind: "not_found" });
    for (const path of ["in.ts", "cart.ts", "src/./deep/cart.ts"]) {
      assert.partialDeepStrictEqual(await open(path), { path: "src/deep/cart.ts", text: "cart\n" });
    }
    assert.deepEqual(await open("nested"), { path: "nested", kind: "folder", entries: [], omitted: 0 });
  });
});

Deno.test("a path in a text names a file only inside the worktree", () => {
  const resolve = (reference: string) => resolveReference(reference, { root: "/shop", from: "/shop/docs" });
  assert.deepEqual(resolve("../src/cart.ts:12:3"), { file: "src/cart.ts", line: 12 });
  assert.deepEqual(resolve("/shop/a.md#L4"), { file: "a.md", line: 4 });
  assert.deepEqual(resolve("b.md#usage"), { file: "docs/b.md", line: undefined });
  const outside = ["../../x", "/shop/../x", "/shop-2/x", "//host/x", "~/x", "../.git/config", "javascript:x", "#top"];
  assert.deepEqual(outside.filter(resolve), []);
});

Deno.test("the words that changed are marked, unless the whole line was rewritten", () => {
  const lines = parsePatch(
    "@@ -1,2 +1,2 @@\n-return price * 2;\n-one thing\n+return cost * 2 + tax;\n+quite another\n",
  );
  const marked = [...changedWords(lines)].map(([{ text }, marks]) => marks.map((mark) => text.slice(...mark)));
  assert.deepEqual(marked, [["price"], ["cost", " + tax"]]);
});
