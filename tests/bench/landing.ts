// What the landing queue adds to each task beyond its check.

import { TestForest, type Tree } from "../support/forest.ts";
import { TestQueue } from "../support/landings.ts";
import { atMost, type Figure, repeat } from "./report.ts";

const FILES = 2000;
const TASKS = 8;

export async function benchLanding(rounds: number): Promise<Figure[]> {
  const name = `Each of ${TASKS} tasks, in a repository of 2,000 files`;
  return [{ name, unit: "ms", samples: await repeat(rounds, landAll), must: atMost(1000) }];
}

/** The check does nothing, so starting it and noticing its end count as the queue's. */
async function landAll(): Promise<number> {
  const path = (index: number) => `src/${index % 40}/${index}.ts`;
  const files = Array.from({ length: FILES }, (_, index) => [path(index), `line ${index}\n`.repeat(40)]);
  await using forest = await TestForest.open(Object.fromEntries(files));
  await forest.configure({ check: "true" });
  const trees: Tree[] = [];
  for (let n = 0; n < TASKS; n++) {
    trees.push((await forest.create(`task-${n}`)).write({ [path(n)]: "changed\n", [`new-${n}.ts`]: "new\n" }) as Tree);
  }
  await forest.list();
  // Or the store's first writes would wait for the 18,000 files that were just made to reach the disk.
  await new Deno.Command("sync").output();
  const queue = new TestQueue(forest.daemon, forest.repo.id);
  const start = Date.now();
  await queue.join(trees);
  const { changedAt } = await queue.expect(trees.at(-1)!, "landed");
  return (changedAt - start) / TASKS;
}
