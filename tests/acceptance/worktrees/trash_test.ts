// Removal, and getting everything back.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Cleanup } from "../../../protocol/trash.ts";
import { FILES, numbered, refused, TestForest } from "../../support/forest.ts";
import { TestRepo } from "../../support/repo.ts";
import { until } from "../../support/until.ts";

function collectGarbage(repo: TestRepo) {
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("worktree", "prune");
  repo.git("gc", "--quiet", "--prune=now");
}

const stateOf = (tree: TestRepo) => [
  tree.git("status", "--porcelain=v2", "--branch", "--ignored", "--untracked-files=all"),
  tree.git("diff", "--cached"),
  tree.git("diff"),
];

Deno.test("removal is refused with every cause, and force ends the sessions", async () => {
  await using forest = await TestForest.open();
  const { main, daemon, api } = forest;
  const tree = await forest.create("work");
  tree.commit("Work", { "a.txt": "" });
  tree.write({ "b.txt": "" });
  const session = await daemon.startSession({ command: "bash", worktreeId: tree.id });
  await refused(forest.remove(tree), 409, /uncommitted changes \(b.txt\), 1 unlanded commit, and a live session/);
  await refused(forest.remove(forest.tree(await forest.expect(main, {})), true), 409, /main checkout/);
  main.git("worktree", "lock", "--reason", "on a stick", tree.path);
  await refused(forest.remove(tree, true), 409, /locked \(on a stick\)/);
  await api.post(`${tree.url}/unlock`);
  const inner = tree.worktree("inner", join(tree.path, "inner"));
  await refused(forest.remove(tree, true), 409, /lies inside it/);
  main.git("worktree", "remove", inner.path);
  assert.deepEqual(await forest.trash(), []);

  await forest.remove(tree, true);
  assert.deepEqual([tree.has("."), (await forest.list()).length], [false, 1]);
  assert.partialDeepStrictEqual(await daemon.sessions(), [{ id: session.id, status: "exited" }]);
  assert.equal(main.git("log", "-1", "--format=%s", "work"), "Work", "an unlanded branch stays");
  await refused(forest.remove(tree), 404, /no worktree/);
});

Deno.test("restore is exact, even after the branch is deleted and git has collected its garbage", async () => {
  await using forest = await TestForest.open();
  const { main } = forest;
  main.git("branch", "release");
  const tree = await forest.create("work", "release");
  tree.commit("Work", { "a.txt": "committed" });
  tree.write({ "a.txt": "staged", "staged-only.txt": "gone from disk" }).git("add", ".");
  tree.write({ "a.txt": "edited", "staged-only.txt": null, "intent.txt": "i", "new.txt": "n", ".env": "SECRET=1" });
  tree.git("add", "--intent-to-add", "intent.txt");
  await Deno.symlink("nowhere", join(tree.path, "link"));
  const before = stateOf(tree);

  const trashId = await forest.remove(tree, true);
  const topic = { on: (look: () => void) => forest.daemon.client.watch("trash", look) };
  const entry = await until("its size", topic, async () => (await forest.trash()).find(({ bytes }) => bytes));
  assert.deepEqual([entry.id, entry.branch, entry.expiresAt - entry.removedAt], [trashId, "work", 14 * 86_400_000]);
  main.git("branch", "-D", "work");
  collectGarbage(main);
  await forest.daemon.restart();

  assert.equal((await forest.restore(trashId)).id, tree.id);
  assert.deepEqual([stateOf(tree), tree.read(".env")], [before, "SECRET=1"]);
  await forest.expect(tree, { base: "release", ahead: 1 });
  assert.deepEqual([await forest.trash(), main.git("for-each-ref", "refs/arboretum")], [[], ""]);
  await refused(forest.restore(trashId), 404, /no entry/);
  main.git("fsck", "--no-dangling");
});

Deno.test("restore overwrites nothing, and a rebase that stopped at a conflict goes on", async () => {
  await using forest = await TestForest.open();
  const { main } = forest;
  const tree = await forest.create("work");
  tree.commit("Mine", { "list.txt": numbered({ 2: "mine" }) });
  main.commit("Theirs", { "list.txt": numbered({ 2: "theirs" }) });
  assert.throws(() => tree.git("rebase", "main"));
  const trashId = await forest.remove(tree, true);
  main.git("branch", "-D", "work");
  collectGarbage(main);
  const usurper = (await forest.create("work")).write({ "usurper.txt": "" });

  const restored = await forest.restore(trashId);
  assert.equal(restored.path, `${usurper.path}-restored`);
  await forest.expect(restored, { branch: "work-restored", operation: "rebase" });
  assert.equal(restored.git("show", ":3:list.txt") + "\n", numbered({ 2: "mine" }));
  restored.write({ "list.txt": "both" }).git("add", ".");
  restored.git("rebase", "--continue");
  assert.equal(main.git("log", "-1", "--format=%s", "work-restored"), "Mine");
  assert.deepEqual([usurper.head, usurper.git("status", "--short")], [main.head, "?? usurper.txt"]);
});

Deno.test("a submodule comes back with its own commits and edits, also under a new name", async () => {
  await using forest = await TestForest.open(FILES, ({ main, sandbox }) => {
    main.git("config", "--global", "protocol.file.allow", "always");
    main.git("submodule", "add", "--quiet", TestRepo.create(sandbox, "lib").path, "vendor/lib");
    main.commit("Add lib");
  });
  const tree = await forest.create("work");
  tree.git("submodule", "update", "--init");
  const commit = tree.at(join(tree.path, "vendor/lib")).commit("Only here");
  tree.write({ "vendor/lib/edit.txt": "" });
  await refused(forest.remove(tree), 409, /vendor\/lib/);
  const trashId = await forest.remove(tree, true);
  await forest.create("work");
  const lib = tree.at(join((await forest.restore(trashId)).path, "vendor/lib"));
  assert.deepEqual([lib.head, lib.git("status", "--short")], [commit, "?? edit.txt"]);
});

Deno.test("clean up removes landed worktrees and their branches, and no others", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  const [done, dirty] = [await forest.create("done"), await forest.create("dirty")];
  await forest.create("fresh");
  for (const tree of [done, dirty]) {
    tree.commit("Work", { [tree.id]: tree.id });
    await api.post(`${tree.url}/land`, { method: "merge" });
  }
  dirty.write({ "more.txt": "" });
  const { removed, kept } = await api.post<Cleanup>(`/repos/${forest.repo.id}/cleanup`);
  assert.deepEqual([removed.length, kept.map(({ worktreeId }) => worktreeId)], [1, [dirty.id]]);
  assert.equal(main.git("branch", "--format=%(refname:short)"), "dirty\nfresh\nmain");

  await forest.expect(await forest.restore(removed[0]!.trashId), { branch: "done", landed: true });
  await api.delete(`/trash/${await forest.remove(done)}`);
  assert.deepEqual(await Array.fromAsync(Deno.readDir(join(forest.sandbox.dataDir, "trash"))), []);
  assert.deepEqual([await forest.trash(), main.git("for-each-ref", "refs/arboretum")], [[], ""]);
});
