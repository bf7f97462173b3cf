import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AttentionItem } from "../../../protocol/attention.ts";
import type { PullRequestDraft } from "../../../protocol/pull_requests.ts";
import type { Task } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, refused, TestForest, type Tree } from "../../support/forest.ts";
import { TestGitHub } from "../../support/github.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

const GIT_HOOKS = ["post-checkout", "post-index-change", "reference-transaction", "pre-commit", "pre-push"];

Deno.test("a task from an issue or a pull request", async (t) => {
  await using model = new ScriptedModel();
  let github!: TestGitHub;
  await using forest = await TestForest.open({ ...FILES, ".worktreeinclude": ".env\n" }, async (it) => {
    github = it.use(new TestGitHub(it.sandbox));
    github.host(it.main.write({ ".env": "SECRET=1\n" }));
    await prepareClaude(it.sandbox, model, { trusted: [it.main.path] });
  });
  const start = (from: string, more = {}) => forest.api.post<Task>("/tasks", { repoId: forest.repo.id, from, ...more });
  const comments = [{ author: "bo", body: "Also in euros" }];
  github.addIssue({ title: "The total is wrong", author: "ana", body: "It says 41", comments });

  await t.step("what names nothing here is refused, and makes no worktree", async () => {
    await refused(start("the cart"), 400, /give the number of an issue or a pull request, or its link/);
    await refused(
      start("http://github.localhost/acme/blog/issues/1"),
      400,
      /is a clone of github.localhost\/acme\/shop/,
    );
    await refused(start("#99"), 404, /Could not resolve/);
    assert.equal((await forest.list()).length, 1);
  });

  await t.step("an issue is quoted to the agent, names the branch, and is closed by the pull request", async () => {
    const { worktree, sessionId } = await start("http://github.localhost/acme/shop/issues/1#issuecomment-5", {
      prompt: "Keep it small",
    });
    assert.equal(worktree.branch, "1-total-wrong");
    const { prompt } = await model.request("about issue #1");
    assert.match(prompt, /Keep it small\n[^]*quoted from GitHub[^]*> ana: It says 41\n\n> bo: Also in euros/);
    await forest.daemon.untilSession(sessionId, ({ outcome }) => outcome);
    const { title, body } = await forest.api.get<PullRequestDraft>(`/worktrees/${worktree.id}/pull-request/draft`);
    assert.deepEqual([title, body], [
      "The total is wrong",
      "Keep it small\n\nThis task is about issue #1.\n\nCloses #1",
    ]);
    await forest.api.delete(`/sessions/${sessionId}`);
  });

  await t.step("a colleague's pull request is taken up on its own branch, as it is now", async () => {
    const pull = github.addPull({ branch: "tax", title: "Add tax", author: "ana" }, { "tax.ts": "20\n" });
    forest.main.git("fetch", "--quiet", "origin", "tax:tax");
    github.pushTo(pull, { "tax.ts": "21\n" });
    const { worktree, sessionId } = await start("2");
    assert.deepEqual([worktree.branch, worktree.pullRequest?.number, worktree.setup], ["tax", 2, null]);
    assert.equal(forest.tree(worktree).read("tax.ts"), "21\n");
    await forest.api.delete(`/sessions/${sessionId}`);
    await refused(start("2"), 409, /the worktree "tax" holds it already/);
  });

  const ran = join(forest.sandbox.root, "ran");
  let fork!: Tree;

  await t.step("in a fork's, nothing is copied, run or started: not even git's hooks", async () => {
    const script = `echo "$0" >> ${ran}`;
    await forest.configure({ setup: "sh install.sh", check: script, run: script, teardown: script });
    forest.main.git("config", "core.hooksPath", ".hooks");
    forest.main.write({ ".hooks/post-checkout": "#!/bin/sh\nsh install.sh\n" });
    Deno.chmodSync(join(forest.main.path, ".hooks/post-checkout"), 0o755);
    for (const name of GIT_HOOKS) {
      github.colleague.write({ [`.hooks/${name}`]: `#!/bin/sh\n${script}\n` });
      Deno.chmodSync(join(github.colleague.path, ".hooks", name), 0o755);
    }
    github.addPull({ branch: "main", fork: "mallory", title: "Speed up" }, { "install.sh": `${script}\n` });
    const { worktree, sessionId } = await start("3");
    assert.deepEqual([worktree.branch, worktree.setup, sessionId], ["pr-3-speed-up", "untrusted", null]);
    fork = forest.tree(worktree);

    await forest.daemon.restart();
    await forest.expect(fork, { setup: "untrusted", ahead: 1 });
    assert((await forest.changes(fork)).files.some(({ path }) => path === "install.sh"));
    const requests: [string, object?][] = [
      [`${fork.url}/setup`],
      [`${fork.url}/setup`, { skip: true }],
      [`${fork.url}/check`],
      [`${fork.url}/run`],
      [`${fork.url}/push`],
      [`${fork.url}/update`],
      [`${fork.url}/commit`, { message: "Mine" }],
      [`${fork.url}/land`, { method: "merge" }],
      [`/repos/${forest.repo.id}/landings`, { worktreeIds: [fork.id] }],
      ["/sessions", { command: "claude", worktreeId: fork.id, prompt: "Hello" }],
      ["/sessions", { command: "bash", cwd: join(fork.path, ".hooks") }],
      ["/worktrees", { repoId: forest.repo.id, branch: "copy", base: "pr-3-speed-up" }],
    ];
    for (const [path, body] of requests) await refused(forest.api.post(path, body), 409, /code from a fork/);

    fork = await forest.restore(await forest.remove(fork, true));
    await forest.expect(fork, { setup: "untrusted" });
    assert.equal(existsSync(ran) && Deno.readTextFileSync(ran), false);
    assert.equal(fork.has(".env"), false);
    const items = await forest.list<AttentionItem>("/attention");
    assert(items.some(({ kind, worktreeId }) => kind === "setup" && worktreeId === fork.id));
  });

  await t.step("once it is trusted, it is set up and gets one agent, however often that is asked", async () => {
    await Promise.all([1, 2].map(() => forest.api.post(`${fork.url}/trust`)));
    assert.equal((await model.request("holds pull request #3")).cwd, fork.path);
    assert.deepEqual(Deno.readTextFileSync(ran).match(/install\.sh/g), ["install.sh"]);
    assert.equal(fork.read(".env"), "SECRET=1\n");
    assert.equal((await forest.daemon.sessions()).filter(({ worktreeId }) => worktreeId === fork.id).length, 1);
  });
});
