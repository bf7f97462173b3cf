// Renaming a task and its branch.

import assert from "node:assert/strict";
import type { Renamed } from "../../../protocol/worktrees.ts";
import { refused, TestForest, type Tree } from "../../support/forest.ts";
import { TestQueue } from "../../support/landings.ts";

const renameIn = ({ api }: TestForest) => ({ url }: Tree, name: string, from?: string) =>
  api.post<Renamed>(`${url}/rename`, { name, from });

Deno.test("what is stored under a branch's name follows its rename", async () => {
  await using forest = await TestForest.open();
  const [rename, queue] = [renameIn(forest), new TestQueue(forest.daemon, forest.repo.id)];
  const parent = await forest.create("parent");
  parent.commit("Parent", { "parent.txt": "" });
  await forest.expect(parent, { ahead: 1 });
  const [child, trashed] = [await forest.create("child", "parent"), await forest.create("trashed", "parent")];
  const trashId = await forest.remove(trashed);
  const first = await forest.create("first");
  first.commit("First", { "first.txt": "" });
  child.commit("Child", { "child.txt": "" });
  await forest.configure({ check: "true", teardown: 'echo "$ARBORETUM_BRANCH" > ~/shop/torn-down' });
  await forest.api.post(`${parent.url}/reviewed`, {});
  await forest.api.post(`${parent.url}/check`);
  await forest.expect(parent, { check: { state: "passed" } });
  await queue.join([child], { after: first.id });
  await queue.expect(child, "waiting", /to land first/);

  for (const _twice of [1, 2]) {
    assert.partialDeepStrictEqual(await rename(parent, "cart/sum", "parent"), {
      branchKept: null,
      worktree: { id: parent.id, path: parent.path, branch: "cart/sum", check: { state: "passed" } },
    });
  }
  await refused(rename(parent, "other", "parent"), 409, /renamed to "cart\/sum" meanwhile/);
  assert.equal(forest.main.git("branch", "--list", "parent"), "");
  assert((await forest.changes(parent)).reviewed);
  assert.equal((await rename(child, "tax")).worktree.base, "cart/sum");
  await forest.expect(await forest.restore(trashId), { base: "cart/sum" });

  await forest.remove(first, true);
  assert.partialDeepStrictEqual(await queue.expect(child, "landed"), { name: "tax", target: "cart/sum" });
  assert.deepEqual([parent.has("child.txt"), forest.main.has("child.txt")], [true, false]);
  await rename(parent, "cart");
  assert.partialDeepStrictEqual(await queue.list(), [{ target: "cart", takeBack: "undo" }]);
  await forest.remove(parent, true);
  assert.equal(forest.main.read("torn-down"), "parent\n", "teardown gets the name that setup got");
});

Deno.test("a pushed branch keeps its name, and a name that is taken or malformed is refused", async () => {
  await using forest = await TestForest.open();
  const rename = renameIn(forest);
  forest.main.publish().git("push", "--quiet", "origin", "HEAD:theirs");
  const [tree, other] = [await forest.create("work"), await forest.create("other")];
  await refused(rename(tree, "other"), 409, /there is a branch "other" already/);
  await refused(rename(tree, "theirs"), 409, /there is a branch "origin\/theirs" already/);
  await refused(rename(tree, "--force"), 400, /cannot start with a dash/);
  await refused(rename(tree, " "), 400, /one line of 1 to 200 characters/);
  await refused(rename(forest.tree(await forest.expect(forest.main, {})), "trunk"), 409, /main checkout/);

  for (const _twice of [1, 2]) {
    const { worktree } = await rename(tree, "Sum it  up");
    assert.deepEqual([worktree.name, worktree.branch], ["Sum it  up", "Sum-it-up"]);
  }
  assert.equal((await rename(tree, "work")).worktree.name, undefined);

  tree.commit("Work", { "a.txt": "" });
  await forest.api.post(`${tree.url}/push`);
  assert.partialDeepStrictEqual(await rename(tree, "Sum the <cart>"), {
    branchKept: 'The branch "work" keeps its name, because it has been pushed to origin.',
    worktree: { name: "Sum the <cart>", branch: "work" },
  });
  assert.equal((await rename(tree, "work")).worktree.name, undefined);
  other.git("push", "--quiet", "--set-upstream", "origin", "HEAD:elsewhere");
  assert.match((await rename(other, "mine")).branchKept!, /pushed as "elsewhere"/);
});
