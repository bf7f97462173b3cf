// Telling that a branch has landed, however it was done.

import assert from "node:assert/strict";
import { numbered, TestForest } from "../../support/forest.ts";
import type { TestRepo } from "../../support/repo.ts";

const WAYS: Record<string, (main: TestRepo, branch: string) => void> = {
  "fast-forward": (main, branch) => main.git("merge", "--ff-only", branch),
  merge: (main, branch) => main.git("merge", "--no-ff", branch),
  squash: (main, branch) => {
    main.commit("Next to it", { "list.txt": main.read("list.txt").replace("line 4\n", "four\n") });
    main.git("merge", "--squash", branch);
    main.commit("Squashed");
  },
  rebase: (main, branch) => {
    main.commit("Meanwhile");
    main.git("cherry-pick", `main..${branch}`);
  },
  "picks with a change between them": (main, branch) => {
    main.commit("Meanwhile");
    main.git("cherry-pick", `${branch}~`);
    main.commit("Rework", { "list.txt": numbered({ 2: "reworked" }) });
    main.git("cherry-pick", branch);
  },
};

for (const [way, land] of Object.entries(WAYS)) {
  Deno.test(`a branch has landed by ${way}, unseen, though its lines changed again since`, async () => {
    await using forest = await TestForest.open();
    const { main, daemon } = forest;
    const [tree, idle] = [await forest.create("work"), await forest.create("idle")];
    await daemon.stop();
    tree.commit("One", { "list.txt": numbered({ 2: "mine" }) });
    tree.commit("Two", { "new.txt": "new\n" });
    land(main, "work");
    main.commit("Later", { "list.txt": numbered({ 2: "later" }), "new.txt": null });
    await daemon.start();

    await forest.expect(tree, { landed: true, conflicts: [] });
    idle.git("merge", "--ff-only", "main");
    assert.equal((await forest.expect(idle, { behind: 0 })).landed, false);
    tree.commit("More", { "more.txt": "" });
    await forest.expect(tree, { landed: false });
  });
}

Deno.test("work that was thrown away, or only partly taken, has not landed", async () => {
  await using forest = await TestForest.open();
  const [dropped, partly] = [await forest.create("dropped"), await forest.create("partly")];
  dropped.commit("Try", { "try.txt": "" });
  await forest.expect(dropped, { ahead: 1 });
  dropped.git("reset", "--hard", "main");
  assert.equal((await forest.expect(dropped, { ahead: 0 })).landed, false);

  partly.commit("Both", { "list.txt": numbered({ 2: "a", 18: "b" }) });
  forest.main.commit("Half", { "list.txt": numbered({ 2: "a" }) });
  assert.equal((await forest.expect(partly, { ahead: 1, behind: 1 })).landed, false);
});

Deno.test("a squash on the remote counts after a fetch, and still after an update", async () => {
  await using forest = await TestForest.open();
  const elsewhere = forest.main.publish();
  const tree = await forest.create("work");
  tree.commit("Work", { "a.txt": "a\n" });
  await forest.api.post(`${tree.url}/push`);
  elsewhere.commit("Work (#1)", { "a.txt": "a\n" });
  elsewhere.git("push", "--quiet", "origin", "main", ":work");
  await forest.api.post(`/repos/${forest.repo.id}/fetch`);
  await forest.expect(tree, { landed: true });
  await forest.expect(forest.main, { behind: 1, landed: false });
  await forest.api.post(`${tree.url}/update`);
  await forest.expect(tree, { landed: true, ahead: 2, added: 0 });
});
