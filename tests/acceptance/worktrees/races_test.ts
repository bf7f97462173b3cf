// Something else happens in the middle of a creation, a setup or a removal.

import assert from "node:assert/strict";
import type { Task } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, interceptGit, refused, TestForest } from "../../support/forest.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

Deno.test("a failed creation leaves alone a branch that someone else made meanwhile", async () => {
  const script = `case "$*" in
    "check-ref-format refs/heads/early") git branch early 2>/dev/null;;
    "worktree add --quiet -b late "*) git branch late HEAD^;;
  esac`;
  await using forest = await TestForest.open(FILES, ({ sandbox }) => interceptGit(sandbox, script));
  forest.main.commit("Second");
  for (const branch of ["early", "late"]) await refused(forest.create(branch), 409, /already exists/);
  assert.equal(forest.main.git("branch", "--format=%(refname:short)"), "early\nlate\nmain");
});

Deno.test("asked twice at once, setup runs once and Claude starts once", async () => {
  await using model = new ScriptedModel();
  await using forest = await TestForest.open(
    { ...FILES, ".arboretum.jsonc": '{ "setup": "echo ran >> ../runs; false" }' },
    (it) => prepareClaude(it.sandbox, model, { trusted: [it.main.path] }),
  );
  const { api, repo } = forest;
  const twice = (path: string, body: object) => Promise.allSettled([api.post(path, body), api.post(path, body)]);
  const tree = forest.tree((await api.post<Task>("/tasks", { repoId: repo.id, prompt: "Go @say:Hello" })).worktree);
  await twice(`/repos/${repo.id}/approve`, { setup: "echo ran >> ../runs; false", teardown: "" });
  await forest.expect(tree, { setup: "failed" });
  await twice(`${tree.url}/setup`, { skip: true });
  assert.deepEqual([tree.read("../runs"), (await forest.daemon.sessions()).length], ["ran\n", 1]);
});

Deno.test("a session that is started during teardown is ended before the move", async () => {
  await using forest = await TestForest.open();
  const [entered, gate] = [fifo(forest.sandbox, "entered"), fifo(forest.sandbox, "gate")];
  await forest.configure({ teardown: `echo > ${entered}; cat ${gate}` });
  const tree = await forest.create("work");
  const removal = forest.remove(tree);
  await readPipe(entered);
  const { id } = await forest.daemon.startSession({ command: "bash", worktreeId: tree.id });
  await writePipe(gate);
  await removal;
  assert.partialDeepStrictEqual(await forest.daemon.sessions(), [{ id, status: "exited" }]);
});
