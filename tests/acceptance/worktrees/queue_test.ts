// The landing queue with no agent: what lands, what steps aside, what waits, and taking a landing back.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import type { AttentionItem } from "../../../protocol/attention.ts";
import type { QueuedLanding } from "../../../protocol/landings.ts";
import { FILES, numbered, refused, TestForest, type Tree } from "../../support/forest.ts";
import { TestQueue } from "../../support/landings.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";
import type { Files } from "../../support/repo.ts";

async function open(files = FILES) {
  const forest = await TestForest.open(files);
  return Object.assign(forest, {
    queue: new TestQueue(forest.daemon, forest.repo.id),
    task: async (name: string, work: Files = { [`${name}.txt`]: `${name}\n` }) =>
      (await forest.create(name)).write(work) as Tree,
    needs: async () =>
      (await forest.list<AttentionItem>("/attention")).map(({ kind, worktreeId }) => [kind, worktreeId]),
  });
}

Deno.test("only what was seen, and passes together with the base, lands", async (t) => {
  await using forest = await open({ ...FILES, ".gitattributes": "conf merge=ours\n", "conf": "first\n" });
  const { main, queue, task, sandbox, api } = forest;
  const runs = async () => (await readFile(`${sandbox.root}/runs`, "utf8")).trim().split("\n");
  const check = `echo $ARBORETUM_BRANCH >> ${sandbox.root}/runs; ! (test -e left.txt && test -e right.txt)`;
  await forest.configure({ check });

  await t.step("a conflict and a red check step aside, and the others go on", async () => {
    const [left, right] = [await task("left"), await task("right")];
    const one = await task("one", { "list.txt": numbered({ 3: "one" }) });
    const two = await task("two", { "list.txt": numbered({ 3: "two" }) });
    const last = await task("last", { "list.txt": numbered({ 18: "last" }) });
    await api.post(`${left.url}/check`);
    await forest.expect(left, { check: { state: "passed" } });
    await queue.join([left, right, one, two, last], { messages: { [one.id]: "Say one" } });
    const { commit, reason } = await queue.expect(last, "landed");
    await queue.expect(right, "failed", /check failed with exit status 1 after taking in main/);
    await queue.expect(two, "failed", /conflicts with main in list.txt/);

    assert.deepEqual([commit, reason, main.git("status", "--porcelain")], [main.head, null, ""]);
    assert.equal(main.git("log", "--format=%s"), "Work on last\nSay one\nWork on left\nFirst commit");
    assert.equal(main.read("list.txt"), numbered({ 3: "one", 18: "last" }));
    assert.deepEqual(await runs(), ["left", "right", "one", "last"]);
    assert.deepEqual(await forest.needs(), [["landing", right.id], ["landing", two.id]]);
    await refused(queue.join([left]), 409, /has landed already/);
    for (const { id } of await queue.list()) await api.post(`${queue.url}/${id}/dismiss`);
    assert.deepEqual(await forest.needs(), []);
  });

  const [started, gate] = [fifo(sandbox, "started"), fifo(sandbox, "gate")];
  await forest.configure({ check: `echo > ${started}; cat ${gate}` });
  const duringCheck = async (act: () => unknown): Promise<void> => {
    await readPipe(started);
    await act();
    await writePipe(gate);
  };

  await t.step("work that the user has not seen neither joins nor lands", async () => {
    const [first, second] = [await task("first"), await task("second")];
    const versions = { [first.id]: (await forest.changes(first)).version, [second.id]: "old" };
    await refused(queue.join([first, second], { versions }), 409, /has changed since you saw it/);
    versions[second.id] = (await forest.changes(second)).version;
    const joined = await queue.join([first, second], { versions });
    assert.deepEqual((await queue.join([first, second], { versions })).map(({ id }) => id), joined.map(({ id }) => id));
    const before = main.head;
    await duringCheck(() => [first.commit("Late", { "late.txt": "late\n" }), second.write({ "more.txt": "more\n" })]);
    await queue.expect(first, "needs_review", /changed while it was checked: late.txt.*add them to .gitignore/);
    await queue.expect(second, "needs_review", /has changed since/);
    assert.deepEqual([main.head, second.head], [before, before]);
    const news = await api.get<{ files: { path: string }[] }>(`${second.url}/changes?scope=unreviewed`);
    assert.deepEqual(news.files.map(({ path }) => path), ["more.txt"]);
    await api.delete(`${queue.url}/${joined[0]!.id}`);

    await queue.join([second], { method: "merge" });
    await duringCheck(async () => {
      // A check whose start is not yet on disk would be begun again.
      await forest.expect(second, { check: { state: "running" } });
      await forest.untilSaved();
      await forest.daemon.restart("SIGKILL");
    });
    assert.equal((await queue.expect(second, "landed")).id, joined[1]!.id);
    assert.equal(main.git("rev-parse", "HEAD^1"), before);
  });

  await t.step("a base that moves during the check is taken in and checked, by its own merge rules", async () => {
    main.git("config", "merge.ours.driver", "true");
    const tree = await task("slow", { "slow.txt": "slow\n", "conf": "the task's\n" });
    await queue.join([tree]);
    await duringCheck(() => main.commit("By hand", { "conf": "main's\n" }));
    await duringCheck(() => assert.deepEqual([tree.read("conf"), main.has("slow.txt")], ["main's\n", false]));
    await queue.expect(tree, "landed");
    assert.equal(main.git("rev-parse", "HEAD^{tree}"), tree.git("rev-parse", "HEAD^{tree}"));
  });

  await t.step("cancelling stops the check, and removing the worktree cancels", async () => {
    const [tree, other] = [await task("unwanted"), await task("removed")];
    const [{ id }] = await queue.join([tree, other]) as [QueuedLanding];
    await readPipe(started);
    await forest.remove(other, true);
    await queue.expect(other, "cancelled", /removed/);
    await forest.api.delete(`${queue.url}/${id}`);
    await forest.expect(tree, { check: { state: "failed" }, landing: undefined });
    assert(!main.has("unwanted.txt"));
  });
});

Deno.test("the queue waits and says for what, and goes on by itself", async (t) => {
  await using forest = await open();
  const { main, queue, task, api, repo, sandbox } = forest;

  await t.step("for a file in the main checkout, and for the task to land after", async () => {
    const [first, second] = [await task("first"), await task("second")];
    await queue.join([second], { after: first.id });
    await queue.expect(second, "waiting", /"first" to land/);
    await refused(queue.join([first], { after: second.id }), 409, /wait for itself/);
    main.write({ "first.txt": "mine\n" });
    await queue.join([first]);
    await queue.expect(first, "waiting", /would overwrite uncommitted work.*first.txt/);
    assert.deepEqual([main.read("first.txt"), await forest.needs()], ["mine\n", [["landing", first.id]]]);
    main.write({ "first.txt": null });
    await queue.expect(second, "landed", /Nothing was checked/);
    assert.equal(main.git("log", "-2", "--format=%s"), "Work on second\nWork on first");
  });

  await t.step("for a check script that cannot be read, or is not approved", async () => {
    const tree = await task("third");
    main.write({ ".arboretum.jsonc": '{ "check": ' });
    await queue.join([tree]);
    await queue.expect(tree, "waiting", /cannot be read.*line 1/);
    main.write({ ".arboretum.jsonc": '{ "check": "true" }' });
    await queue.expect(tree, "waiting", /not approved/);
    await api.post(`/repos/${repo.id}/approve`, { check: "true" });
    assert.equal((await queue.expect(tree, "landed")).reason, null);
  });

  await t.step("for setup, when a lock file has changed", async () => {
    await forest.configure({ setup: `echo $ARBORETUM_BRANCH >> ${sandbox.root}/setups` });
    const [careful, bold] = [await task("careful"), await task("bold")];
    for (const tree of [careful, bold]) await forest.expect(tree, { setup: null });
    main.commit("Upgrade", { "package-lock.json": "{}\n" });
    await queue.join([careful]);
    await queue.expect(careful, "needs_review", /changed package-lock.json/);
    await forest.expect(careful, { setup: "offered" });
    await forest.configure({ setupCanRerun: true });
    await queue.join([careful, bold]);
    await queue.expect(bold, "landed");
    await queue.expect(careful, "landed");
    assert.deepEqual((await readFile(`${sandbox.root}/setups`, "utf8")).split("\n").sort(), [
      "",
      "bold",
      "bold",
      "careful",
    ]);
    await forest.configure({ setup: "" });
  });

  await t.step("for a base that has diverged, and then pushes it and cleans up", async () => {
    const colleague = main.publish();
    await forest.configure({ pushAfterLanding: true, removeAfterLanding: true });
    const tree = await task("pushed");
    colleague.commit("Theirs", { "theirs.txt": "theirs\n" });
    colleague.git("push", "--quiet");
    main.commit("Mine", { "mine.txt": "mine\n" });
    await queue.join([tree]);
    await queue.expect(tree, "waiting", /main and origin\/main each have commits/);
    await api.post(`/worktrees/${(await forest.expect(main, {})).id}/update`);
    const { takeBack } = await queue.expect(tree, "landed");
    colleague.git("pull", "--quiet");
    assert.deepEqual([colleague.head, colleague.has("pushed.txt"), takeBack], [main.head, true, "revert"]);
    await forest.untilTrashed("pushed");

    main.hook("pre-push", "echo protected >&2; exit 1");
    const kept = await task("kept");
    await queue.join([kept]);
    await queue.expect(kept, "landed", /main could not be pushed.*protected/s);
    assert.deepEqual(await forest.needs(), [["landing", kept.id]]);
  });
});

Deno.test("the last landing is undone, and an earlier one is reverted through the check", async () => {
  await using forest = await open();
  const { main, queue, task, api } = forest;
  await forest.configure({ check: "! test -e needs-a.txt || test -e a.txt" });
  const [a, b, needsA, c] = [await task("a"), await task("b"), await task("needs-a"), await task("c")];
  const [ofA, ofB, , ofC] = await queue.join([a, b, needsA, c]) as QueuedLanding[];
  await queue.expect(c, "landed");
  assert.deepEqual((await queue.list()).map(({ takeBack }) => takeBack), ["revert", "revert", "revert", "undo"]);
  await refused(api.post(`${queue.url}/${ofB!.id}/undo`), 409, /has moved on/);
  await refused(api.delete(`${queue.url}/${ofC!.id}`), 409, /Undo it instead/);
  await api.post(`${queue.url}/${ofC!.id}/undo`);
  await queue.expect(c, "cancelled", /undone/);
  await forest.expect(c, { landed: false });

  const revert = async ({ id }: QueuedLanding) => ({
    id: (await api.post<QueuedLanding>(`${queue.url}/${id}/revert`)).worktreeId,
  });
  await queue.expect(await revert(ofB!), "landed");
  await refused(revert(ofB!), 409, /has a revert already/);
  await forest.untilTrashed("revert-b");
  // No agent is installed here, so the failure cannot be handed to one.
  await queue.expect(await revert(ofA!), "failed", /check failed.*No agent was told.*claude/s);
  assert.deepEqual(["a", "b", "needs-a", "c"].map((name) => main.has(`${name}.txt`)), [true, false, true, false]);
});

Deno.test("a commit that git finishes after the daemon was killed leaves a clean worktree, and lands", async () => {
  await using forest = await open();
  const { main, queue, task, sandbox, daemon } = forest;
  const [started, gate, done] = ["started", "gate", "done"].map((name) => fifo(sandbox, name));
  const once = (name: string) => `mkdir ${sandbox.root}/${name} 2>/dev/null`;

  // No daemon runs when it ends.
  const alone = await task("alone");
  main.hook("pre-commit", `echo > ${started}; cat ${gate} > /dev/null`);
  main.hook("post-commit", `echo > ${done}`);
  const lost = forest.api.post(`${alone.url}/commit`, { message: "Alone" }).catch(() => {});
  await readPipe(started!);
  await Promise.all([daemon.stop("SIGKILL"), lost]);
  await Promise.all([writePipe(gate!), readPipe(done!)]);
  assert.deepEqual([alone.git("log", "-1", "--format=%s"), alone.git("status", "--short")], ["Alone", ""]);

  // The next daemon has begun the same commit, and is overtaken.
  await daemon.start();
  const raced = await task("raced");
  const [first, second] = [`echo > ${started}; cat ${gate}`, `echo > ${gate}; cat ${done}`];
  main.hook("pre-commit", `if ${once("first")}; then ${first}; else ${second}; fi > /dev/null`);
  main.hook("post-commit", `if ${once("after")}; then echo > ${done}; fi`);
  await queue.join([raced]);
  await readPipe(started!);
  await daemon.restart("SIGKILL");
  await queue.expect(raced, "landed");
  assert.deepEqual([main.read("raced.txt"), raced.git("status", "--short")], ["raced\n", ""]);
});
