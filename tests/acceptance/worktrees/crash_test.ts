// The daemon is killed in the middle of creating, landing, removing and restoring.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FILES, interceptGit, TestForest } from "../../support/forest.ts";
import { fifo, readPipe } from "../../support/pipes.ts";

/** Freezes the daemon that runs it, once, just before or after the git command named in `~/trap`. */
const TRAP = `
if [ -e ~/trap ] && read -r when command < ~/trap; then
  case "$*" in "$command"*)
    rm ~/trap
    if [ "$when" = after ]; then git "$@"; fi
    kill -STOP $PPID; echo > ~/../frozen; exit 1
  esac
fi`;

async function crash(forest: TestForest, trap: string, request: () => Promise<unknown>) {
  forest.main.write({ "../trap": `${trap}\n` });
  const cutShort = assert.rejects(request(), /Cannot reach the daemon/, trap);
  await readPipe(join(forest.sandbox.root, "frozen"));
  await forest.daemon.restart("SIGKILL");
  await cutShort;
}

const open = () =>
  TestForest.open(FILES, ({ sandbox }) => {
    fifo(sandbox, "frozen");
    interceptGit(sandbox, TRAP);
  });

Deno.test("a creation that is cut short keeps its base and prompt, or never happened", async () => {
  await using forest = await open();
  forest.main.git("branch", "release");
  const task = { repoId: forest.repo.id, branch: "work", base: "release", prompt: "Do not lose me" };
  await crash(forest, "before worktree add", () => forest.api.post("/tasks", task));
  assert.equal((await forest.list()).length, 1);
  await crash(forest, "after worktree add", () => forest.api.post("/tasks", task));
  const row = await forest.daemon.untilWorktree(null, ({ branch }) => branch === "work");
  assert.deepEqual([row.base, row.setup], ["release", "failed"]);
  assert.equal((await forest.untilSetup(forest.tree(row), Boolean)).waitingPrompt, task.prompt);
});

Deno.test("a landing that is cut short has happened wholly or not at all", async () => {
  await using forest = await open();
  const { main } = forest;
  const tree = await forest.create("work");
  tree.commit("Work", { "a.txt": "a" });
  const land = () => forest.api.post(`${tree.url}/land`, { method: "squash" });
  await crash(forest, "before merge --quiet", land);
  assert.deepEqual([main.has("a.txt"), main.git("status", "--short")], [false, ""]);
  await crash(forest, "after merge --quiet", land);
  assert.deepEqual([main.has("a.txt"), main.git("status", "--short")], [true, ""]);
  await forest.expect(tree, { landed: true });
});

Deno.test("a removal or restore that is cut short is taken back or finished", async () => {
  await using forest = await open();
  const tree = await forest.create("work");
  const commit = tree.commit("Work", { "a.txt": "a" });
  await forest.api.post(`${tree.url}/land`, { method: "squash" });
  tree.write({ ".env": "SECRET", "a.txt": "staged" }).git("add", ".");
  async function assertIntact() {
    await forest.expect(tree, { id: tree.id, branch: "work", landed: true });
    assert.deepEqual([tree.head, tree.read(".env"), tree.git("status", "--short")], [commit, "SECRET", "M  a.txt"]);
    assert.deepEqual([await forest.trash(), tree.git("for-each-ref", "refs/arboretum")], [[], ""]);
  }
  const remove = () => forest.remove(tree, true);

  await crash(forest, "after update-ref", remove);
  await assertIntact();
  for (
    const [removing, restoring] of [["before branch -D", "before branch"], ["after branch -D", "before update-ref -d"]]
  ) {
    await crash(forest, removing!, remove);
    const [entry] = await forest.trash();
    assert.deepEqual([tree.has("."), forest.main.git("branch", "--list", "work")], [false, ""]);
    await crash(forest, restoring!, () => forest.restore(entry!.id));
    await assertIntact();
  }
});

Deno.test("a rename that is cut short takes the tasks that are based on the branch along, or never happened", async () => {
  await using forest = await open();
  const parent = await forest.create("parent");
  parent.commit("Work", { "a.txt": "a" });
  await forest.expect(parent, { ahead: 1 });
  const child = await forest.create("child", "parent");
  for (const [when, base] of [["before", "parent"], ["after", "renamed"]]) {
    await crash(forest, `${when} branch --move`, () => forest.api.post(`${parent.url}/rename`, { name: "renamed" }));
    assert.equal((await forest.changes(child)).target, base);
  }
});
