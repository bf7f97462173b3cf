// The turns of the real Claude Code, however they start and end.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { List } from "../../../protocol/rest.ts";
import type { Turn, Undo } from "../../../protocol/turns.ts";
import type { Task } from "../../../protocol/worktrees.ts";
import { Rig } from "../../support/claude_rig.ts";
import { runCli } from "../../support/daemon.ts";
import { TestRepo } from "../../support/repo.ts";
import { bash } from "../../support/scripted_model.ts";
import { until } from "../../support/until.ts";

Deno.test("each turn is recorded with its prompt and its own changes, and Claude hears of a rewind", async (t) => {
  await using rig = await Rig.start({
    // In any other mode, older releases ask about `touch` whatever the rules say.
    settings: { permissions: { defaultMode: "acceptEdits", allow: ["Bash(touch:*)", "Bash(git:*)"] } },
    scripts: { twostep: () => [[bash("touch early.txt")], [bash("mkfifo late")]] },
  });
  const { daemon, model, sandbox } = rig;
  const main = TestRepo.create(sandbox, "shop", {
    "README.md": "# Shop\n",
    ".gitattributes": "README.md filter=pause\n",
  });
  const { id: repoId } = await daemon.api.post<{ id: string }>("/repos", { path: main.path });
  await daemon.api.patch(`/repos/${repoId}`, { setup: "touch by-setup.txt" });
  const { worktree } = await daemon.api.post<Task>("/tasks", { repoId, branch: "task", prompt: "@bash:touch one.txt" });
  const task = main.at(worktree.path);
  const route = `/worktrees/${worktree.id}`;
  const claude = rig.session((await daemon.untilSession(null, ({ command }) => command === "claude")).id);

  const changes = { on: (look: () => void) => daemon.client.watch(`turns:${worktree.id}`, look) };
  const turns = async () => (await daemon.api.get<List<Turn>>(`${route}/turns`)).items;
  let count = 0;
  /** Its prompt, its files and its caveats, but for a boundary that a loaded machine was too slow for. */
  const nextTurn = async () => {
    const wanted = ++count;
    const [turn] = await until(`turn ${wanted}`, changes, async () => {
      const all = await turns();
      return all.length === wanted && all[0]!.endedAt !== null && all;
    });
    const { prompt, firstFiles, caveats } = turn!;
    return [prompt, firstFiles.map(({ path }) => path).join(), ...caveats.filter((it) => !it.startsWith("missed_"))];
  };

  await t.step("the first, without what setup wrote", async () => {
    assert.deepEqual(await nextTurn(), ["@bash:touch one.txt", "one.txt"]);
    assert(task.has("by-setup.txt"));
  });

  await t.step("one that is interrupted, and one that fails", async () => {
    await claude.prompt("@twostep");
    await claude.dialog();
    await claude.post("interrupt");
    assert.deepEqual(await nextTurn(), ["@twostep", "early.txt"]);
    await claude.prompt("@400");
    assert.deepEqual(await nextTurn(), ["@400", ""]);
  });

  await t.step("one that ends while the daemon is down", async () => {
    await claude.prompt("@hold @bash:touch down.txt");
    await model.request("down.txt");
    await turns();
    await daemon.stop("SIGKILL");
    model.release();
    await model.request(({ prompt, step }) => prompt.includes("down.txt") && step === 1);
    await daemon.start();
    assert.deepEqual(await nextTurn(), ["@hold @bash:touch down.txt", "down.txt"]);
    await claude.idle();
  });

  await t.step("a rewind that the daemon is killed in is finished, and told once", async () => {
    await claude.prompt("@bash:git rm -q README.md");
    assert.deepEqual(await nextTurn(), ["@bash:git rm -q README.md", "README.md"]);
    await claude.idle();
    const turnId = (await turns())[0]!.id;
    // The filter runs while git writes the file, and waits there until the daemon is dead.
    const pipe = join(sandbox.home, "pipe");
    await new Deno.Command("mkfifo", { args: [pipe] }).output();
    main.git("config", "filter.pause.smudge", `cat ${pipe} -`);
    const rewinding = assert.rejects(daemon.api.post(`${route}/rewind`, { turnId }));
    const paused = await Deno.open(pipe, { write: true });
    await daemon.stop("SIGKILL").finally(() => paused.close());
    main.git("config", "--unset", "filter.pause.smudge");
    await rewinding;
    await daemon.start();
    const undo = await until(
      "the undo",
      changes,
      async () => (await daemon.api.get<List<Undo>>(`${route}/undos`)).items[0],
    );
    assert.equal(undo.state, "done");
    assert.equal(task.git("status", "--short", "README.md"), "");

    const timesTold = async (prompt: string) => {
      await claude.prompt(prompt);
      assert.deepEqual(await nextTurn(), [prompt, ""]);
      return (await model.request(prompt)).raw.split("the user has changed this worktree").length - 1;
    };
    assert.equal(await timesTold("@say:First"), 1);
    assert.equal(await timesTold("@say:Second"), 1);
  });

  await t.step("one with no hooks, whose prompt is read from the transcript without a typed note", async () => {
    const note = "[Arboretum] Since your last turn, the user has changed this worktree:";
    await rig.byHand(`cd ${task.path} && claude $'@hold @bash:touch unhooked.txt\\n\\n${note}'`);
    await model.request("unhooked.txt");
    await until("its start", changes, async () => (await turns()).length > count);
    model.release();
    assert.deepEqual(await nextTurn(), ["@hold @bash:touch unhooked.txt", "unhooked.txt"]);
    assert((await turns())[0]!.caveats.includes("missed_start"));
  });

  await t.step("one of a `claude` that was started by hand, and is told through its hook", async () => {
    assert.equal((await runCli(sandbox, ["hooks", "install"])).code, 0);
    await daemon.api.post(`${route}/discard`, { path: "one.txt" });
    await rig.byHand(`cd ${task.path} && claude '@bash:touch hand.txt'`);
    assert.deepEqual(await nextTurn(), ["@bash:touch hand.txt", "hand.txt"]);
    assert.match((await model.request("hand.txt")).raw, /Discarded the changes to one\.txt/);
  });
});
