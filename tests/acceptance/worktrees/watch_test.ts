// Rows that follow what happens outside Arboretum, and the conflicts between them.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Repo, Worktree } from "../../../protocol/worktrees.ts";
import { FILES, interceptGit, numbered, TestForest } from "../../support/forest.ts";
import { until } from "../../support/until.ts";

Deno.test("a row follows edits, commits, the base, operations and a switched branch", async () => {
  await using forest = await TestForest.open();
  const tree = await forest.create("work");
  tree.write({ "list.txt": numbered({ 1: "mine" }), "deep/er/new.txt": "a\nb\n", ".env": "ignored" });
  await forest.expect(tree, { changedFiles: 2, added: 3, removed: 1, ahead: 0 });
  await forest.expect(tree.write({ "deep/er/new.txt": "a\n" }), { added: 2 });
  tree.commit("Work");
  forest.main.commit("Meanwhile", { "list.txt": numbered({ 1: "theirs" }) });
  await forest.expect(tree, { changedFiles: 0, added: 2, ahead: 1, behind: 1 });

  assert.throws(() => tree.git("rebase", "main"));
  await forest.expect(tree, { operation: "rebase", branch: "work", landed: false });
  tree.git("rebase", "--abort");
  assert.throws(() => tree.git("merge", "main"));
  await forest.expect(tree, { operation: "merge" });
  tree.git("merge", "--abort");
  tree.git("switch", "--detach");
  await forest.expect(tree, { operation: null, branch: null, ahead: 1 });
  tree.git("switch", "--create", "other/name", "main");
  await forest.expect(tree, { branch: "other/name", ahead: 0, behind: 0, landed: false });
});

Deno.test("clients are told unasked of worktrees that come, change and go", async () => {
  await using forest = await TestForest.open();
  const rows = new Map<string, Worktree>();
  const { message } = forest.daemon.client;
  message.on((it) =>
    it.type === "worktree" ? rows.set(it.worktree.id, it.worktree) : it.type === "removed" && rows.delete(it.id)
  );
  const claudes = forest.main.worktree("claudes", join(forest.main.path, ".claude/worktrees/one"));
  const row = () => rows.values().find(({ path }) => path === claudes.path);
  await until("the new row", message, row);

  const session = await forest.daemon.startSession({ command: "bash", cwd: claudes.path });
  assert.equal(session.worktreeId, row()!.id);
  claudes.write({ "list.txt": "" });
  await until("the edit", message, () => row()?.removed === 20);
  await forest.expect(forest.main, { changedFiles: 0 });
  await Deno.remove(claudes.path, { recursive: true });
  await until("the row to go", message, () => !row());
});

Deno.test("no git runs while nothing changes but ignored files, and an edit reads one worktree", async () => {
  await using forest = await TestForest.open(FILES, (it) => interceptGit(it.sandbox, 'echo "$1 $PWD" >> ~/calls'));
  const [one, two] = [await forest.create("one"), await forest.create("two")];
  one.write({ "node_modules/a/index.js": "", ".env": "" });
  const calls = async () => {
    await forest.list();
    await forest.list();
    const lines = forest.main.read("../calls").split("\n").filter(Boolean);
    forest.main.write({ "../calls": "" });
    return lines;
  };
  await calls();
  one.write({ "node_modules/a/index.js": "built", "node_modules/b/index.js": "", ".env": "A=1" }).read("list.txt");
  assert.deepEqual(await calls(), []);
  await forest.expect(two.write({ "a.txt": "" }), { changedFiles: 1 });
  assert.deepEqual(new Set((await calls()).filter((it) => it.startsWith("status"))), new Set([`status ${two.path}`]));
});

Deno.test("conflict detection names real conflicts only, counts uncommitted work, and leaves no trace", async () => {
  await using forest = await TestForest.open({ ...FILES, "lib/a.js": numbered({ 1: "a" }) });
  const { main } = forest;
  const [a, b, c] = [await forest.create("a"), await forest.create("b"), await forest.create("c")];
  a.commit("A", { "list.txt": numbered({ 2: "a" }) });
  c.commit("C", { "list.txt": numbered({ 18: "c" }) });
  const traces = async () => [
    main.git("count-objects", "-v"),
    main.git("for-each-ref"),
    await Deno.readFile(join(main.path, ".git/worktrees/b/index")),
    (await Array.fromAsync(Deno.readDir(join(main.path, ".git/worktrees/b")))).length,
  ];
  const before = await traces();
  b.write({ "list.txt": numbered({ 2: "b" }), "new.txt": "b" });
  await forest.expect(a, { conflicts: [{ worktreeId: b.id, files: ["list.txt"] }] });
  await forest.expect(b, { conflicts: [{ worktreeId: a.id, files: ["list.txt"] }] });
  await forest.expect(c, { conflicts: [] });
  assert.deepEqual((await forest.list<Repo>("/repos"))[0]!.landTogether, [c.id, a.id]);
  assert.deepEqual(await traces(), before);

  main.commit("Main", { "list.txt": numbered({ 18: "main" }) });
  const later = (await forest.create("later")).write({ "README.md": "later" });
  await forest.expect(c.write({ "README.md": "later" }), { changedFiles: 1 });
  await forest.expect(later, { changedFiles: 1, conflicts: [] });
  await forest.expect(c, { conflicts: [{ worktreeId: null, files: ["list.txt"] }] });

  b.write({ "list.txt": numbered() });
  await forest.expect(a.write({ "new.txt/inside": "" }), { conflicts: [{ worktreeId: b.id, files: ["new.txt"] }] });
  b.write({ "new.txt": null }).git("mv", "lib", "src");
  await forest.expect(a.write({ "lib/b.js": "" }), { conflicts: [{ worktreeId: b.id, files: ["src/b.js"] }] });
});
