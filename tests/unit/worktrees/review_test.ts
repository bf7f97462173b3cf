// The review shows exactly what Commit and Land take, and names what they leave out.

import assert from "node:assert/strict";
import { makeVisible } from "../../../protocol/visible.ts";
import { commit } from "../../../core/worktrees/commit.ts";
import { land } from "../../../core/worktrees/landing.ts";
import { numbered } from "../../support/forest.ts";
import { openReview } from "../../support/review.ts";

const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, `This is ${name}\n`]));

Deno.test("the files reviewed, committed and landed are the same", async () => {
  await using rig = await openReview({
    ...named(
      "db.conf",
      "assumed",
      "skipped",
      "staged-then-assumed",
      "script",
      "to-link",
      "to-folder",
      "untracked-again",
    ),
    ...{ "before": numbered(), "reverted": "as it was\n", ".gitignore": "*.env\n" },
  });
  await rig.changes();
  await rig.sh(String.raw`
    git rm -q --cached db.conf untracked-again; echo db.conf >> .gitignore
    git update-index --assume-unchanged assumed; echo edit >> assumed
    git update-index --skip-worktree skipped; echo edit >> skipped
    echo one >> staged-then-assumed; git add staged-then-assumed
    git update-index --assume-unchanged staged-then-assumed; echo two >> staged-then-assumed
    echo edit > reverted; git add reverted; echo 'as it was' > reverted
    echo a > forced.env; git add -f forced.env; echo b > intended.env; git add -fN intended.env; echo c > ignored.env
    echo d > withdrawn; git add withdrawn; rm withdrawn
    chmod +x script; rm to-link to-folder; ln -s script to-link; mkdir to-folder; echo inside > to-folder/file
    git mv before after; echo more >> after
    printf 'caf\xe9\n' > $'caf\xe9.txt'; printf 'caf\xe8\n' > $'caf\xe8.txt'
    head -c 11000000 /dev/zero > large
    git init -q web; echo page > web/index.html; git init -q $'w\xe9b'`);

  const { files, excluded } = await rig.changes();
  const reviewed = files.map((it) => `${it.status[0]!.toUpperCase()} ${makeVisible(it.path)}`).sort();
  assert.deepEqual(reviewed, [
    ...["A caf\\xE8.txt", "A caf\\xE9.txt", "A forced.env", "A intended.env", "A large", "A to-folder/file"],
    ...["D db.conf", "D to-folder", "M .gitignore", "M script", "M staged-then-assumed", "M to-link", "R after"],
  ]);
  assert.deepEqual(excluded.map(({ reason, path }) => `${reason} ${makeVisible(path)}`), [
    ...["repository web", "repository w\\xE9b", "marked assumed", "marked skipped", "marked staged-then-assumed"],
  ]);
  const kinds = (path: string) => files.filter((it) => it.path === path).flatMap((it) => [it.oldKind, it.kind]);
  assert.deepEqual([kinds("script"), kinds("to-link")], [["file", "executable"], ["file", "symlink"]]);
  const { items } = await rig.parts.review.diff(rig.id, files.find((it) => it.path.startsWith("caf"))!.path, 0);
  assert.deepEqual(items.slice(1).map(({ text }) => makeVisible(text)), ["caf\\xE8"]);

  const before = rig.main.head;
  await commit(rig.parts, rig.id, "Work");
  const versions = (list: typeof files) =>
    list.filter(({ path }) => path !== "large").map((it) => [it.path, it.version]);
  assert.deepEqual(versions((await rig.changes()).files), versions(files));
  await land(rig.parts, rig.id, { method: "squash" });
  const landed = rig.main.git("diff", "--name-status", "-M", before, "HEAD").split("\n").map((line) => {
    const name = line.split("\t").at(-1)!.replaceAll('"', "").replace("\\350", "\\xE8").replace("\\351", "\\xE9");
    return `${line[0]!.replace("T", "M")} ${name}`;
  });
  assert.deepEqual(landed.sort(), reviewed);
  assert.equal((await rig.changes()).excluded.length, excluded.length);
});

Deno.test("no attribute, setting or line ending hides a change", async () => {
  await using rig = await openReview({ "hidden.js": "old\n", "converted.js": "old\n", "endings": "same\n", "run": "" });
  const { tree, parts: { review }, id } = rig;
  tree.git("config", "diff.blank.textconv", "true");
  tree.git("config", "diff.context", "0");
  tree.write({ ".gitattributes": "hidden.js -diff\nconverted.js diff=blank\n", "endings": "same\r\n" });
  tree.write({ "hidden.js": "new\n", "converted.js": "new\n", "long": "x".repeat(3000), "run": "echo\n" });
  const { files } = await rig.changes();
  const lines = async (path: string) => (await review.diff(id, path, 0)).items.slice(1);
  for (const path of ["hidden.js", "converted.js"]) {
    assert.partialDeepStrictEqual(files.find((it) => it.path === path), { content: "text", added: 1, removed: 1 });
    assert.deepEqual((await lines(path)).map(({ text }) => text), ["old", "new"]);
  }
  assert.deepEqual((await lines("endings")).map(({ text, crlf }) => [text, crlf]), [["same", undefined], [
    "same",
    true,
  ]]);
  assert.equal((await lines("long"))[0]!.fullLength, 3000);

  const viewed = async () => (await rig.changes()).files.filter((it) => it.viewed).map(({ path }) => path);
  tree.write({ "large": new Uint8Array(11 << 20) });
  for (const file of (await rig.changes()).files.slice(-2)) await review.markViewed(id, file, true);
  assert.deepEqual(await viewed(), ["run", "large"]);
  await rig.sh("chmod +x run; echo more >> large");
  assert.deepEqual(await viewed(), []);
});

Deno.test("a submodule shows the commit that it moves to, and uncommitted work in it is named", async () => {
  await using rig = await openReview({ "a": "" });
  await rig.sh("git init -q lib; git -C lib commit -qm One --allow-empty; git add lib; git commit -qm Library");
  const inner = rig.tree.at(`${rig.tree.path}/lib`);
  await rig.changes();
  const moved = inner.commit("Two", { "b": "" });
  inner.write({ "b": "uncommitted" });
  const { files, excluded } = await rig.changes();
  assert.partialDeepStrictEqual(files, [{ path: "lib", kind: "submodule", uncommitted: true }]);
  assert.deepEqual(excluded, [{ path: "lib", reason: "submodule" }]);
  assert.equal(
    (await rig.parts.review.diff(rig.id, "lib", 0)).items[1]!.text,
    `Subproject commit ${moved.slice(0, 12)}`,
  );
});
