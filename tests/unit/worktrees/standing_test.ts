// The short cut for a base that has moved agrees with measuring afresh, and with git.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Git } from "../../../core/git/run.ts";
import { carryOver, landedTips, measure } from "../../../core/repos/standing.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

let files = 0;
const STEPS: Record<string, (main: TestRepo, work: TestRepo) => unknown> = {
  commitToBase: (main) => main.commit("Base", { [`base-${files++}`]: `${files}` }),
  commitToWork: (_, work) => work.commit("Work", { [`work-${files++}`]: `${files}` }),
  update: (_, work) => work.git("merge", "main"),
  merge: (main) => main.git("merge", "work"),
  squash: (main) => (main.git("merge", "--squash", "work"), main.commit("Squash")),
  rewind: (main) => main.git("reset", "--hard", main.git("rev-list", "-2", "HEAD").split("\n").at(-1)!),
};

Deno.test("a standing that is carried over is the true one", async () => {
  await using sandbox = new Sandbox();
  let [runs, carried] = [0, 0];
  const steps = fc.array(fc.constantFrom(...Object.keys(STEPS), "commitToBase", "commitToWork"), { minLength: 8 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const main = TestRepo.create(sandbox, `repo-${runs++}`);
    const work = main.worktree("work");
    const git = new Git(work.path, sandbox.env).remembering();
    async function look() {
      const base = { name: "main", refs: [], tips: [main.head], target: "main", isOwn: false };
      const position = { path: work.path, head: work.head, branch: "work", base };
      return { ...position, ...await measure(git, position, undefined) };
    }
    let before = await look();
    for (const step of steps) {
      STEPS[step]!(main, work);
      const now = await look();
      const count = (...revisions: string[]) => Number(main.git("rev-list", "--count", ...revisions));
      const ahead = count("work", "--not", ...now.landed ? ["main"] : landedTips(now));
      assert.deepEqual([now.behind, now.ahead], [count("work..main"), ahead]);
      const quick = now.head === before.head && await carryOver(git, before, now.base);
      if (quick) assert.deepEqual({ ...quick, base: now.base }, now), carried++;
      before = now;
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 6 });
  assert(carried > 5, `only ${carried} were carried over`);
});
