// Snapshots of uncommitted work: equal to what git would commit, cheap, and bounded on disk.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { diffFiles } from "../../../core/git/diff.ts";
import { openReview } from "../../support/review.ts";

const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`many/${n}.txt`, `file ${n}\n`]));

/** Each acts on the file `$f`, and may fail. */
const STEPS = [
  ...[
    'echo "$n" >> $f',
    'printf "$n\\r\\n" > $f',
    "rm -rf $f",
    "rm -rf $f; mkdir $f; echo $n > $f/inner",
    "chmod +x $f",
  ],
  ...["rm -rf $f; ln -s $n $f", "mv $f $f.moved", "git mv $f $f.moved", "git add $f", "git add -fN $f", "git add -A"],
  ...["git rm -rf --cached $f", "git checkout -- $f", "git reset -q", "git commit -qm $n", "git reset -q HEAD~"],
  ...["echo $f >> .gitignore", "rm .gitignore", "echo '* text' > .gitattributes", "rm .gitattributes"],
  ...["git update-index --assume-unchanged $f", "git update-index --no-assume-unchanged $f", "git stash -q"],
];

Deno.test("after any edits, the snapshot is what `git add --all` stages, and its files are those of a full diff", async () => {
  await using rig = await openReview({ a: "a\n".repeat(9), b: "b\n".repeat(9) });
  rig.tree.write(many(25));
  const steps = await fc.sample(fc.tuple(fc.constantFrom(...STEPS), fc.constantFrom("a", "b", "c")), {
    seed: 7,
    numRuns: 60,
  });
  steps.unshift(
    ["git update-index --assume-unchanged $f; rm $f; mkdir $f; echo $n > $f/inner; echo $n > c", "a"],
    ["rm $f", "c"],
  );
  for (const [n, [step, file]] of steps.entries()) {
    await rig.sh(`set +e; n=${n} f=${file}; ${step}; set -e
      cp -p "$(git rev-parse --git-path index)" ~/index; export GIT_INDEX_FILE=~/index; git add --all; git write-tree > ~/tree`);
    const { reading: { snapshot, fork, files }, tracker: { state } } = await rig.parts.worktrees.inspect(rig.id);
    const git = state.scratch.diffGit;
    const after = `after step ${n}, on ${file}: ${step}`;
    assert.equal(await git.run(["diff-tree", "-r", rig.tree.read("../tree").trim(), snapshot.commit]), "", after);
    assert.deepEqual(files, await diffFiles(git, fork, snapshot.commit), after);
  }
});

Deno.test("a save hashes only the saved file, also after a commit", async () => {
  await using rig = await openReview({ ".gitattributes": "*.txt filter=count\n" });
  rig.tree.git("config", "filter.count.clean", "echo %f >> ~/hashed; cat");
  // Git distrusts the time of a file that is as new as the index.
  rig.tree.write(many(5));
  await rig.sh("touch -t 200001010000 many/*");
  await rig.changes();
  rig.tree.git("commit", "--quiet", "--allow-empty", "--message", "Something else");
  rig.tree.write({ "../hashed": "", "many/3.txt": "saved\nagain\n" });
  assert.equal((await rig.changes()).files.find(({ path }) => path === "many/3.txt")!.added, 2);
  assert.deepEqual(new Set(rig.tree.read("../hashed").trim().split("\n")), new Set(["many/3.txt"]));
});

Deno.test("a log that keeps changing does not fill the data directory, and a deleted store is made again", async () => {
  await using rig = await openReview({ "README.md": "" });
  const scratch = join(rig.sandbox.dataDir, "scratch");
  rig.tree.write({ "notes.txt": "kept\n" });
  for (let round = 0; round < 10; round++) {
    rig.tree.write({ "server.log": randomBytes(5e6) });
    await rig.changes();
  }
  const sizes = globSync(`${scratch}/**`).map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  assert(sizes.reduce((sum, size) => sum + size) < 27e6);
  const notes = async () => (await rig.parts.review.diff(rig.id, "notes.txt", 0)).items[1]!.text;
  assert.equal(await notes(), "kept");

  await Deno.remove(scratch, { recursive: true });
  await rig.changes();
  assert.equal(await notes(), "kept");
});

Deno.test("looking at uncommitted LFS files stores none of them in the repository", async () => {
  await using rig = await openReview({ "README.md": "" });
  rig.tree.git("lfs", "install", "--skip-repo");
  rig.tree.commit("Track", { ".gitattributes": "*.psd filter=lfs diff=lfs -text\n", "old.psd": "first" });
  const stored = () => globSync(join(rig.main.path, ".git/lfs/objects/*/*/*"));
  const before = stored();
  assert.equal(before.length, 1);
  // Of the same size, so that `git status` has to run the filter too.
  rig.tree.write({ "old.psd": "other", "new.psd": "new" });
  assert.deepEqual((await rig.changes()).files.map(({ path }) => path), [".gitattributes", "new.psd", "old.psd"]);
  assert.match((await rig.parts.review.diff(rig.id, "new.psd", 0)).items[1]!.text, /git-lfs/);
  assert.deepEqual(stored(), before);
});
