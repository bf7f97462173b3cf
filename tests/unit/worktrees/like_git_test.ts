// Commit, Update, Land and Undo give what git would give, and overwrite nothing.

import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { commit } from "../../../core/worktrees/commit.ts";
import { undoLanding } from "../../../core/worktrees/landing.ts";
import { cleanUp, remove } from "../../../core/worktrees/removal.ts";
import { update } from "../../../core/worktrees/update.ts";
import { FILES } from "../../support/forest.ts";
import { reftableTest, TestProject } from "../../support/project.ts";
import { TestRepo } from "../../support/repo.ts";

Deno.test("Undo overwrites no ignored file, and stays on offer across a restart and a failed landing", async () => {
  await using project = await TestProject.open({ ...FILES, "db.conf": "old", "cache": "a file", "logs/a": "" });
  const { main } = project;
  const tree = await project.create("work");
  const before = main.head;
  tree.git("rm", "-r", "db.conf", "cache", "logs");
  tree.commit("Untrack", { ".gitignore": "db.conf\ncache\nlogs\n" });
  const { commit: landed } = await project.land(tree);

  for (const mine of ["db.conf", "cache/data", "logs"]) {
    main.write({ [mine]: "mine" });
    await assert.rejects(undoLanding(project.services, tree.id), { code: "in_the_way" }, mine);
    assert.deepEqual([main.head, main.read(mine)], [landed, "mine"]);
    rmSync(join(main.path, mine.split("/")[0]!), { recursive: true });
  }

  tree.commit("More", { "more.txt": "" });
  main.write({ "more.txt": "untracked" });
  await assert.rejects(project.land(tree), { code: "in_the_way" });
  await project.reopen();
  assert.equal((await project.row(tree)).undoableLanding, "main");
  main.hook("post-checkout", "exit 1");
  await undoLanding(project.services, tree.id);
  assert.deepEqual([main.head, main.read("db.conf"), main.git("branch", "--show-current")], [before, "old", "main"]);
  assert.equal((await project.row(tree)).undoableLanding, undefined);
});

Deno.test("Land and Update leave an ignored folder alone where a file would go", async () => {
  await using project = await TestProject.open();
  const { main } = project;
  const tree = await project.create("work");
  tree.commit("A file", { "node_modules": "file" });
  main.write({ "node_modules/patched.js": "mine" });
  await assert.rejects(project.land(tree), { code: "in_the_way" });

  main.write({ ".env": "theirs" }).git("add", "--force", ".env");
  main.commit("Track it");
  await assert.rejects(update(project.services, tree.write({ ".env": "mine" }).id), { code: "in_the_way" });
  assert.deepEqual([main.read("node_modules/patched.js"), tree.read(".env")], ["mine", "mine"]);
});

Deno.test("a merge driver sees the sides and the attributes that `git merge` gives it", async () => {
  await using project = await TestProject.open({ ...FILES, "conf/app.txt": "base\n" });
  const { main, services } = project;
  main.git("config", "merge.ours.driver", "true");
  const tree = await project.create("work");
  tree.commit("Mine", { "conf/app.txt": "branch\n", "new.txt": "" });
  // Only the base has the attribute.
  main.commit("Theirs", { "conf/app.txt": "main\n", "conf/.gitattributes": "app.txt merge=ours\n" });
  assert.deepEqual((await project.row(tree)).conflicts, []);

  for (const checkedOut of ["main", "--detach"]) {
    main.git("switch", checkedOut);
    for (const method of ["merge", "squash"] as const) {
      await project.land(tree, method);
      assert.deepEqual([main.git("show", "main:conf/app.txt"), main.git("show", "main:new.txt")], ["main", ""]);
      assert.equal((await project.row(tree)).landed, true, `${method} with ${checkedOut}`);
      await undoLanding(services, tree.id);
    }
  }
  tree.commit("Attributes", { "conf/.gitattributes": "app.txt merge=ours\n" });
  await update(services, tree.id);
  assert.equal(tree.read("conf/app.txt"), "branch\n");
});

Deno.test("a landing runs prepare-commit-msg, and respects merge.verifySignatures", async () => {
  await using project = await TestProject.open();
  const { main } = project;
  const tree = await project.create("work");
  tree.commit("Work", { "a.txt": "" });
  main.git("config", "merge.verifySignatures", "true");
  await assert.rejects(project.land(tree, "fast-forward"), /no valid signature/);
  main.git("config", "merge.verifySignatures", "false");
  main.hook("prepare-commit-msg", 'printf "\\n\\n\\nSource: $2  \\n" >> "$1"');
  await project.land(tree, "merge");
  assert.equal(main.git("log", "-1", "--format=%B"), "Merge branch 'work'\n\nSource: merge\n");
});

Deno.test("hooks that only the main checkout has still run, and one that fails keeps partial staging", async () => {
  await using project = await TestProject.open({ ...FILES, ".gitignore": ".husky/_\n" });
  const { main, services } = project;
  main.git("config", "core.hooksPath", ".husky/_");
  const tree = await project.create("work");
  main.write({ ".husky/_/pre-commit": "#!/bin/sh\ngit diff --cached --name-only; test -e ../allow\n" });
  chmodSync(join(main.path, ".husky/_/pre-commit"), 0o755);
  tree.write({ "README.md": "staged" }).git("add", ".");
  tree.write({ "README.md": "edited", "new.txt": "", "list.txt": null });
  const status = tree.git("status", "--porcelain=v2");

  await assert.rejects(commit(services, tree.id, "Work"), /README.md\nlist.txt\nnew.txt/);
  assert.deepEqual([tree.git("status", "--porcelain=v2"), tree.git("show", ":README.md")], [status, "staged"]);
  const { warning } = await commit(services, tree.write({ "../allow": "" }).id, "Work");
  assert.match(warning!, /no ".husky\/_".*ran the main checkout's hooks/);
  assert.deepEqual([tree.git("status", "--short"), tree.git("show", "HEAD:README.md")], ["", "edited"]);

  rmSync(join(main.path, ".husky"), { recursive: true });
  assert.match((await project.land(tree)).warning!, /no hook ran/);
});

Deno.test("the only copy of a submodule's commit is not removed unasked", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  const library = TestRepo.create(project, "library");
  main.git("config", "--global", "protocol.file.allow", "always");
  main.git("submodule", "add", library.path, "vendor/library");
  main.commit("Add the library");
  const [tree, untouched] = [await project.create("work"), await project.create("untouched")];
  for (const it of [tree, untouched]) it.git("submodule", "update", "--init");
  await remove(services, untouched.id);

  const inner = main.at(join(tree.path, "vendor/library"));
  inner.commit("Fix", { "fix.txt": "" });
  tree.commit("Use the fix");
  await project.land(tree);
  const { removed, kept } = await cleanUp(services, project.repoId);
  assert.deepEqual(removed, []);
  assert.match(kept[0]!.reason, /only copy of commits in a submodule \(vendor\/library\)/);

  main.at(join(main.path, "vendor/library")).git("fetch", inner.path, "HEAD:refs/heads/fix");
  inner.write({ "fix.txt": "stashed" }).git("stash");
  await assert.rejects(remove(services, tree.id), { code: "needs_force" });
  inner.git("stash", "drop");
  await remove(services, tree.id);
});

Deno.test("a series of picks is in progress between two of its commits", async () => {
  await using project = await TestProject.open();
  const tree = await project.create("work");
  const picks = [project.main.commit("One", { "README.md": "one" }), project.main.commit("Two", { "two.txt": "" })];
  tree.commit("Mine", { "README.md": "mine" });
  assert.throws(() => tree.git("cherry-pick", ...picks), /conflict/);
  tree.commit("One", { "README.md": "both" });
  assert.equal((await project.row(tree)).operation, "cherry-pick");
});

reftableTest(
  "with reftables, a stopped pick or revert is seen, and Restore attaches no moved branch",
  async (project) => {
    const { main, services } = project;
    assert.equal(main.git("rev-parse", "--show-ref-format"), "reftable");
    const tree = await project.create("work");
    const mine = tree.commit("Mine", { "README.md": "mine" });
    const theirs = main.commit("Theirs", { "README.md": "theirs" });
    for (const operation of ["revert", "merge", "rebase", "cherry-pick"]) {
      assert.throws(() => tree.git(operation, theirs), /conflict/i);
      assert.equal((await project.row(tree)).operation, operation);
      if (operation !== "cherry-pick") tree.git(operation, "--abort");
    }

    const { trashId } = await remove(services, tree.id, { force: true });
    main.git("branch", "--force", "work", "main");
    main.git("gc", "--quiet", "--prune=now");
    const restored = await services.trash.restore(trashId);
    assert.partialDeepStrictEqual(restored, { branch: "work-restored", operation: "cherry-pick" });
    assert.deepEqual([tree.head, tree.git("status", "--short"), main.git("rev-parse", "work")], [
      mine,
      "UU README.md",
      theirs,
    ]);
  },
);
