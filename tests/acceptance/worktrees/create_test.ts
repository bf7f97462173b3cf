// Making worktrees: branches, bases, places and copied files.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FILES, refused, TestForest } from "../../support/forest.ts";

Deno.test("a new branch goes beside the repository, remembers its base and never tracks it", async () => {
  await using forest = await TestForest.open();
  const elsewhere = forest.main.publish();
  const released = elsewhere.commit("Release");
  elsewhere.git("push", "--quiet", "origin", "HEAD:release");
  await forest.api.post(`/repos/${forest.repo.id}/fetch`);

  const tree = await forest.create("fix/cart", "origin/release");
  assert.equal(tree.path, join(forest.sandbox.home, "shop.worktrees/fix-cart"));
  assert.equal(tree.head, released);
  assert.throws(() => tree.git("rev-parse", "@{upstream}"), /no upstream/);
  await forest.daemon.restart();
  await forest.expect(tree, { id: tree.id, base: "origin/release", ahead: 0, landed: false, setup: null });

  for (const worktreeDirectory of ["README.md", "~/shop/README.md/trees"]) {
    await refused(forest.configure({ worktreeDirectory }), 400, /README.md" is a file/);
  }
  await forest.configure({ worktreeDirectory: "~/trees" });
  assert.equal((await forest.create("fix-cart")).path, join(forest.sandbox.home, "trees/fix-cart"));
  assert.equal((await forest.create("fix+cart")).path, join(forest.sandbox.home, "trees/fix-cart-2"));
});

Deno.test("an existing branch is checked out, be it local or remote", async () => {
  await using forest = await TestForest.open();
  const elsewhere = forest.main.publish();
  const commit = elsewhere.commit("Theirs", { "theirs.txt": "" });
  elsewhere.git("push", "--quiet", "origin", "HEAD:one", "HEAD:two");
  forest.main.git("fetch", "--quiet");
  forest.main.git("branch", "--no-track", "local", commit);

  for (const [typed, branch] of [["local", "local"], ["origin/one", "one"], ["two", "two"]] as const) {
    const tree = await forest.create(typed);
    await forest.expect(tree, { branch, base: "main", ahead: 1 });
    if (branch !== "local") assert.equal(tree.git("rev-parse", "--abbrev-ref", "@{upstream}"), `origin/${branch}`);
  }
});

Deno.test("a branch whose worktree was deleted by hand can be used again", async () => {
  await using forest = await TestForest.open();
  const first = await forest.create("work");
  const commit = first.commit("Work");
  await Deno.remove(first.path, { recursive: true });
  assert.equal((await forest.create("work")).head, commit);
});

Deno.test("a creation that is refused or fails leaves nothing behind", async () => {
  await using forest = await TestForest.open();
  const { main, repo, api } = forest;
  for (const name of ["-D", "two words", "a..b", "a.lock", "HEAD", "@{-1}", "a/"]) {
    await refused(forest.create(name), 400, /is not a valid branch name/);
  }
  await refused(forest.create(" "), 400, /name its branch/);
  await refused(forest.create("work", "--all"), 400, /"--all": there is no such branch/);
  await refused(forest.create("main"), 409, /already checked out in the worktree ".*shop"/);
  await refused(forest.create("main/sub"), 409, /beside the branch "main"/);
  await refused(forest.create("work", undefined, "nope"), 404, /no repository "nope"/);
  await assert.rejects(api.post("/tasks", { repoId: repo.id, prompt: "Go" }), /claude.* not found/);
  main.hook("post-checkout", "echo the hook objects >&2; exit 1");
  await refused(forest.create("work"), 409, /the hook objects/);

  assert.equal(main.git("branch", "--format=%(refname:short)"), "main");
  assert.equal((await forest.list()).length, 1);
  assert(!main.has("../shop.worktrees"));
});

Deno.test("creations at the same moment do not collide", async () => {
  await using forest = await TestForest.open();
  const results = await Promise.allSettled(["a", "b", "c", "c"].map((branch) => forest.create(branch)));
  assert.equal(results.filter(({ status }) => status === "fulfilled").length, 3);
  assert.deepEqual((await forest.list()).map(({ branch }) => branch).sort(), ["a", "b", "c", "main"]);
});

Deno.test("only ignored files that .worktreeinclude names are copied in", async () => {
  const include = "\uFEFF.env\r\n# keys\r\nsecrets/\r\n!secrets/big\r\nnotes.txt\r\n*.pem\r\n!old.pem\r\n";
  await using forest = await TestForest.open({ ...FILES, ".gitignore": ".env\nsecrets\n*.pem\nnode_modules\n" });
  const ignored = { ".env": "A=1", "api/.env": "B=2", "secrets/é key": "k", "new.pem": "", "old.pem": "" };
  forest.main.write({ ...ignored, ".worktreeinclude": include, "notes.txt": "", "node_modules/a.js": "" });
  await Deno.chmod(join(forest.main.path, ".env"), 0o600);

  const tree = await forest.create("work");
  const copied = tree.git("ls-files", "-z", "--others").split("\0").filter(Boolean);
  assert.deepEqual(copied, [".env", "api/.env", "new.pem", "secrets/é key"]);
  assert.deepEqual([tree.read(".env"), (await Deno.stat(join(tree.path, ".env"))).mode! & 0o777], ["A=1", 0o600]);
});
