// The store fails just after a step that cannot be taken back.

import assert from "node:assert/strict";
import type { Context } from "../../../core/context.ts";
import { remove } from "../../../core/worktrees/removal.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { openParts } from "../../support/lifecycle.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

/** The real store, but it refuses each write during which `isFull` holds. */
function fillWhen({ store }: Context, isFull: () => boolean): void {
  const open = store.table.bind(store);
  store.table = <T>(name: string) => {
    const table = open<T>(name);
    const set = table.set.bind(table);
    table.set = (id, row) => isFull() ? Promise.reject(new Error("The disk is full")) : set(id, row);
    return table;
  };
}

Deno.test("a task whose Claude has started keeps its worktree, and is never started again", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  let [starts, isFull] = [0, false];
  fillWhen(context, () => isFull);
  const start = () => {
    isFull = ++starts === 1;
    return Promise.resolve({ id: `session-${starts}` } as SessionSummary);
  };
  await using parts = await openParts(context, { start });
  const main = TestRepo.create(sandbox);
  const { worktree, sessionId } = await parts.tasks.start({
    repoId: (await parts.repos.add(main.path)).id,
    prompt: "Go",
  });
  assert.deepEqual([sessionId, main.at(worktree.path).has("README.md")], ["session-1", true]);

  isFull = false;
  const again = await parts.setup.retry(worktree.id, { skip: true });
  assert.deepEqual([again.sessionId, again.worktree.setup], ["session-1", null]);
});

Deno.test("a worktree that has been moved to the trash is listed there, and can be restored", async () => {
  await using sandbox = new Sandbox();
  const context = await sandbox.context();
  const main = TestRepo.create(sandbox);
  const tree = main.worktree("work").write({ "a.txt": "unsaved" });
  let hasRoom = false;
  fillWhen(context, () => !hasRoom && !tree.has("."));
  await using parts = await openParts(context);
  await parts.repos.add(main.path);
  const { trashId } = await remove(parts, parts.worktrees.holding(tree.path)!.id, { force: true });
  assert.deepEqual(parts.trash.list().map(({ id }) => id), [trashId]);

  hasRoom = true;
  await parts.trash.restore(trashId);
  assert.deepEqual([tree.git("status", "--short"), parts.trash.list()], ["?? a.txt", []]);
});
