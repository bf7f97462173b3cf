// Worktrees that go missing, move, or cannot be read.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Repo } from "../../../protocol/worktrees.ts";
import { FILES, refused, TestForest } from "../../support/forest.ts";
import { TestRepo } from "../../support/repo.ts";

const open = () => TestForest.open(FILES, ({ main }) => main.git("branch", "release"));

Deno.test("what is remembered about a worktree lasts exactly as long as git lists it", async () => {
  await using forest = await open();
  const tree = await forest.create("work", "release");
  await Deno.rename(tree.path, `${tree.path}-away`);
  await forest.list(`/repos/${forest.repo.id}/branches`);
  assert.equal((await forest.list()).length, 1);
  await Deno.rename(`${tree.path}-away`, tree.path);
  await forest.expect(tree, { base: "release" });

  await forest.daemon.stop();
  forest.main.git("worktree", "remove", tree.path);
  await forest.daemon.start();
  await forest.list(`/repos/${forest.repo.id}/branches`);
  const next = await forest.expect(forest.main.worktree("next", tree.path), { branch: "next" });
  assert.deepEqual([next.id, next.base], [tree.id, "main"]);
});

Deno.test("a missing worktree gives up its branch, and comes back with its index and reflog", async () => {
  await using forest = await open();
  const first = await forest.create("work", "release");
  const commit = first.commit("Work");
  first.write({ "a.txt": "staged" }).git("add", ".");
  await Deno.rename(first.path, `${first.path}-away`);
  const second = await forest.create("work");
  assert.deepEqual([second.head, second.git("branch", "--show-current")], [commit, "work"]);

  await Deno.rename(`${first.path}-away`, first.path);
  await forest.expect(first, { branch: null, base: "release" });
  assert.deepEqual([first.head, first.git("show", ":a.txt")], [commit, "staged"]);
  assert.match(first.git("reflog"), /commit: Work/);
});

Deno.test("worktrees and trash that moved along with their repository are reconnected", async () => {
  await using forest = await open();
  const { api, sandbox } = forest;
  const main = TestRepo.create(sandbox, "code/site");
  main.git("branch", "release");
  const { id } = await api.post<Repo>("/repos", { path: main.path });
  (await forest.create("work", "release", id)).write({ "a.txt": "" });
  const stayer = main.worktree("stayer", join(sandbox.home, "stayer"));
  const trashId = await forest.remove(await forest.create("old", undefined, id));
  await Deno.rename(join(sandbox.home, "code"), join(sandbox.home, "src"));

  await api.post(`/repos/${id}/relocate`, { path: "~/src/site" });
  await forest.expect({ path: join(sandbox.home, "src/site.worktrees/work") }, { base: "release", changedFiles: 1 });
  assert.equal(stayer.git("branch", "--show-current"), "stayer");
  assert.equal((await forest.restore(trashId)).path, join(sandbox.home, "src/site.worktrees/old"));
});

Deno.test("force moves a worktree that has no commit, or that git cannot read, to the trash", async () => {
  await using forest = await open();
  const orphan = await forest.create("orphan");
  orphan.git("switch", "--quiet", "--orphan", "fresh");
  orphan.write({ "a.txt": "staged" }).git("add", ".");
  await refused(forest.remove(orphan), 409, /no commit yet/);
  const trashId = await forest.remove(orphan, true);
  forest.main.git("gc", "--quiet", "--prune=now");
  await forest.restore(trashId);
  assert.deepEqual([orphan.git("branch", "--show-current"), orphan.git("show", ":a.txt")], ["fresh", "staged"]);

  for (const file of ["index", "HEAD"]) {
    const tree = (await forest.create(`bad-${file}`)).write({ "a.txt": "unsaved" });
    forest.main.write({ [`.git/worktrees/bad-${file}/${file}`]: "damaged" });
    await refused(forest.remove(tree), 409, /cannot be read|no commit yet/);
    const trashId = await forest.remove(tree, true);
    assert(!tree.has("."));
    await Deno.mkdir(tree.path);
    assert.equal((await forest.restore(trashId)).read("a.txt"), "unsaved");
  }
});
