// Both ways of watching directories keep the same promises.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Emitter } from "../../../protocol/emitter.ts";
import { directoriesUnder, openDirectoryWatch, RecursiveWatch } from "../../../core/repos/watch/directory_watch.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

for (const [name, open] of Object.entries({ native: openDirectoryWatch, recursive: () => new RecursiveWatch() })) {
  Deno.test(`the ${name} watch reports writes in its directories, also in one that was replaced`, async () => {
    await using sandbox = new Sandbox();
    const repo = TestRepo.create(sandbox, "shop", { "src/deep/a": "", "build/b": "", "read": "" });
    const directories = new Set(directoriesUnder(repo.path, new Set([join(repo.path, "build")])));
    using watch = open();
    assert(watch.watch(directories));
    // A watch is asked, and never calls.
    const ticks = new Emitter();
    const timer = setInterval(() => ticks.emit(), 10);
    sandbox.defer(() => clearInterval(timer));
    async function changesUpTo(last: string) {
      const seen = new Set<string>();
      await until(last, ticks, () => {
        for (const { path } of watch.drain()) seen.add(path.slice(repo.path.length + 1));
        return seen.has(last);
      });
      return [...seen];
    }

    repo.read("read");
    repo.write({ "build/b": "built", "src/deep/a": "edited" });
    assert.deepEqual(await changesUpTo("src/deep/a"), ["src/deep/a"]);

    await Deno.rename(join(repo.path, "src"), join(repo.path, "old"));
    repo.write({ "src/deep/a": "", "done": "" });
    await changesUpTo("done");
    assert(watch.watch(directories));
    repo.write({ "src/deep/new": "" });
    await changesUpTo("src/deep/new");
  });
}
