// Following a worktree through the trash, while another one takes its path.

import assert from "node:assert/strict";
import { join } from "node:path";
import { remove } from "../../../core/worktrees/removal.ts";
import { TestProject } from "../../support/project.ts";

Deno.test("a directory is found by its path and a time, wherever it has gone since", async () => {
  await using project = await TestProject.open();
  const old = await project.create("next");
  old.commit("Old", { "src/a.txt": "" });
  const [source, then] = [join(old.path, "src"), Date.now()];
  const locate = (at: number) => project.services.worktrees.removals.locate(source, at);
  assert.deepEqual(locate(then), { state: "present", path: source });

  await project.land(old);
  const { trashId } = await remove(project.services, old.id);
  assert.partialDeepStrictEqual(project.services.worktrees.removals.find(old.id), { branch: "next", trashId });
  assert.equal((await project.create("next")).path, old.path);
  const since = Date.now();
  assert.deepEqual(locate(then), { state: "trashed", trashId });

  const restored = await project.services.trash.restore(trashId);
  await project.reopen();
  assert.deepEqual(locate(then), { state: "present", path: `${old.path}-restored/src` });
  assert.deepEqual(locate(since), { state: "present", path: source });

  const again = await remove(project.services, restored.id, { force: true });
  assert.deepEqual(locate(then), { state: "trashed", trashId: again.trashId });
  await project.services.trash.purge(again.trashId);
  assert.deepEqual([locate(then), locate(since).state], [{ state: "deleted" }, "present"]);
  assert.partialDeepStrictEqual(project.services.worktrees.removals.find(restored.id), {
    trashId: null,
    restoredAs: null,
  });
});
