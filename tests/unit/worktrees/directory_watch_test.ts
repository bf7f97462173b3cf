// Both ways of watching directories keep the same promises.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Emitter } from "../../../protocol/emitter.ts";
import { DirectoryTree } from "../../../core/repos/watch/directory_tree.ts";
import { Inotify } from "../../../core/repos/watch/inotify.ts";
import { RecursiveWatch } from "../../../core/repos/watch/recursive_watch.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

for (const Watch of Deno.build.os === "linux" ? [Inotify, RecursiveWatch] : [RecursiveWatch]) {
  Deno.test(`${Watch.name} reports writes in its directories, also in one that was replaced`, async () => {
    await using sandbox = new Sandbox();
    const repo = TestRepo.create(sandbox, "shop", { "src/deep/a": "", "build/b": "", "read": "" });
    const tree = new DirectoryTree(repo.path);
    await tree.update(new Set([join(repo.path, "build")]));
    const directories = new Set(tree.directories);
    using watch = new Watch();
    assert(await watch.watch(directories));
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
    assert(await watch.watch(directories));
    repo.write({ "src/deep/new": "" });
    await changesUpTo("src/deep/new");
  });
}

Deno.test("a tree follows folders that come, go, get ignored, or become repositories", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox, "shop", { "src/deep/a": "", "web/lib/b": "" });
  const tree = new DirectoryTree(repo.path);
  async function after(changed: string[], skipped: string[] = []) {
    for (const path of changed) tree.markOutdated(join(repo.path, path));
    await tree.update(new Set(skipped.map((path) => join(repo.path, path))));
    return [...tree.directories].map((path) => path.slice(repo.path.length + 1)).sort();
  }
  assert.deepEqual(await after([], ["src"]), ["", "web", "web/lib"]);
  assert.deepEqual(await after([]), ["", "src", "src/deep", "web", "web/lib"]);
  await Deno.rename(join(repo.path, "src"), join(repo.path, "app"));
  await Deno.symlink("app", join(repo.path, "src"));
  repo.git("init", "--quiet", "web");
  assert.deepEqual(await after(["src", "app", "web/.git"]), ["", "app", "app/deep", "web"]);
});
