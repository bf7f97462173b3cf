// What the worktree parts do about a stuck git, another file system, old trash, and a journal left half way.

import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { remove } from "../../../core/worktrees/removal.ts";
import { shelvedAdminDir, shelves, type TrashRecord } from "../../../core/worktrees/trash/record.ts";
import { interceptGit } from "../../support/forest.ts";
import { openParts } from "../../support/lifecycle.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

async function trashOne(sandbox: Sandbox, context: Context) {
  await using parts = await openParts(context);
  const main = TestRepo.create(sandbox);
  const tree = main.worktree("work").write({ "a.txt": "unsaved" });
  await parts.repos.add(main.path);
  const { trashId } = await remove(parts, parts.worktrees.holding(tree.path)!.id, { force: true });
  return { main, tree, trashId, table: context.store.table<TrashRecord>("trash") };
}

Deno.test("a worktree in which git hangs says so, and its siblings go on meanwhile", async () => {
  await using sandbox = new Sandbox();
  const main = TestRepo.create(sandbox);
  const [stuck, fine] = [main.worktree("stuck").write({ "hang": "" }), main.worktree("fine")];
  interceptGit(sandbox, 'if [ "$1" = status ] && [ -e hang ]; then exec sleep 600; fi');
  await using parts = await openParts(await sandbox.context(), { timeouts: { quickMs: 4000, slowMs: 4000 } });
  const { worktrees } = parts;
  await parts.repos.add(main.path);
  fine.write({ "a.txt": "" });
  await until("the sibling's row", worktrees.changed, () => worktrees.holding(fine.path)!.changedFiles === 1);
  const problem = await until("the problem", worktrees.changed, () => worktrees.holding(stuck.path)!.problem);
  assert.match(problem, /git status was stopped after 4 s/);
  assert.equal(parts.repos.list()[0]!.problem, null);

  stuck.write({ "hang": null });
  assert.equal((await worktrees.inspect(worktrees.holding(stuck.path)!.id)).worktree.problem, undefined);
});

Deno.test("a setup that is stopped while it looks for files to copy goes no further", async () => {
  await using sandbox = new Sandbox();
  const main = TestRepo.create(sandbox, "shop", { ".worktreeinclude": ".env", ".gitignore": ".env" }).write({
    ".env": "",
  });
  const [entered, gate] = [fifo(sandbox, "entered"), fifo(sandbox, "gate")];
  interceptGit(sandbox, `if [ "$1" = check-ignore ]; then echo > ${entered}; cat ${gate}; fi`);
  await using parts = await openParts(await sandbox.context());
  const starting = parts.tasks.start({ repoId: (await parts.repos.add(main.path)).id, prompt: "Go" });
  await readPipe(entered);
  const { id, path } = parts.worktrees.list().find((it) => !it.main)!;
  await Promise.all([parts.setup.stop(id), writePipe(gate)]);
  assert.deepEqual([(await starting).sessionId, main.at(path).has(".env")], [null, false]);
  assert.partialDeepStrictEqual(await parts.setup.report(id), { error: "Setup was stopped", waitingPrompt: "Go" });
});

Deno.test("a restore answers with the worktree's work, however long git takes to read it", async () => {
  await using sandbox = new Sandbox();
  const gate = fifo(sandbox, "gate");
  interceptGit(sandbox, `if [ "$1" = status ] && [ -e a.txt ] && rm ~/trap 2> /dev/null; then cat ${gate}; fi`);
  const context = await sandbox.context();
  const { tree, trashId } = await trashOne(sandbox, context);
  await using parts = await openParts(context);
  await writeFile(join(sandbox.home, "trap"), "");
  const restoring = parts.trash.restore(trashId);
  await until(
    "its row, not yet read",
    parts.worktrees.changed,
    () => parts.worktrees.holding(tree.path)?.branch === "work",
  );
  await writePipe(gate);
  assert.equal((await restoring).changedFiles, 1);
});

Deno.test("a git that is too old is named when a repository is added", async () => {
  await using sandbox = new Sandbox();
  const { path } = TestRepo.create(sandbox);
  interceptGit(sandbox, 'if [ "$1" = version ]; then echo git version 2.9.5; exit; fi');
  await using parts = await openParts(await sandbox.context());
  await assert.rejects(parts.repos.add(path), /needs git 2.39 or later, and this is 2.9.5/);
});

Deno.test("the trash keeps an entry for 14 days", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const { main, trashId, table } = await trashOne(sandbox, context);
  const [files] = shelves(table.get(trashId)!, sandbox.dataDir);
  for (const [days, isKept] of [[13.9, true], [14.1, false]] as const) {
    await table.set(trashId, { ...table.get(trashId)!, removedAt: Date.now() - days * 86_400_000 });
    await (await openParts(context))[Symbol.asyncDispose]();
    const traces = [table.get(trashId), existsSync(files), main.git("for-each-ref", "refs/arboretum")];
    assert.deepEqual(traces.map(Boolean), [isKept, isKept, isKept]);
  }
});

Deno.test("a crash between the two renames of a removal or a restore is made good", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const { tree, trashId, table } = await trashOne(sandbox, context);
  const entry = table.get(trashId)!;
  const [files] = shelves(entry, sandbox.dataDir);
  assert(existsSync(shelvedAdminDir(entry)));

  await Deno.rename(files, tree.path);
  await table.set(trashId, { ...entry, state: "removing" });
  await (await openParts(context))[Symbol.asyncDispose]();
  assert.deepEqual([table.get(trashId)!.state, tree.has(".")], ["trashed", false]);

  await Deno.rename(files, tree.path);
  await table.set(trashId, { ...entry, state: "restoring", destination: entry });
  await (await openParts(context))[Symbol.asyncDispose]();
  assert.deepEqual([table.get(trashId), tree.git("status", "--short")], [undefined, "?? a.txt"]);
});

const hasSecondFileSystem = existsSync("/dev/shm") && statSync("/dev/shm").dev !== statSync("/tmp").dev;

Deno.test("a worktree on another file system is trashed on that one", { ignore: !hasSecondFileSystem }, async () => {
  await using sandbox = new Sandbox();
  const dataDir = sandbox.dataDir = await Deno.makeTempDir({ dir: "/dev/shm" });
  sandbox.defer(() => Deno.remove(dataDir, { recursive: true }));
  const context = await sandbox.context();
  const { tree, trashId } = await trashOne(sandbox, context);
  assert(existsSync(join(sandbox.home, ".arboretum-trash", trashId, "a.txt")));
  await using parts = await openParts(context);
  await parts.trash.restore(trashId);
  assert.equal(tree.read("a.txt"), "unsaved");
});
