// Setup and teardown hooks, and the task that waits for them.

import assert from "node:assert/strict";
import type { Removal } from "../../../protocol/trash.ts";
import type { Task } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, refused, TestForest } from "../../support/forest.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";
import { HAS_PROC, shimsOf, TICKS } from "../../support/processes.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";
import { until } from "../../support/until.ts";

Deno.test("Claude starts in its worktree once setup has succeeded, even after a failure and a restart", async () => {
  await using model = new ScriptedModel();
  await using forest = await TestForest.open(
    FILES,
    (it) => prepareClaude(it.sandbox, model, { trusted: [it.main.path] }),
  );
  const { daemon, main, repo } = forest;
  const gate = fifo(forest.sandbox, "gate");
  await forest.configure({
    setup: `env | grep ^ARBORETUM_ | grep -v SCRIPT_ID | sort | tee -a ../seen\ntest "$(cat ${gate})" = go\necho done`,
  });

  const task = await forest.api.post<Task>("/tasks", {
    repoId: repo.id,
    prompt: "Please fix the café's cart @say:Hello",
  });
  const tree = forest.tree(task.worktree);
  assert.deepEqual([task.sessionId, task.worktree.setup], [null, "running"]);
  const { output } = await forest.untilSetup(tree, ({ output }) => output.includes("WORKTREE"));
  const values = `BRANCH=fix-cafes-cart-say-hello FOLDER=. PORT=2dddd REPO=${main.path} WORKTREE=${tree.path}`;
  assert.equal(output.replaceAll("ARBORETUM_", "").replace(/=2\d{4}/, "=2dddd").trim().replaceAll("\n", " "), values);

  await writePipe(gate, "stop");
  const failed = await forest.untilSetup(tree, ({ state }) => state === "failed");
  assert.equal(failed.error, "The setup hook failed with exit status 1");
  assert.deepEqual(await daemon.sessions(), []);

  await forest.untilSaved();
  await daemon.restart();
  await forest.api.post(`${tree.url}/setup`);
  await writePipe(gate, "go");
  const session = await daemon.untilSession(null, ({ outcome }) => outcome?.message === "Hello");
  assert.deepEqual([session.worktreeId, session.cwd], [tree.id, tree.path]);
  await forest.expect(tree, { setup: null });
  assert.equal(tree.read("../seen"), output + output, "the port is the same each time");
});

Deno.test("the repository's own hooks run only once that exact text is approved", async () => {
  const config = (script: string) => ({ ".arboretum.jsonc": `\uFEFF{\r\n  // hi\r\n  "setup": "${script}",\r\n}\r\n` });
  await using forest = await TestForest.open({ ...FILES, ...config("touch one") });
  const approve = (setup: string) => forest.api.post(`/repos/${forest.repo.id}/approve`, { setup, teardown: "" });

  const first = await forest.create("first");
  const { unapproved } = await forest.untilSetup(first, ({ state }) => state === "unapproved");
  assert.deepEqual([unapproved, first.has("one")], [{ setup: "touch one", teardown: "" }, false]);
  await refused(approve("touch other"), 409, /has changed/);
  await approve("touch one");
  await forest.expect(first, { setup: null });
  const second = await forest.create("second");
  await forest.expect(second, { setup: null });
  assert(first.has("one") && second.has("one"));

  forest.main.write(config("touch two"));
  const third = await forest.create("third");
  await forest.expect(third, { setup: "unapproved" });
  await forest.api.post(`${third.url}/setup`, { skip: true });
  await forest.expect(third, { setup: null, changedFiles: 0 });

  forest.main.write({ ".arboretum.jsonc": '{\n  "setpu": "x"\n}' });
  const { error } = await forest.untilSetup(await forest.create("fourth"), ({ state }) => state === "failed");
  assert.match(error!, /^.arboretum.jsonc, line 2: unknown setting "setpu"/);
});

Deno.test("a hung setup hook ends with all that it started: at its limit or on request, even after a restart", async () => {
  await using forest = await TestForest.open();
  const alive = fifo(forest.sandbox, "alive");
  const setup = `trap '' TERM; exec 3>${alive}; sleep 600 & echo hanging; wait`;
  // Reading the pipe ends when the last process that holds it has.
  async function hang(branch: string, interrupt: (url: string) => unknown, message: RegExp) {
    const ended = readPipe(alive);
    const tree = await forest.create(branch);
    await forest.untilSetup(tree, ({ output }) => output === "hanging\n");
    await interrupt(tree.url);
    await ended;
    assert.match((await forest.untilSetup(tree, ({ state }) => state === "failed")).error!, message);
  }
  await forest.configure({ setup });
  await hang("stopped", (url) => forest.api.delete(`${url}/setup`), /was stopped$/);
  await hang("adopted", (url) => forest.daemon.restart().then(() => forest.api.delete(`${url}/setup`)), /was stopped$/);
  await forest.configure({ hookTimeoutSeconds: 1 });
  await hang("slow", () => {}, /stopped after 1 s/);
});

Deno.test("a server that setup leaves running holds nothing up, and lives on", async () => {
  await using forest = await TestForest.open();
  const pipe = fifo(forest.sandbox, "server");
  await forest.configure({ setup: `echo serving > ${pipe} &` });
  await forest.expect(await forest.create("work"), { setup: null });
  await forest.daemon.restart();
  assert.equal(await readPipe(pipe), "serving\n");
  if (HAS_PROC) await until("its shim to go", TICKS, () => shimsOf(forest.sandbox.dataDir).length === 0);
});

Deno.test("teardown runs before the move, and one that fails or is unapproved only warns", async () => {
  await using forest = await TestForest.open({ ...FILES, ".arboretum.jsonc": '{ "teardown": "touch ../ran" }' });
  const remove = async (branch: string) => await forest.api.delete<Removal>((await forest.create(branch)).url);
  assert.match((await remove("a")).warning!, /not approved/);
  await forest.configure({ teardown: "cp README.md ../$ARBORETUM_BRANCH.copy" });
  assert.equal((await remove("b")).warning, null);
  assert(forest.main.has("../shop.worktrees/b.copy") && !forest.main.has("../shop.worktrees/ran"));
  await forest.configure({ teardown: "echo no docker; exit 3" });
  assert.equal((await remove("c")).warning, "The teardown hook failed with exit status 3\nno docker");
});
