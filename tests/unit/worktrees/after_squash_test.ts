// Work that goes on from something that has landed: in the same worktree, or in one made from its branch.

import assert from "node:assert/strict";
import { changeBase } from "../../../core/worktrees/bases.ts";
import { undoLanding } from "../../../core/worktrees/landing.ts";
import { remove } from "../../../core/worktrees/removal.ts";
import { update } from "../../../core/worktrees/update.ts";
import { numbered } from "../../support/forest.ts";
import { TestProject } from "../../support/project.ts";

Deno.test("after a squash, the same line can be changed and landed again, round after round", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  const tree = await project.create("work");
  tree.commit("First", { "list.txt": numbered({ 2: "first" }), "a.txt": "" });
  await project.land(tree);
  const sibling = await project.create("sibling");
  sibling.commit("Elsewhere", { "list.txt": numbered({ 2: "first", 18: "sibling" }) });

  tree.write({ "list.txt": numbered({ 2: "second" }) });
  assert.partialDeepStrictEqual(await project.row(tree), { added: 1, removed: 1 });
  assert.deepEqual((await project.row(tree)).conflicts, []);
  tree.commit("Second");
  assert.partialDeepStrictEqual(await project.row(tree), { landed: false, ahead: 1 });
  assert.deepEqual((await services.review.changes(tree.id)).commits, ["Second"]);
  await project.land(tree);
  assert.deepEqual([main.read("list.txt"), main.git("log", "-1", "--format=%B")], [
    numbered({ 2: "second" }),
    "Second\n",
  ]);
  assert.equal((await project.row(tree)).landed, true);
  await undoLanding(services, tree.id);
  assert.partialDeepStrictEqual(await project.row(tree), { landed: false, ahead: 1 });
  await project.land(tree);

  tree.commit("Third", { "list.txt": numbered({ 2: "third" }) });
  main.commit("Meanwhile", { "b.txt": "" });
  await update(services, tree.id);
  assert.deepEqual(await project.reviewed(tree), ["list.txt"]);
  await project.land(tree);
  assert.deepEqual([main.read("list.txt"), main.git("log", "-1", "--format=%B")], [
    numbered({ 2: "third" }),
    "Third\n",
  ]);
});

Deno.test("taking back part of a squash that nobody saw is new work, and a true conflict is still one", async () => {
  await using project = await TestProject.open();
  const { main } = project;
  const tree = await project.create("work");
  await project.reopen(() => {
    tree.commit("Both", { "a.txt": "a\n", "b.txt": "b\n" });
    main.git("merge", "--squash", "work");
    main.commit("Both (#1)");
    tree.commit("Not a", { "a.txt": null });
  });
  assert.equal((await project.row(tree)).landed, false);
  assert.deepEqual(await project.reviewed(tree), ["a.txt"]);
  await project.land(tree);
  assert.deepEqual([main.has("a.txt"), main.has("b.txt"), (await project.row(tree)).landed], [false, true, true]);

  main.commit("Theirs", { "b.txt": "theirs\n" });
  tree.commit("Mine", { "b.txt": "mine\n" });
  assert.deepEqual((await project.row(tree)).conflicts, [{ worktreeId: null, files: ["b.txt"] }]);
  await assert.rejects(project.land(tree), { code: "merge_conflict" });
});

Deno.test("a worktree made from another's branch follows it to where it landed", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  const ways = {
    "landed-first": async (land: () => unknown, removeIt: () => unknown) => (await land(), await removeIt()),
    "removed-first": async (land: () => unknown, removeIt: () => unknown) => (await removeIt(), await land()),
  };
  for (const [name, finish] of Object.entries(ways)) {
    const part1 = await project.create(`${name}-1`);
    const part2 = await project.create(`${name}-2`, `${name}-1`);
    part1.commit("One", { [name]: "one\n" });
    await update(services, part2.id);
    part2.commit("Two", { [name]: "two\n" });
    const land = () => (main.git("merge", "--squash", `${name}-1`), main.commit("One"));
    await finish(land, () => remove(services, part1.id, { force: true }));

    assert.partialDeepStrictEqual(await project.row(part2), { base: "main", ahead: 1, landed: false }, name);
    assert.equal((await project.land(part2)).target, "main");
    assert.equal(main.read(name), "two\n");
  }
});

Deno.test("a worktree made from develop stays on it, and the user can change any base", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  const develop = await project.create("develop");
  develop.commit("Release", { "release.txt": "" });
  const tree = await project.create("work", "develop");
  tree.commit("Work", { "a.txt": "" });
  await changeBase(services, tree.id, "main");
  assert.deepEqual(await project.reviewed(tree), ["a.txt", "release.txt"]);
  await assert.rejects(changeBase(services, tree.id, "nowhere"), /no such branch/);
  await assert.rejects(changeBase(services, tree.id, "work"), /its own branch/);
  assert.partialDeepStrictEqual(await changeBase(services, tree.id, "develop"), { base: "develop", ahead: 1 });

  await project.land(develop, "merge");
  await remove(services, develop.id);
  assert.equal((await project.land(tree)).target, "develop");
  assert(!main.has("a.txt"));
});
