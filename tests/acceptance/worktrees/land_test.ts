// Commit, update, land and push.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Pushed } from "../../../protocol/changes.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { numbered, refused, TestForest, type Tree } from "../../support/forest.ts";

const land = (forest: TestForest, { url }: Tree, method = "merge") => forest.api.post(`${url}/land`, { method });

Deno.test("each method lands as it says, around the main checkout's own work, and can be undone", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  const tree = await forest.create("work");
  tree.commit("One", { "one.txt": "1" });
  const tip = tree.commit("Two", { "two.txt": "2" });
  const before = main.head;
  main.write({ "README.md": "staged" }).git("add", ".");
  main.write({ "README.md": "edited", "scratch.txt": "" });
  const status = main.git("status", "--porcelain=v2");

  const expected = {
    squash: `${before} One\n\n* Two\n`,
    merge: `${before} ${tip} Merge branch 'work'\n`,
    "fast-forward": `${tree.git("rev-parse", "HEAD~")} Two\n`,
  };
  for (const [method, commit] of Object.entries(expected)) {
    await land(forest, tree, method);
    assert.equal(main.git("log", "-1", "--format=%P %B"), commit);
    assert.deepEqual([main.read("two.txt"), main.git("status", "--porcelain=v2")], ["2", status]);
    assert.equal((await api.get<Worktree>(tree.url)).landed, true);
    await refused(land(forest, tree), 409, /landed already/);
    await api.delete(`${tree.url}/land`);
    assert.deepEqual([main.head, main.has("two.txt"), main.git("status", "--porcelain=v2")], [before, false, status]);
    assert.equal((await api.get<Worktree>(tree.url)).landed, false);
  }
  await land(forest, tree);
  main.commit("Later");
  await refused(api.delete(`${tree.url}/land`), 409, /has moved on/);
});

Deno.test("a landing or update that cannot go through says why, and changes nothing", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  const tree = await forest.create("work");
  await refused(land(forest, tree), 409, /no commits of its own/);
  tree.write({ "list.txt": numbered({ 2: "mine" }), ".env": "committed" }).git("add", "--force", ".env");
  await refused(land(forest, tree), 409, /uncommitted changes: .env, list.txt/);
  const tip = tree.commit("Mine");

  main.git("config", "merge.autoStash", "true");
  main.write({ "list.txt": numbered({ 19: "unsaved" }) });
  await refused(land(forest, tree), 409, /overwrite uncommitted work in ".*shop": list.txt/);
  const before = main.commit("Saved", { ".env": "secret" });
  await refused(land(forest, tree), 409, /overwrite uncommitted work .*: .env/);
  await refused(land(forest, tree, "fast-forward"), 409, /has moved on/);
  assert.deepEqual([main.head, main.read(".env")], [before, "secret"]);

  const theirs = main.commit("Theirs", { "list.txt": numbered({ 2: "theirs" }) });
  await refused(land(forest, tree, "squash"), 409, /conflicts with "main" in list.txt/);
  await refused(api.post(`${tree.url}/update`), 409, /conflicts with "main" in list.txt/);
  assert.deepEqual([main.head, tree.head, main.git("status", "-s"), tree.git("status", "-s")], [theirs, tip, "", ""]);
});

Deno.test("a failing git hook shows its output", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  main.publish();
  const tree = await forest.create("work");
  tree.commit("Work", { "a.txt": "" });
  const before = main.head;
  for (const name of ["pre-commit", "pre-merge-commit", "commit-msg", "pre-push"]) {
    main.hook(name, `echo ${name} says no; exit 1`);
  }
  await refused(land(forest, tree, "merge"), 409, /pre-merge-commit says no/);
  await refused(land(forest, tree, "squash"), 409, /commit-msg says no/);
  await refused(api.post(`${tree.url}/push`), 409, /pre-push says no/);
  await refused(api.post(`${tree.write({ "b.txt": "" }).url}/commit`, { message: "B" }), 409, /pre-commit says no/);
  assert.deepEqual([main.head, tree.has("b.txt")], [before, true]);
});

Deno.test("commit takes everything but a worktree that lies inside", async () => {
  await using forest = await TestForest.open();
  const tree = await forest.create("work");
  const commit = (message: string) => forest.api.post(`${tree.url}/commit`, { message });
  await refused(commit("Nothing"), 409, /nothing has changed/);
  tree.worktree("inner", join(tree.path, ".claude/worktrees/inner"));
  tree.write({ "new.txt": "", "README.md": null });
  await refused(commit(" "), 400, /blank/);
  await commit("#12 is fixed");
  assert.equal(tree.git("show", "--format=%s", "--name-status"), "#12 is fixed\n\nD\tREADME.md\nA\tnew.txt");
});

Deno.test("with a remote base, update fetches first and Land moves the local branch", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  const elsewhere = main.publish();
  const tree = await forest.create("work", "origin/main");
  tree.commit("Mine", { "mine.txt": "" });
  const theirs = elsewhere.commit("Theirs", { "theirs.txt": "" });
  elsewhere.git("push", "--quiet");

  tree.write({ "README.md": "in progress" });
  assert.deepEqual(await api.post(`${tree.url}/update`), { changed: true, from: "origin/main" });
  assert.deepEqual([tree.has("theirs.txt"), tree.read("README.md")], [true, "in progress"]);
  assert.deepEqual(await api.post(`${tree.url}/update`), { changed: false, from: "origin/main" });

  tree.git("restore", ".");
  await land(forest, tree, "squash");
  assert.deepEqual([main.git("rev-parse", "HEAD~", "origin/main"), main.has("mine.txt")], [
    `${theirs}\n${theirs}`,
    true,
  ]);
  await forest.expect(tree, { landed: true });
});

Deno.test("worktrees land at the same moment on a branch that is checked out nowhere", async () => {
  await using forest = await TestForest.open();
  forest.main.git("switch", "--create", "elsewhere");
  const trees = [await forest.create("a"), await forest.create("b")];
  trees.forEach((tree, index) => tree.commit("Work", { [`${index}.txt`]: `${index}` }));
  await Promise.all(trees.map((tree) => land(forest, tree, "squash")));
  assert.equal(forest.main.git("diff", "--name-only", "HEAD", "main"), "0.txt\n1.txt");
  assert.equal(forest.main.git("status", "--short"), "");
});

Deno.test("push goes to a branch of the same name, and links to the forge", async () => {
  await using forest = await TestForest.open();
  const { main, api } = forest;
  const tree = await forest.create("fix/a#1");
  const tip = tree.commit("Work");
  await refused(api.post(`${tree.url}/push`), 409, /no remote/);
  await refused(api.post(`/repos/${forest.repo.id}/fetch`), 409, /no remote/);

  main.publish();
  const origin = main.at(main.git("remote", "get-url", "origin"));
  main.git("config", `url.${origin.path}.insteadOf`, "git@github.com:acme/shop.git");
  main.git("remote", "set-url", "origin", "git@github.com:acme/shop.git");
  tree.git("branch", "--set-upstream-to=origin/main");
  const { pullRequestUrl } = await api.post<Pushed>(`${tree.url}/push`);
  assert.equal(pullRequestUrl, "https://github.com/acme/shop/compare/main...fix/a%231?expand=1");
  assert.deepEqual([origin.git("rev-parse", "fix/a#1"), origin.head], [tip, main.head]);
});
