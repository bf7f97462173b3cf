// Checks: what a result is about, and that none leaves a process behind.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import type { AttentionItem } from "../../../protocol/attention.ts";
import type { CheckReport } from "../../../protocol/check_report.ts";
import type { CheckState } from "../../../protocol/checks.ts";
import type { RepoConfig, Worktree } from "../../../protocol/worktrees.ts";
import { refused, TestForest, type Tree } from "../../support/forest.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";
import { untilGone } from "../../support/shims.ts";

async function reaches(forest: TestForest, tree: Tree, state: CheckState): Promise<CheckReport> {
  await forest.expect(tree, { check: { state } });
  return await forest.api.get(`${tree.url}/check`);
}

async function check(forest: TestForest, tree: Tree, state: CheckState): Promise<CheckReport> {
  await forest.api.post(`${tree.url}/check`);
  return await reaches(forest, tree, state);
}

Deno.test("a check's result belongs to the files and the script that it ran on", async (t) => {
  await using forest = await TestForest.open();
  const { api, main, repo } = forest;
  const tree = await forest.create("work");
  // A row waits for git only briefly, and the changes for as long as it takes.
  const stateNow = async (of = tree) => (await forest.changes(of), await api.get<Worktree>(of.url)).check?.state;
  const needs = async () => (await forest.list<AttentionItem>("/attention")).map(({ kind }) => kind);

  await t.step("only an approved script runs, and an older approval stays valid", async () => {
    await refused(api.post(`${tree.url}/check`), 409, /has no check script/);
    main.write({ ".arboretum.jsonc": '{ "teardown": "true" }' });
    await api.post(`/repos/${repo.id}/approve`, { setup: "", teardown: "true" });
    const script = "echo CI=$CI nice=$(nice); read line || echo no input; ! grep bug list.txt";
    main.write({ ".arboretum.jsonc": JSON.stringify({ teardown: "true", check: script }) });
    await api.post(`/repos/${repo.id}/approve`, { setup: "", teardown: "true" });
    await refused(api.post(`${tree.url}/check`), 409, /is not approved/);
    assert.equal((await api.get<CheckReport>(`${tree.url}/check`)).unapproved?.check, script);
    await refused(api.post(`/repos/${repo.id}/approve`, { check: "true" }), 409, /has changed/);
    await api.post(`/repos/${repo.id}/approve`, { check: script });
    assert.equal((await api.get<RepoConfig>(`/repos/${repo.id}/settings`)).file?.approved, true);
  });

  await t.step("a commit keeps it, an edit makes it stale, and the same files elsewhere share it", async () => {
    tree.write({ "new.txt": "new\n" });
    const { exitCode, output } = await check(forest, tree, "passed");
    assert.equal(exitCode, 0);
    assert.match(output, /^CI=1 nice=1\d\nno input\n$/);
    tree.commit("New");
    assert.equal(await stateNow(), "passed");
    tree.write({ "new.txt": "newer\n" });
    assert.equal(await stateNow(), "stale");
    tree.write({ "new.txt": "new\n" });
    assert.equal(await stateNow(), "passed");
    assert.equal(await stateNow(await forest.create("twin", "work")), "passed");
  });

  await t.step("a failure needs the user, also after a restart, until the files change", async () => {
    await refused(api.post(`${tree.url}/check/send`), 409, /has not failed/);
    tree.write({ "list.txt": "a bug\n" });
    const { exitCode, output } = await check(forest, tree, "failed");
    assert.deepEqual([exitCode, output.endsWith("a bug\n"), await needs()], [1, true, ["check"]]);
    await forest.daemon.restart("SIGKILL");
    await reaches(forest, tree, "failed");
    assert.deepEqual(await needs(), ["check"]);
    tree.write({ "list.txt": "fine\n" });
    assert.deepEqual([await stateNow(), await needs()], ["stale", []]);
  });

  await t.step("a check that rewrites files says which, and passes for neither version", async () => {
    await forest.configure({ check: "echo tidy > list.txt; touch scrap; rm scrap" });
    assert.deepEqual((await check(forest, tree, "stale")).changedFiles, ["list.txt"]);
    tree.write({ "list.txt": "fine\n" });
    assert.equal(await stateNow(), "stale");
  });

  await t.step("so does one during which a file was edited and put back", async () => {
    const [started, gate] = [fifo(forest.sandbox, "started"), fifo(forest.sandbox, "gate")];
    await forest.configure({ check: `echo > ${started}; cat ${gate}` });
    await Promise.all([check(forest, tree, "running"), readPipe(started)]);
    await forest.changes(tree.write({ "list.txt": "other\n" }) as Tree);
    await forest.changes(tree.write({ "list.txt": "fine\n" }) as Tree);
    await writePipe(gate);
    assert.deepEqual((await reaches(forest, tree, "stale")).changedFiles, ["list.txt"]);
  });
});

Deno.test("checks take turns, outlive the daemon, and leave no process behind", async (t) => {
  await using forest = await TestForest.open();
  const { api, sandbox } = forest;
  const tree = await forest.create("work");
  const pids = fifo(sandbox, "pids");
  // One leaves its group and ignores SIGTERM, and one clears its environment.
  const spawn = `set -m; (trap '' TERM HUP; exec sleep 600) >/dev/null 2>&1 9>&- & a=$!; set +m
    env -i sleep 600 & echo $a $! > ${pids}`;
  const run = async (script: string, end: () => Promise<unknown>): Promise<void> => {
    await forest.configure({ check: `${spawn}; ${script}` });
    const [children] = await Promise.all([readPipe(pids), api.post(`${tree.url}/check`)]);
    await end();
    await Promise.all(children.trim().split(" ").map((pid) => untilGone(+pid)));
  };

  await t.step("when it passes, with only the end of a flood kept", () =>
    run("seq 1000000", async () => {
      const { output } = await reaches(forest, tree, "passed");
      assert(output.endsWith("\n999999\n1000000\n") && output.length < 100_000, `${output.length} characters`);
    }));

  await t.step("when it is stopped, which needs nobody", () =>
    run("sleep 600", async () => {
      const { state, error } = await api.delete<CheckReport>(`${tree.url}/check`);
      assert.deepEqual([state, error, await forest.list("/attention")], ["failed", "The check was stopped", []]);
    }));

  await t.step("at its time limit", async () => {
    await forest.configure({ hookTimeoutSeconds: 2 });
    await run("sleep 601", async () => assert.match((await reaches(forest, tree, "failed")).error!, /time limit/));
    await forest.configure({ hookTimeoutSeconds: 600 });
  });

  await t.step("when its worktree is removed", () => run("sleep 602", () => forest.remove(tree)));

  await t.step("one too many waits, and all end while the daemon is down or after it", async () => {
    const atOnce = Math.min(4, Math.max(2, Math.floor(availableParallelism() / 4)));
    const trees: Tree[] = [];
    for (let n = 0; n <= atOnce; n++) trees.push((await forest.create(`task-${n}`)).write({ "n": `${n}` }) as Tree);
    const gates = trees.map((_, n) => fifo(sandbox, `gate-${n}`));
    await forest.configure({ check: `echo ran >> ${sandbox.root}/runs; cat ${sandbox.root}/gate-$(cat n)` });
    for (const it of trees) await check(forest, it, it === trees.at(-1) ? "queued" : "running");
    await forest.daemon.stop("SIGKILL");
    await writePipe(gates[0]!);
    await forest.daemon.start();
    await reaches(forest, trees[0]!, "passed");
    await Promise.all(gates.slice(1).map((gate) => writePipe(gate)));
    for (const it of trees) await reaches(forest, it, "passed");
    assert.equal(await readFile(`${sandbox.root}/runs`, "utf8"), "ran\n".repeat(trees.length));
  });
});
