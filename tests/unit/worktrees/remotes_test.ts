// Every way in which the local base, the remote base and the remote branch can differ.

import assert from "node:assert/strict";
import { land } from "../../../core/worktrees/landing.ts";
import { fetchAll, push } from "../../../core/worktrees/remotes.ts";
import { askToResolve } from "../../../core/worktrees/resolve.ts";
import { update } from "../../../core/worktrees/update.ts";
import { numbered } from "../../support/forest.ts";
import { TestProject } from "../../support/project.ts";
import type { Files, TestRepo } from "../../support/repo.ts";

function pushTo(branch: string, colleague: TestRepo, files: Files): string {
  colleague.git("fetch", "--quiet");
  colleague.git("switch", "--quiet", "--detach", `origin/${branch}`);
  const commit = colleague.commit("Theirs", files);
  colleague.git("push", "--quiet", "origin", `HEAD:${branch}`);
  return commit;
}

Deno.test("a new task starts from whichever base is ahead, and from the local one if the remote hangs", async () => {
  await using project = await TestProject.open();
  const { main } = project;
  const colleague = main.publish();
  await project.services.repos.current(project.repoId);
  const theirs = pushTo("main", colleague, { "theirs.txt": "" });
  colleague.git("push", "--quiet", "origin", "HEAD:refs/heads/feature");
  const fresh = await project.create("fresh");
  assert.equal(fresh.head, theirs);
  assert.partialDeepStrictEqual(await project.row(fresh), {
    base: "main",
    ahead: 0,
    behind: 0,
    added: 0,
    landed: false,
  });
  assert.equal((await project.create("feature")).git("rev-parse", "--abbrev-ref", "@{upstream}"), "origin/feature");

  main.git("merge", "origin/main");
  const local = main.commit("Unpushed");
  assert.deepEqual([(await project.create("a")).head, (await project.create("b", "origin/main")).head], [
    local,
    theirs,
  ]);

  main.git("config", "remote.origin.uploadpack", "sleep 600; false");
  assert.equal((await project.create("offline")).head, local);
});

Deno.test("a fetch that nobody asked for moves no local branch, whatever the refspec says", async () => {
  await using project = await TestProject.open();
  const { main } = project;
  main.publish();
  main.git("switch", "--quiet", "--detach");
  const unpushed = main.commit("Unpushed");
  main.git("branch", "--force", "main");
  main.git("config", "remote.origin.fetch", "+refs/heads/*:refs/heads/*");
  await project.services.repos.current(project.repoId);
  assert.deepEqual([(await project.create("work")).head, main.git("rev-parse", "main")], [unpushed, unpushed]);
});

Deno.test("Land goes on top of a remote base that is ahead, so the two do not diverge", async () => {
  await using project = await TestProject.open();
  const colleague = project.main.publish();
  const tree = await project.create("work");
  tree.commit("Mine", { "mine.txt": "" });
  const theirs = pushTo("main", colleague, { "theirs.txt": "" });
  await project.land(tree);
  assert.equal(project.main.git("rev-parse", "HEAD^"), theirs);
  assert.equal((await project.row(tree)).undoableLanding, "main");
  project.main.git("push", "--quiet");
  assert.equal((await project.row(tree)).undoableLanding, undefined);
});

Deno.test("where the base has diverged from its remote, the page, Update and Land agree", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  const colleague = main.publish();
  const [clashing, clean] = [await project.create("clashing"), await project.create("clean")];
  clashing.commit("Mine", { "list.txt": numbered({ 2: "mine" }) });
  clean.commit("Clean", { "clean.txt": "" });
  const local = main.commit("Unpushed", { "local.txt": "" });
  const theirs = pushTo("main", colleague, { "list.txt": numbered({ 2: "theirs" }) });

  const conflict = { code: "merge_conflict", message: /conflicts with "origin\/main" in list.txt/ };
  await assert.rejects(project.land(clashing), conflict);
  await assert.rejects(update(services, clashing.id), conflict);
  const conflicts = [{ worktreeId: null, files: ["list.txt"], ref: "origin/main" }];
  assert.partialDeepStrictEqual(await project.row(clashing), { behind: 2, conflicts });
  await askToResolve(services, clashing.id);
  assert.match(project.sessions.prompts.join(), /^Merge main and origin\/main into this branch.* list.txt/);
  assert.equal(main.head, local);

  assert.deepEqual(await update(services, clean.id), { changed: true, from: "main and origin/main" });
  assert.deepEqual(await project.reviewed(clean), ["clean.txt"]);
  await project.land(clean);
  assert.equal(main.git("show", "--format=%s", "--name-only"), "Clean\n\nclean.txt");
  assert.equal(main.git("log", "-1", "--format=%P", "HEAD^"), `${local} ${theirs}`);
  assert.equal((await project.row(clean)).landed, true);
});

Deno.test("a colleague's commit on the task's branch is shown, holds up Push and Land, and comes with Update", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  const colleague = main.publish();
  const tree = await project.create("work");
  tree.commit("One", { "one.txt": "" });
  await push(services, tree.id);
  pushTo("work", colleague, { "theirs.txt": "" });
  tree.commit("Two", { "two.txt": "" });

  const behind = {
    code: "remote_ahead",
    message: /"origin\/work" has 1 commit that this worktree lacks. Update first$/,
  };
  await assert.rejects(push(services, tree.id), behind);
  assert.deepEqual((await project.row(tree)).incoming, { from: "origin/work", commits: 1 });
  await assert.rejects(project.land(tree), behind);
  assert.deepEqual(await update(services, tree.id), { changed: true, from: "origin/work" });
  assert.equal((await project.row(tree)).incoming, undefined);
  await push(services, tree.id);

  pushTo("work", colleague, { "one.txt": "theirs" });
  tree.commit("Three", { "one.txt": "mine" });
  await assert.rejects(project.land(tree), behind);
  await assert.rejects(update(services, tree.id), /conflicts with "origin\/work" in one.txt/);
  await askToResolve(services, tree.id);
  assert.match(project.sessions.prompts.join(), /^Merge origin\/work into this branch.* one.txt/);
  await land(services, tree.id, { method: "squash", withoutIncoming: true });
  assert.deepEqual([main.read("one.txt"), main.has("theirs.txt")], ["mine", true]);
});

Deno.test("the user's own amended commit is nobody's news, and Push goes where git would send it", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  main.publish();
  main.git("clone", "--quiet", "--bare", ".", "../fork.git");
  main.git("remote", "add", "fork", `${project.home}/fork.git`);
  main.git("config", "remote.pushDefault", "fork");
  const tree = await project.create("work");
  tree.commit("Draft", { "a.txt": "draft" });
  assert.equal((await push(services, tree.id)).remote, "fork");
  tree.write({ "a.txt": "final" }).git("commit", "--all", "--amend", "--no-edit");
  await fetchAll(services, project.repoId);
  assert.equal((await project.row(tree)).incoming, undefined);
  assert.equal((await update(services, tree.id)).changed, false);
  await assert.rejects(push(services, tree.id), /amended, rebased or dropped here.*--force-with-lease/);
  await project.land(tree);
  assert.equal(main.read("a.txt"), "final");
});

Deno.test("without the remote, Update takes in the local base and says what it could not do", async () => {
  await using project = await TestProject.open();
  const { main, services } = project;
  main.publish();
  const tree = await project.create("work");
  main.git("remote", "set-url", "origin", `${project.home}/gone.git`);
  main.commit("Local", { "local.txt": "" });
  const { changed, warning } = await update(services, tree.id);
  assert.deepEqual([changed, tree.has("local.txt")], [true, true]);
  assert.match(warning!, /"origin" could not be fetched/);
  await assert.rejects(update(services, tree.id), /nothing new on this machine, and "origin" could not be fetched/);
  tree.commit("Work", { "a.txt": "" });
  await project.land(tree);
});
