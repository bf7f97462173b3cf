// Adding, losing and forgetting repositories.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Directories, Repo } from "../../../protocol/worktrees.ts";
import { FILES, refused, TestForest } from "../../support/forest.ts";
import { TestRepo } from "../../support/repo.ts";
import { until } from "../../support/until.ts";

Deno.test("every way of naming a repository leads to the same one", async () => {
  await using forest = await TestForest.open({ "src/cart.js": "" });
  const { main, api, sandbox } = forest;
  await Deno.symlink(main.path, join(sandbox.home, "link"));
  const linked = main.worktree("by-hand");
  for (const path of ["~/shop", "~/shop/", " ~/shop ", "~/link", "~/shop/src", "~/shop/.git", linked.path]) {
    assert.deepEqual(await api.post("/repos", { path }), forest.repo, path);
  }
  assert.partialDeepStrictEqual(await forest.list("/repos"), [{
    name: "shop",
    path: main.path,
    defaultBranch: "main",
  }]);
  assert.deepEqual((await forest.list()).map(({ branch, main }) => [branch, main]), [["main", true], [
    "by-hand",
    false,
  ]]);
});

Deno.test("a session that was started through a symbolic link is tied to the worktree behind it", async () => {
  await using forest = await TestForest.open();
  const tree = await forest.create("work");
  await Deno.symlink(tree.path, join(forest.sandbox.home, "link"));
  assert.equal((await forest.daemon.startSession({ command: "bash", cwd: "~/link" })).worktreeId, tree.id);
  await refused(forest.remove(tree), 409, /a live session/);
});

Deno.test("a path that is no usable repository is refused with the cause", async () => {
  await using forest = await TestForest.open();
  const add = (path: string) => forest.api.post("/repos", { path });
  forest.main.git("init", "--quiet", "../empty");
  await refused(add("~/nowhere"), 400, /"~\/nowhere": there is no such directory/);
  await refused(add("~/shop/README.md"), 400, /it is a file/);
  await refused(add("~"), 400, /not inside a git repository/);
  await refused(add("~/empty"), 400, /no commit/);
  await refused(add(""), 400, /no path/);
  await refused(add("a\0b"), 400, /NUL/);
  assert.equal((await forest.list("/repos")).length, 1);
});

Deno.test("a typed path is completed, and repositories are marked", async () => {
  await using forest = await TestForest.open();
  forest.main.write({ "../Shed/a": "", "../.secret/a": "", "../sheet.txt": "" });
  const complete = async (path: string) =>
    (await forest.api.get<Directories>(`/directories?path=${path}`)).items.map((it) => [it.name, it.repository]);
  assert.deepEqual(await complete("~/sh"), [["Shed", false], ["shop", true]]);
  assert.deepEqual(await complete("~/.se"), [[".secret", false]]);
  assert.deepEqual(await complete("~/nowhere/"), []);
});

Deno.test("a path with spaces, accents and a leading dash, and another default branch, go all the way", async () => {
  await using forest = await TestForest.open();
  const odd = TestRepo.create(forest.sandbox, "-my café", FILES, "stable");
  const repo = await forest.api.post<Repo>("/repos", { path: odd.path });
  assert.equal(repo.defaultBranch, "stable");
  const tree = await forest.create("été/crème", undefined, repo.id);
  tree.write({ "-rf é.txt": "x\n" });
  await forest.api.post(`${tree.url}/commit`, { message: "--amend" });
  await forest.api.post(`${tree.url}/land`, { method: "squash" });
  assert.deepEqual([odd.read("-rf é.txt"), odd.git("log", "-1", "--format=%s")], ["x\n", "--amend"]);
  assert.equal((await forest.restore(await forest.remove(tree))).git("branch", "--show-current"), "été/crème");
});

Deno.test("a bare repository has no main checkout, and lands without one", async () => {
  await using forest = await TestForest.open();
  forest.main.git("clone", "--quiet", "--bare", ".", "../store.git");
  const repo = await forest.api.post<Repo>("/repos", { path: "~/store.git" });
  const tree = await forest.create("work", undefined, repo.id);
  assert.deepEqual((await forest.list()).filter((it) => it.repoId === repo.id).map((it) => it.main), [false]);
  const commit = tree.commit("Work", { "a.txt": "a\n" });
  await forest.api.post(`${tree.url}/land`, { method: "fast-forward" });
  assert.equal(tree.git("rev-parse", "main"), commit);
  await forest.expect(tree, { landed: true });
  assert.equal((await forest.restore(await forest.remove(tree))).head, commit);
});

Deno.test("a moved repository says so, harms no other, and can be followed", async () => {
  await using forest = await TestForest.open();
  const { api, daemon, main, repo } = forest;
  const other = await api.post<Repo>("/repos", { path: TestRepo.create(forest.sandbox, "other").path });
  const tree = await forest.create("work");
  const trashId = await forest.remove(await forest.create("old"));
  await Deno.rename(main.path, `${main.path}-moved`);
  await until("the problem", daemon.changed, async () => (await forest.list<Repo>("/repos")).some((it) => it.problem));
  await daemon.restart();

  assert.match((await forest.list<Repo>("/repos"))[1]!.problem!, /shop" was moved or deleted/);
  await refused(forest.create("more"), 409, /moved or deleted/);
  await refused(forest.restore(trashId), 409, /no longer at .* Its files are in/);
  await forest.create("fine", undefined, other.id);

  assert.equal((await daemon.api.post<Repo>(`/repos/${repo.id}/relocate`, { path: "~/shop-moved" })).problem, null);
  await forest.expect(tree.write({ "a.txt": "" }), { id: tree.id, changedFiles: 1 });
  assert.equal((await forest.restore(trashId)).git("branch", "--show-current"), "old");
});

Deno.test("forgetting a repository deletes nothing, and adding it again undoes it", async () => {
  await using forest = await TestForest.open();
  forest.main.git("branch", "release");
  const tree = (await forest.create("work", "release")).write({ "a.txt": "a" });
  await forest.api.delete(`/repos/${forest.repo.id}`);
  assert.deepEqual([await forest.list("/repos"), await forest.list()], [[], []]);
  assert(tree.has("a.txt") && forest.main.has("README.md"));
  await forest.daemon.restart();
  assert.deepEqual(await forest.list("/repos"), []);
  await forest.api.post("/repos", { path: "~/shop" });
  await forest.expect(tree, { id: tree.id, base: "release" });
});
