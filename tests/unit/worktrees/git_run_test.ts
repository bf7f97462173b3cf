// The gateway to git, when git is stuck or finds a lock.

import assert from "node:assert/strict";
import { Git } from "../../../core/git/run.ts";
import { interceptGit } from "../../support/forest.ts";
import { fifo, readPipe } from "../../support/pipes.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("a hung git is stopped with its hook, says what it printed, and leaves no lock", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox).write({ "README.md": "changed" });
  const alive = fifo(sandbox, "alive");
  repo.hook("pre-commit", `trap '' TERM; exec 3>${alive}; echo linting; sleep 600`);
  const ended = readPipe(alive);
  const git = new Git(repo.path, sandbox.env, { quickMs: 1500, slowMs: 1500 });
  await assert.rejects(
    git.run(["commit", "--all", "--message", "x"], { slow: true }),
    /git commit was stopped after 1.5 s in .*\nlinting/,
  );
  await ended;
  assert(!repo.has(".git/index.lock"));
});

Deno.test("a process that a hook leaves running does not hold git's answer up", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox);
  const pipe = fifo(sandbox, "pipe");
  repo.hook("post-commit", `echo still here > ${pipe} &`);
  await new Git(repo.path, sandbox.env).run(["commit", "--allow-empty", "--message", "x"]);
  assert.equal(await readPipe(pipe), "still here\n");
});

Deno.test("a lock that is soon released is waited for, and one that stays is named", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox).write({ "a.txt": "", ".git/index.lock": "" });
  await assert.rejects(new Git(repo.path, sandbox.env).run(["add", "."]), /index.lock': File exists/);
  interceptGit(sandbox, "if [ -e ~/tried ]; then rm -f .git/index.lock; fi; touch ~/tried");
  await new Git(repo.path, sandbox.env).run(["add", "."]);
  assert.equal(repo.git("status", "--short"), "A  a.txt");
});
