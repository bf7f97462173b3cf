// The diff, viewed marks, and prompts about the work.

import assert from "node:assert/strict";
import type { Delivery, DiffLine } from "../../../protocol/changes.ts";
import type { List } from "../../../protocol/rest.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, numbered, refused, TestForest, type Tree } from "../../support/forest.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

function diff(forest: TestForest, { url }: Tree, path: string, cursor = "0"): Promise<List<DiffLine>> {
  return forest.api.get(`${url}/diff?${new URLSearchParams({ path, cursor })}`);
}

Deno.test("changes are committed, uncommitted and untracked work against the merge base", async () => {
  await using forest = await TestForest.open({ ...FILES, "old name.txt": numbered({ 1: "old" }), "docs": "file\n" });
  for (
    const setting of ["color.ui always", "diff.noprefix true", "diff.external false", "status.showUntrackedFiles no"]
  ) {
    forest.main.git("config", ...setting.split(" "));
  }
  const tree = await forest.create("work");
  tree.commit("Rename", { "old name.txt": null, "néw.txt": numbered({ 1: "new" }), "README.md": null, "docs": null });
  tree.write({ "*.txt": "no newline", "logo.png": new Uint8Array([0, 1]), "big.bin": new Uint8Array(11 << 20) });
  tree.write({ "docs/a.md": "inside\n" });
  forest.main.commit("Not ours", { "main.txt": "" });
  await forest.expect(tree, { changedFiles: 4, behind: 1 });

  const { files, commits, target } = await forest.changes(tree);
  assert.deepEqual([commits, target], [["Rename"], "main"]);
  assert.deepEqual(files.map((it) => [it.path, it.oldPath, it.status, it.content, it.uncommitted]), [
    ["*.txt", null, "added", "text", true],
    ["README.md", null, "deleted", "text", false],
    ["docs", null, "deleted", "text", false],
    ["docs/a.md", null, "added", "text", true],
    ["logo.png", null, "added", "binary", true],
    ["néw.txt", "old name.txt", "renamed", "text", false],
    ["big.bin", null, "added", "unread", true],
  ]);
  const texts = async (path: string) =>
    (await diff(forest, tree, path)).items.slice(1, 4).map((it) => `${it.kind} ${it.text}`);
  assert.deepEqual(await texts("*.txt"), ["added no newline", "note No newline at end of file"]);
  assert.deepEqual(await texts("néw.txt"), ["removed old", "added new", "context line 2"]);
  assert.deepEqual(await texts("docs"), ["removed file"]);
  assert.deepEqual(await texts("docs/a.md"), ["added inside"]);
  await refused(diff(forest, tree, "../../.gitconfig"), 404, /has no changes/);
});

Deno.test("a long file comes in pages, and a viewed mark lapses when its file changes", async () => {
  await using forest = await TestForest.open();
  const tree = (await forest.create("work")).write({ "lock.json": "entry\n".repeat(50_000) });
  await forest.expect(tree, { added: 50_000 });
  const first = await diff(forest, tree, "lock.json");
  const second = await diff(forest, tree, "lock.json", first.next);
  assert.deepEqual([first.items.at(-1)!.new, second.items[0]!.new], [999, 1000]);
  assert.equal((await diff(forest, tree, "lock.json", "50000")).next, undefined);

  const file = async () => (await forest.changes(tree)).files[0]!;
  await forest.api.post(`${tree.url}/viewed`, { ...await file(), viewed: true });
  tree.commit("Committing changes nothing");
  await forest.expect(tree, { ahead: 1 });
  assert.equal((await file()).viewed, true);
  await forest.expect(tree.write({ "lock.json": "other\n" }), { added: 1 });
  assert.equal((await file()).viewed, false);
});

Deno.test("comments reach Claude as one prompt, a busy Claude blocks landing, and it can be asked to resolve", async () => {
  await using model = new ScriptedModel();
  await using forest = await TestForest.open(
    FILES,
    (it) => prepareClaude(it.sandbox, model, { trusted: [it.main.path] }),
  );
  const { api, daemon, main } = forest;
  const tree = await forest.create("work");
  tree.commit("Work", { "list.txt": numbered({ 2: "mine" }) });
  await refused(api.post(`${tree.url}/comments/send`), 409, /no comments/);
  await api.post(`${tree.url}/comments`, {
    path: "list.txt",
    side: "old",
    line: 9,
    quote: "line 9",
    text: "@say:Noted",
  });
  await api.post(`${tree.url}/comments`, { path: "list.txt", side: "new", line: 2, quote: "mine", text: "!Why?" });
  const { sessionId } = await api.post<Delivery>(`${tree.url}/comments/send`);
  await daemon.untilSession(sessionId, ({ outcome }) => outcome?.message === "Noted");
  await model.request(({ prompt }) =>
    prompt.includes("list.txt:2\n> mine\n!Why?\n\nlist.txt:9 (a line that was removed)")
  );
  assert.deepEqual((await forest.changes(tree)).comments, []);

  main.commit("Theirs", { "list.txt": numbered({ 2: "theirs" }) });
  assert.equal((await api.post<Delivery>(`${tree.url}/resolve`)).sessionId, sessionId);
  await model.request(({ prompt }) => /Merge main into this branch .* in list\.txt/.test(prompt));

  await api.post(`/sessions/${sessionId}/prompt`, { text: "@bash" });
  const inMain = await daemon.startSession({ command: "claude", cwd: main.path, prompt: "@hold" });
  await daemon.untilSession(sessionId, ({ dialog }) => dialog);
  await daemon.untilSession(inMain.id, ({ activity }) => activity === "busy");
  await refused(api.post(`${tree.url}/update`), 409, /is busy in ".*work"/);
  await refused(api.post(`${tree.url}/land`, { method: "merge" }), 409, /is busy in ".*shop"/);
});

Deno.test("a merge that has stopped goes to a new Claude, and a bisect goes to none", async () => {
  await using model = new ScriptedModel();
  await using forest = await TestForest.open(
    FILES,
    (it) => prepareClaude(it.sandbox, model, { trusted: [it.main.path] }),
  );
  const { api, main } = forest;
  const tree = await forest.create("work");
  tree.commit("Work", { "list.txt": numbered({ 2: "mine" }) });
  main.commit("Theirs", { "list.txt": numbered({ 2: "theirs" }) });
  tree.git("bisect", "start");
  await refused(api.post(`${tree.url}/resolve`), 409, /a bisect is in progress/);
  tree.git("bisect", "reset");

  assert.throws(() => tree.git("merge", "main"));
  await refused(api.post(`${tree.url}/commit`, { message: "Merge" }), 409, /list\.txt.*git add/);

  await api.post(`${tree.url}/resolve`);
  await model.request(({ prompt }) => /Finish the merge .* in list\.txt/.test(prompt));
});

Deno.test("a committed file of a few huge lines is cut off", async () => {
  await using forest = await TestForest.open();
  const tree = await forest.create("work");
  tree.commit("Data", { "data.json": `${"x".repeat(5 * 1024 * 1024)}\n`.repeat(5) });
  const { items } = await diff(forest, tree, "data.json");
  assert.deepEqual(items.map(({ kind }) => kind), ["hunk", "added", "added", "added", "note"]);
  assert.match(items.at(-1)!.text, /too large to show/);
});
