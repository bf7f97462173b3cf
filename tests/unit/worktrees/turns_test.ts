import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { changeSettings } from "../../../core/repos/settings.ts";
import { rewind } from "../../../core/worktrees/checkpoints/rewind.ts";
import { remove } from "../../../core/worktrees/removal.ts";
import { startTaskFromTurn } from "../../../core/worktrees/turns/task_from_turn.ts";
import { MAX_TURNS, MAX_UNDOS, type Turn } from "../../../protocol/turns.ts";
import { fifo, writePipe } from "../../support/pipes.ts";
import { TestProject } from "../../support/project.ts";
import { stateOf, TestAgents } from "../../support/turns.ts";

const brief = (
  { prompt, firstFiles, caveats }: Turn,
) => [prompt, firstFiles.map(({ path }) => path).join(), ...caveats];

Deno.test("a turn holds what it changed, commits included, and none of the user's edits around it", async () => {
  await using project = await TestProject.open();
  using agents = new TestAgents(project);
  const task = await project.create("task");
  const agent = agents.add(task);
  await agent.turn("first", () => {
    task.commit("Work", { "a.txt": "1\n2\n" });
    task.write({ "b.txt": "b\n" });
  });
  task.write({ "mine.txt": "mine\n" });
  await agent.begin("second");
  task.write({ "a.txt": "1\n" });
  assert.partialDeepStrictEqual((await agent.turns())[0], { endedAt: null, files: 1, added: 0, removed: 1 });
  await agent.end();
  await agent.turn("/model", () => {});
  await agent.turn("nothing", () => {});
  const objects = task.git("count-objects");
  await agent.turn("nothing again", () => {});

  assert.deepEqual((await agent.turns()).map(brief), [
    ["nothing again", ""],
    ["nothing", ""],
    ["second", "a.txt"],
    ["first", "a.txt,b.txt"],
  ]);
  assert.equal(task.git("count-objects"), objects);
  assert.equal(task.git("status", "--short"), " M a.txt\n?? b.txt\n?? mine.txt");
  assert.doesNotMatch(task.git("stash", "list") + task.git("branch", "--all"), /arboretum/);
});

Deno.test("an overlap, hooks that are off and a checkpoint that fails are said, and stop no turn", async () => {
  await using project = await TestProject.open();
  using agents = new TestAgents(project);
  const task = await project.create("task");
  const [one, other] = [agents.add(task), agents.add(task)];
  await one.turn("long", () => other.turn("short", () => task.write({ "a.txt": "a" })));
  await one.begin("typed", { hasHooks: false });
  task.write({ "b.txt": "b" });
  await one.end();
  task.git("config", "filter.broken.clean", "false");
  task.git("config", "filter.broken.required", "true");
  const failed = await one.turn("failing", () => task.write({ ".gitattributes": "* filter=broken\n" }));

  assert.deepEqual((await one.turns()).map(brief), [
    ["failing", "", "unknown"],
    ["typed", "b.txt", "missed_start"],
    ["short", "a.txt", "overlap"],
    ["long", "a.txt", "overlap"],
  ]);
  await assert.rejects(project.services.turns.range(task.id, failed.id), { code: "no_checkpoint" });
});

Deno.test("a turn beside a running setup says so", async () => {
  await using project = await TestProject.open();
  using agents = new TestAgents(project);
  const { services, repoId } = project;
  const task = await project.create("task");
  const gate = fifo(project, "gate");
  await changeSettings(services.repos.tracker(repoId), { setup: `cat ${gate}` });
  await services.setup.run(task.id);
  const turn = await agents.add(task).turn("early", () => task.write({ "a.txt": "a" }));
  await writePipe(gate);
  assert.deepEqual(brief(turn), ["early", "a.txt", "setup"]);
});

Deno.test("turns that go on, end, or come and go while the daemon is down are each recorded once", async () => {
  await using project = await TestProject.open();
  using agents = new TestAgents(project);
  const task = await project.create("task");
  const agent = agents.add(task);
  await agent.turn("goes on", () => agents.restartDaemon(() => task.write({ "a.txt": "a" })));

  await agent.begin("ends");
  await agents.restartDaemon(() => {
    task.write({ "b.txt": "b" });
    agent.writes(["reply", "Done."]);
    agent.busySince = undefined;
  });
  await agents.restartDaemon(() => {
    task.write({ "c.txt": "c" });
    agent.writes(["prompt", "unseen"], ["reply", "Done."], ["prompt", "unseen too"], ["reply", "Done."]);
  });
  await agents.restartDaemon();

  assert.deepEqual((await agent.turns()).map(brief), [
    ["unseen too", "", "unknown"],
    ["unseen", "c.txt", "missed_start", "missed_end", "later_turns"],
    ["ends", "b.txt", "missed_end"],
    ["goes on", "a.txt"],
  ]);
});

Deno.test("a 2 GB file and a nested repository are left out, and a rewind names them", async () => {
  await using project = await TestProject.open();
  using agents = new TestAgents(project);
  const task = await project.create("task");
  const turn = await agents.add(task).turn("big", () => {
    task.write({ "video.mp4": "", "small.txt": "s", "vendor/lib.txt": "lib" }).git("init", "--quiet", "vendor");
    truncateSync(join(task.path, "video.mp4"), 2 * 1024 ** 3);
  });
  assert.partialDeepStrictEqual(turn.firstFiles, [{ path: "small.txt" }, { path: "video.mp4", content: "unread" }]);

  const { skipped } = await rewind(project.services, task.id, turn.id);
  assert.deepEqual(skipped, [{ path: "video.mp4", reason: "too_large" }, { path: "vendor", reason: "repository" }]);
  assert.deepEqual(["video.mp4", "vendor/lib.txt", "small.txt"].map((it) => task.has(it)), [true, true, false]);
});

Deno.test("a new task starts before or after a turn, with its commits and uncommitted work", async () => {
  await using project = await TestProject.open();
  const task = await project.create("task");
  task.commit("Work", { "a.txt": "a" });
  task.write({ "staged.txt": "s" }).git("add", "staged.txt");
  const before = stateOf(task.write({ "untracked.txt": "u" }));
  using agents = new TestAgents(project);
  const turn = await agents.add(task).turn("more", () => task.commit("More", { "b.txt": "b" }));
  project.sessions.list = () => [];

  const source = { worktreeId: task.id, turnId: turn.id };
  for (const [from, wanted] of [["before", before], ["after", stateOf(task)]] as const) {
    const { worktree } = await startTaskFromTurn(project.services, source, { from, prompt: "again", branch: from });
    assert.deepEqual(stateOf(project.checkout(worktree)), { ...wanted, head: wanted.head.replace("task", from) });
    assert.equal(worktree.base, "main");
  }
  assert.deepEqual(project.sessions.prompts, ["again", "again"]);
  await assert.rejects(startTaskFromTurn(project.services, source, { branch: "after" }), { code: "branch_taken" });
});

Deno.test("checkpoints outlast the trash and git gc, and go with their worktree or past the limit", async () => {
  await using project = await TestProject.open();
  using agents = new TestAgents(project);
  const task = await project.create("task");
  const { services, main } = project;
  const before = stateOf(task.write({ "draft.txt": "only in the checkpoint" }));
  const turn = await agents.add(task).turn("work", () => task.write({ "draft.txt": null }));
  const refs = () => main.git("for-each-ref", "refs/arboretum/checkpoints").split("\n").filter(Boolean).length;

  const { trashId } = await remove(services, task.id, { force: true });
  const successor = await project.create("task-2");
  main.git("gc", "--quiet", "--prune=now");
  assert.deepEqual(await services.turns.list(successor.id), []);
  const restored = project.checkout(await services.trash.restore(trashId));
  await rewind(services, restored.id, turn.id);
  assert.deepEqual(stateOf(restored), before);

  const record = { ...services.turns.get(restored.id, turn.id), before: null, after: null };
  for (let count = 1; count <= MAX_TURNS; count++) {
    await services.checkpoints.saveTurn(restored.id, { ...record, id: `${count}`, startedAt: turn.startedAt + count });
  }
  assert.equal((await services.turns.list(restored.id)).at(-1)?.id, "1");
  assert.equal(refs(), 2, "the undo still needs both");
  const [undo] = services.checkpoints.undosOf(restored.id);
  for (let count = 1; count <= MAX_UNDOS; count++) {
    await services.checkpoints.saveUndo(restored.id, { ...undo, id: `${count}`, at: undo.at + count });
  }
  assert.equal(services.checkpoints.undosOf(restored.id)[0].id, "1");

  await services.trash.purge((await remove(services, restored.id, { force: true })).trashId);
  assert.equal(refs(), 0);
  assert.deepEqual(project.opened.store.table("turns").values(), []);
});
