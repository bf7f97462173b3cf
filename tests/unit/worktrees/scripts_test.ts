// Setup and teardown under their shims, and the Claude that waits for them.

import assert from "node:assert/strict";
import { changeSettings } from "../../../core/repos/settings.ts";
import { readableOutput } from "../../../core/scripts/output.ts";
import { remove } from "../../../core/worktrees/removal.ts";
import { askToResolve } from "../../../core/worktrees/resolve.ts";
import type { RepoSettings, Worktree } from "../../../protocol/worktrees.ts";
import { fifo, readPipe, writePipe } from "../../support/pipes.ts";
import { TestProject } from "../../support/project.ts";
import { shimOf, untilGone } from "../../support/shims.ts";
import { until } from "../../support/until.ts";

function configure({ services, repoId }: TestProject, settings: Partial<RepoSettings>): Promise<void> {
  return changeSettings(services.repos.tracker(repoId), settings);
}

function untilSetup({ services: { worktrees } }: TestProject, id: string, state: Worktree["setup"]): Promise<unknown> {
  return until(`setup to be ${state}`, worktrees.changed, () => worktrees.get(id).setup === state);
}

Deno.test("setup has a terminal for output and none for input, and goes on while there is no daemon", async () => {
  await using project = await TestProject.open();
  const [gate, done] = [fifo(project, "gate"), fifo(project, "done")];
  await configure(project, {
    setup: `test -t 1; read line || echo no input; read line </dev/tty 2>/dev/null || echo no keys
      printf 'half\\rall \\033[32mgreen\\033[0m\\tdone\\n'; printf '%0300d\\n' 0; cat ${gate}; echo > ${done}`,
  });
  const { worktree: { id } } = await project.services.tasks.start({ repoId: project.repoId, prompt: "Go" });
  await project.reopen();
  assert.equal(project.services.worktrees.get(id).setup, "running");
  await project.reopen(() => Promise.all([writePipe(gate, "later\n"), readPipe(done)]));

  await untilSetup(project, id, null);
  const { output, styledOutput } = await project.services.setup.report(id);
  assert.equal(output, `no input\nno keys\nall green       done\n${"0".repeat(300)}\nlater\n`);
  assert(styledOutput.includes("\x1b[32mgreen"), styledOutput);
  assert.deepEqual(project.sessions.prompts, ["Go"]);
});

Deno.test("a server that setup starts can print long after it, and its shim goes when it does", async () => {
  await using project = await TestProject.open();
  const [request, answer] = [fifo(project, "request"), fifo(project, "answer")];
  await configure(project, {
    setup: `ps -o ppid= -p $PPID > ../wrapper; (cat ${request}; echo logged; echo served > ${answer}) &`,
  });
  const tree = await project.create("work");
  await untilSetup(project, tree.id, null);
  const shim = shimOf({ pid: Number(tree.read("../wrapper")) });
  await project.reopen();
  await project.services.setup.stop(tree.id);
  await writePipe(request);
  assert.equal(await readPipe(answer), "served\n");
  await untilGone(shim);
  assert.equal((await project.services.setup.report(tree.id)).output, "logged\n");
});

Deno.test("a setup whose shim is killed ends with it, and says so", async () => {
  await using project = await TestProject.open();
  const [started, alive] = [fifo(project, "started"), fifo(project, "alive")];
  await configure(project, { setup: `exec 3>${alive}; ps -o ppid= -p $PPID > ${started}; sleep 600` });
  const ended = readPipe(alive);
  const { id } = await project.create("work");
  Deno.kill(shimOf({ pid: Number(await readPipe(started)) }), "SIGKILL");
  await Promise.all([ended, untilSetup(project, id, "failed")]);
  assert.match((await project.services.setup.report(id)).error!, /was cut short/);
});

Deno.test("no Claude starts past a failed setup, and however often it is asked for, one starts", async () => {
  await using project = await TestProject.open();
  const { services, sessions, main } = project;
  await configure(project, { setup: "test -e ../ready" });
  const tree = project.checkout((await services.tasks.start({ repoId: project.repoId, prompt: "Go" })).worktree);
  await untilSetup(project, tree.id, "failed");
  await assert.rejects(services.worktreeSessions.tell(tree.id, "Comments"), { code: "setup_unfinished" });
  assert.deepEqual(sessions.list(), []);

  await sessions.create({ command: "claude", worktreeId: tree.id, prompt: "By hand" });
  await services.setup.retry(tree.write({ "../ready": "" }).id);
  await untilSetup(project, tree.id, null);
  assert.deepEqual([sessions.list().length, sessions.prompts.splice(0)], [1, ["By hand", "Go"]]);

  await sessions.end("session-1");
  tree.commit("Mine", { "README.md": "mine" });
  main.commit("Theirs", { "README.md": "theirs" });
  const ask = () => askToResolve(services, tree.id);
  const [first, ...others] = [...await Promise.all([ask(), ask()]), await ask()];
  assert.deepEqual([others, sessions.list().length, sessions.prompts.length], [[first, first], 1, 1]);
  sessions.list()[0]!.outcome = { kind: "finished", message: "I gave up", at: Date.now() };
  await ask();
  assert.equal(sessions.prompts.length, 2, "once Claude has answered, asking again is a new request");
});

Deno.test("teardown can be stopped, and setup is offered after Restore", async () => {
  await using project = await TestProject.open();
  const { services } = project;
  const entered = fifo(project, "entered");
  await configure(project, { setup: "echo up >> ../log", teardown: `echo dropping; echo > ${entered}; sleep 600` });
  const tree = await project.create("work");
  await untilSetup(project, tree.id, null);
  const removal = remove(services, tree.id);
  await readPipe(entered);
  const key = { worktreeId: tree.id, name: "teardown" } as const;
  await until("teardown to be watched", services.scripts.changed, () => services.scripts.isRunning(key));
  await services.scripts.stop(key);
  const { trashId, warning } = await removal;
  assert.equal(warning, "The teardown hook was stopped\ndropping");

  assert.deepEqual([(await services.trash.restore(trashId)).setup, tree.read("../log")], ["offered", "up\n"]);
  await services.setup.retry(tree.id);
  await untilSetup(project, tree.id, null);
  assert.equal(tree.read("../log"), "up\nup\n");
});

Deno.test("output is cut to whole lines from its end, and a title is not part of it", () => {
  const { output } = readableOutput(`first\n${"line\r\n".repeat(50_000)}\x1b]2;title\x07last\n\n\x1b[?25h`);
  assert.match(output, /^(line\n)+last\n$/);
  assert(output.length <= 64 * 1024 + 5);
});
