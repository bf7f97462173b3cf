// A commit at the worst moment: while the daemon dies, or while it reads the worktree.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { captureCheckpoint } from "../../../core/git/checkpoint.ts";
import { Git } from "../../../core/git/run.ts";
import { commit } from "../../../core/worktrees/commit.ts";
import { interceptGit } from "../../support/forest.ts";
import { openParts } from "../../support/lifecycle.ts";
import { fifo } from "../../support/pipes.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("a commit is right even if the daemon dies before it can write to git", async () => {
  await using sandbox = new Sandbox();
  const main = TestRepo.create(sandbox);
  const tree = main.worktree("work").write({ "a.txt": "a" });
  tree.git("clone", "--quiet", main.path, "nested");
  interceptGit(sandbox, 'case "$1" in add|commit) exec < /dev/null; esac');
  await using parts = await openParts(await sandbox.context());
  await parts.repos.add(main.path);
  await commit(parts, parts.worktrees.holding(tree.path)!.id, "Add a");
  assert.equal(tree.git("show", "--format=%s", "--name-only"), "Add a\n\na.txt");
});

Deno.test("a task never looks empty because it is committed while it is read", async () => {
  await using sandbox = new Sandbox();
  const main = TestRepo.create(sandbox);
  const tree = main.worktree("work").write({ "a.txt": "a" });
  const commitIt = "(unset GIT_OBJECT_DIRECTORY; git add --all; git commit --quiet -m Work)";
  interceptGit(sandbox, `if [ "$1" = status ] && [ -e a.txt ] && rm ~/trap 2> /dev/null; then ${commitIt}; fi`);
  await using parts = await openParts(await sandbox.context());
  const { worktrees } = parts;
  await parts.repos.add(main.path);
  const { id } = worktrees.holding(tree.path)!;
  await worktrees.inspect(id);
  const fileCounts = new Set<number>();
  worktrees.changed.on(() => fileCounts.add(worktrees.get(id).fileCount));

  await writeFile(join(sandbox.home, "trap"), "");
  assert.partialDeepStrictEqual((await worktrees.inspect(id)).worktree, { ahead: 1, changedFiles: 0 });
  assert.deepEqual([...fileCounts], [1]);
});

Deno.test("a checkpoint holds work that is committed while it is taken", async () => {
  await using sandbox = new Sandbox();
  const main = TestRepo.create(sandbox).write({ "a.txt": "a" });
  main.git("add", "--all");
  const headWasRead = fifo(sandbox, "read");
  interceptGit(
    sandbox,
    `case "$*" in
      *--symbolic-full-name*) git "$@"; echo > ${headWasRead}; exit;;
      *status*) cat ${headWasRead} > /dev/null; env -u GIT_INDEX_FILE git commit --quiet -m Work;;
    esac`,
  );
  const { index, files } = await captureCheckpoint(new Git(main.path, sandbox.env), sandbox.root);
  assert.deepEqual([index, files].map((tree) => main.git("ls-tree", "--name-only", tree, "a.txt")), ["a.txt", "a.txt"]);
});
