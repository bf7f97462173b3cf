import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { freeWorktree } from "../../../core/worktrees/disk/free.ts";
import { remove } from "../../../core/worktrees/removal.ts";
import { TestProject } from "../../support/project.ts";
import { TestAgents } from "../../support/turns.ts";

const PACKAGES = ["", "edited/", "cloned/", "linked/", "tracked/", "secret/"];
const FILES = {
  ".gitignore": ".env\nnode_modules\ntarget/\ndata/\n",
  "pyproject.toml": "",
  ...Object.fromEntries(PACKAGES.map((folder) => [`${folder}package.json`, "{}"])),
};
const INSTALLED = {
  "node_modules/big/index.js": randomBytes(200_000),
  ".venv/.gitignore": "*",
  ".venv/pyvenv.cfg": "",
  ".venv/lib/site.py": "",
};
const WORK = {
  ".env": "KEY=1",
  "data/local.db": "rows",
  "target/notes.txt": "No Cargo.toml lies beside this",
  "new.txt": "untracked",
  "edited/node_modules/.package-lock.json": "{}",
  "edited/node_modules/a/index.js": "patched",
  "cloned/node_modules/a/.git/HEAD": "ref",
  "tracked/node_modules/mine.js": "mine",
  "tracked/node_modules/other.js": "other",
  "secret/node_modules/.env": "KEY=2",
};

for (const place of ["worktrees", "trash"] as const) {
  Deno.test(`freeing in the ${place} deletes dependencies, and nothing that may be work`, async () => {
    await using project = await TestProject.open(FILES);
    const { services, main } = project;
    const task = (await project.create("task")).write({ ...INSTALLED, ...WORK });
    task.git("add", "--force", "tracked/node_modules/mine.js");
    await Deno.utime(join(task.path, "edited/node_modules/.package-lock.json"), 0, 0);
    main.write({ "node_modules/shared.js": "shared" });
    await Deno.symlink(join(main.path, "node_modules"), join(task.path, "linked/node_modules"));
    const id = place === "trash" ? (await remove(services, task.id, { force: true })).trashId : task.id;
    const free = (paths: string[]) =>
      place === "trash" ? services.trash.free(id, paths) : freeWorktree(services, id, paths);

    const [before] = (await services.disk.measure())[place];
    assert.deepEqual(Object.fromEntries(before!.dependencies.map((it) => [it.path, it.keptBecause])), {
      ".venv": null,
      "node_modules": null,
      "cloned/node_modules": "cloned/node_modules/a is a git repository",
      "edited/node_modules": "edited/node_modules/a/index.js has changed since the install",
      "secret/node_modules": "No install makes secret/node_modules/.env",
      "tracked/node_modules": "Git does not ignore tracked/node_modules/mine.js",
    });
    await assert.rejects(free(["node_modules", "target"]), /"target": it is not a dependency folder/);
    assert.deepEqual((await free([".venv"])).deleted.map(({ path }) => path), [".venv"]);
    const all = before!.dependencies.map(({ path }) => path);
    assert.deepEqual((await free(all)).deleted.map(({ path }) => path), ["node_modules"]);
    assert(before!.bytes! - (await services.disk.measure())[place][0]!.bytes! >= 200_000);

    if (place === "trash") await services.trash.restore(id);
    for (const [path, text] of Object.entries(WORK)) assert.equal(task.read(path), text);
    assert.deepEqual(["node_modules", ".venv", "linked/node_modules/shared.js"].map((it) => task.has(it)), [
      false,
      false,
      true,
    ]);
  });
}

Deno.test("a worktree is not freed during a turn, and what only its checkpoints hold is measured", async () => {
  await using project = await TestProject.open(FILES);
  using agents = new TestAgents(project);
  const task = (await project.create("task")).write(INSTALLED);
  const agent = agents.add(task);
  assert.equal((await project.services.disk.measure()).checkpoints[0]!.bytes, 0);
  await agent.begin("Draw");
  await assert.rejects(freeWorktree(project.services, task.id, ["node_modules"]), /the session ".*" is using it/);
  task.write({ "picture.bin": randomBytes(50_000) });
  await agent.end();
  assert(task.has("node_modules"));
  assert((await project.services.disk.measure()).checkpoints[0]!.bytes! > 50_000);
});
