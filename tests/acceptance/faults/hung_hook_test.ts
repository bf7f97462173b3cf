// A git hook that never ends, while the daemon is told to stop.

import assert from "node:assert/strict";
import { TestForest } from "../../support/forest.ts";
import { TestQueue } from "../../support/landings.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";

Deno.test("a hook that hangs does not keep the daemon from stopping, and the next one lands the task", async () => {
  await using forest = await TestForest.open();
  const { main, sandbox, daemon } = forest;
  const queue = new TestQueue(daemon, forest.repo.id);
  const [started, gate, done] = [fifo(sandbox, "started"), fifo(sandbox, "gate"), fifo(sandbox, "done")];
  const tree = await forest.create("work");
  tree.write({ "a.txt": "a\n" });
  main.hook("pre-commit", `echo > ${started}; cat ${gate} > /dev/null`);
  main.hook("post-commit", `rm "$0"; echo > ${done}`);
  await queue.join([tree]);
  await readPipe(started);

  assert.equal((await daemon.stop("SIGINT")).code, 0);
  await Promise.all([writePipe(gate), readPipe(done)]);
  assert.match(daemon.stderr, /Stopped without waiting/);
  await daemon.start();
  await queue.expect(tree, "landed");
  assert.equal(main.read("a.txt"), "a\n");
});
