// What a finished card and To review are made from: a worktree's summary, its snooze, and what landing left out.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setSnoozed } from "../../../core/worktrees/snooze.ts";
import { manifestFlags } from "../../../core/worktrees/summary/manifests.ts";
import { looksSecret } from "../../../core/worktrees/summary/secrets.ts";
import { NO_AGENT, type SessionSummary } from "../../../protocol/sessions.ts";
import type { QueuedLanding } from "../../../protocol/landings.ts";
import { isWhollyLanded, tasksToReview } from "../../../protocol/to_review.ts";
import { TestProject } from "../../support/project.ts";

/** In two parts, so that no scanner takes this file for a leak. */
const MADE_UP_KEY = "AKIA" + "Q7W2E9R4T6Y1U3I5";

Deno.test("a summary marks what deserves a look, lists that first, and never quotes a secret", async () => {
  const tests = 'test("adds", f);\ntest("rounds", f);\n';
  await using project = await TestProject.open({
    "package.json": '{ "dependencies": { "preact": "10" } }',
    "tests/gone.js": "check();\n",
    "fewer.test.js": tests,
    "skipped.test.js": `// Of tax\n${tests}`,
    "renamed.test.js": 'it("was", f);\n',
  });
  const tree = await project.create("work");
  rmSync(join(tree.path, "tests/gone.js"));
  tree.commit("Some of it", {
    "package.json": '{ "dependencies": { "preact": "11", "left-pad": "1" }, "scripts": { "postinstall": "x" } }',
    "fewer.test.js": 'test("adds", f);\n',
    "skipped.test.js": `// Of tax\n${tests.replace('test("rounds', 'test.skip("rounds')}`,
    "renamed.test.js": 'it("is", f);\n',
  });
  tree.write({
    ".github/workflows/ci.yml": "on: push\n",
    ".husky/pre-push": "true\n",
    ".codex/config.toml": "\n",
    "a.js": "items.skip(2);\n",
  });
  tree.write({ "z.js": `\nconst id = "${MADE_UP_KEY}";\n`, ".env.example": "TOKEN=\n" });
  await project.row(tree);

  const summary = await project.services.summaries.of(tree.id);
  assert.deepEqual(summary.flags.map(({ kind, path, detail }) => [kind, path, detail].join(" ").trim()), [
    "secret z.js line 2",
    "hook .codex/config.toml",
    "ci .github/workflows/ci.yml",
    "hook .husky/pre-push",
    "test_deleted fewer.test.js 1 test fewer",
    "dependency package.json left-pad",
    "hook package.json postinstall",
    "test_skipped skipped.test.js line 3",
    "test_deleted tests/gone.js",
  ]);
  assert.deepEqual([summary.fileCount, summary.files[0]?.path, summary.files[0]?.added], [11, "z.js", 2]);
  assert(!JSON.stringify(summary).includes(MADE_UP_KEY));

  tree.write({ "z.js": "const id = env.ID;\n" });
  await project.row(tree);
  assert.equal((await project.services.summaries.of(tree.id)).flags[0]?.kind, "hook");
});

Deno.test("new dependencies are named in each kind of manifest, and a placeholder is no secret", () => {
  const added = (path: string, before: string, after: string) => manifestFlags(path, before, after)[0]?.detail;
  const cargo = '[package]\nname = "a"\n[dependencies]\nserde = "1"\n';
  assert.equal(
    added("Cargo.toml", cargo, `${cargo}rand = "1"\n[dev-dependencies.tokio]\nversion = "1"\n`),
    "rand, tokio",
  );
  assert.equal(added("pyproject.toml", "", '[project]\nname = "a"\ndependencies = [\n "httpx[h2]>=1",\n]\n'), "httpx");
  assert.equal(added("api/requirements.txt", "flask==1\n", "flask==2\n# why\nrich\n"), "rich");
  assert.equal(added("go.mod", "", "module a\nrequire (\n\tb.org/c v1.0.0\n\td.org/e v1 // indirect\n)\n"), "b.org/c");
  assert.equal(added("package.json", "{", "not JSON"), undefined);

  const secrets = [
    'apiKey: "f3a9c1d27b8e4f60a5"',
    "DB_PASSWORD=k2j4h5g6f7d8s9a0q1",
    "postgres://app:h7Gk29sLq@db/shop",
  ];
  const harmless = ['token = "your-token-here-123"', "const token = readToken2(request);", "postgres://app:${PW1}@db"];
  assert.deepEqual([...secrets, ...harmless].filter(looksSecret), secrets);
});

Deno.test("a snooze outlasts a restart and a commit, and ends for good with new work", async () => {
  await using project = await TestProject.open();
  const tree = await project.create("work");
  tree.write({ "new.txt": "one\n" });
  assert.equal((await setSnoozed(project.services, tree.id, true)).snoozed, true);
  await project.reopen(() => tree.commit("Add it", {}));
  project.main.commit("Move on", { "other.txt": "other\n" });
  assert.equal((await project.row(tree)).snoozed, true);
  for (const content of ["two\n", "one\n"]) {
    tree.write({ "new.txt": content });
    assert.equal((await project.row(tree)).snoozed, undefined);
  }
  await setSnoozed(project.services, tree.id, true);
  assert.equal((await setSnoozed(project.services, tree.id, false)).snoozed, undefined);
});

Deno.test("a task is to review while no agent works on it, until all that it holds has landed", async () => {
  await using project = await TestProject.open({ "config.txt": "as released\n" });
  const tree = await project.create("work");
  const state = async (...sessions: SessionSummary[]) => {
    const row = await project.row(tree);
    return tasksToReview([row], sessions).length > 0 ? "to review" : isWhollyLanded(row) ? "landed" : "neither";
  };
  const agent = { ...NO_AGENT, command: "claude", status: "running", worktreeId: tree.id } as SessionSummary;
  assert.equal(await state(), "neither");
  tree.commit("Work", { "new.txt": "one\n" });
  assert.equal(await state({ ...agent, activity: "busy" }), "neither");
  assert.equal(await state({ ...agent, activity: "idle" }), "to review");
  const backWithAgent = { ...await project.row(tree), landing: { state: "fixing" } as QueuedLanding };
  assert.deepEqual(tasksToReview([backWithAgent], []), []);

  tree.git("init", "--quiet", "vendor");
  await project.land(tree);
  assert.equal(await state(), "to review");
  rmSync(join(tree.path, "vendor"), { recursive: true });
  assert.equal(await state(), "landed");
  tree.git("update-index", "--assume-unchanged", "config.txt");
  tree.write({ "config.txt": "edited\n" });
  assert.equal(await state(), "to review");
});
