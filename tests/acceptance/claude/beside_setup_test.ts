// The real Claude Code, started while its worktree's setup runs.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { List } from "../../../protocol/rest.ts";
import type { Turn } from "../../../protocol/turns.ts";
import type { NewTask, Repo, SetupReport, Task } from "../../../protocol/worktrees.ts";
import { Rig } from "../../support/claude_rig.ts";
import { runCli } from "../../support/daemon.ts";
import { refused } from "../../support/forest.ts";
import { fifo, writePipe } from "../../support/pipes.ts";
import { TestRepo } from "../../support/repo.ts";
import { bash, tool } from "../../support/scripted_model.ts";
import { until } from "../../support/until.ts";

Deno.test("Claude starts beside setup, and only reads until that has succeeded", async (t) => {
  await using rig = await Rig.start({
    settings: { permissions: { defaultMode: "default", allow: ["Bash(dd:*)", "Bash(printenv:*)"] } },
    scripts: {
      work: (name, { cwd }) => [
        [tool("Read", { file_path: `${cwd}/README.md` })],
        // Older releases ask about `cp` whatever the rules say.
        [bash(`dd if=by-setup.txt of=${name}.txt`)],
      ],
    },
  });
  const { daemon, model, sandbox } = rig;
  const main = TestRepo.create(sandbox, "shop", { "README.md": "# Shop\n", "apps/my web/app.js": "" });
  const { id: repoId } = await daemon.api.post<Repo>("/repos", { path: main.path });
  const pipe = fifo(sandbox, "setup");
  const setup = `status=$(cat ${pipe}); echo "status $status"; touch by-setup.txt; exit $status`;
  await daemon.api.patch(`/repos/${repoId}`, { setup, agentBesideSetup: true });
  const endSetup = (status: number) => writePipe(pipe, String(status));

  async function start(request: Partial<NewTask>) {
    const { worktree: { id, path }, sessionId } = await daemon.api.post<Task>("/tasks", { repoId, ...request });
    const url = `/worktrees/${id}`;
    const topic = (name: "turns" | "setup") => ({
      on: (look: () => void) => daemon.client.watch(`${name}:${id}`, look),
    });
    const report = () => daemon.api.get<SetupReport>(`${url}/setup`);
    return {
      ...{ id, url, report, files: main.at(path), claude: rig.session(sessionId!) },
      held: () => until("the task", topic("setup"), async () => (await report()).heldSessionId === sessionId),
      /** Newest first: the files and the caveats of each, but for a boundary that a loaded machine was too slow for. */
      turns: (count: number) =>
        until(`${count} turns`, topic("turns"), async () => {
          const { items } = await daemon.api.get<List<Turn>>(`${url}/turns`);
          return items.length === count && items[0]!.endedAt !== null && items.map(({ firstFiles, caveats }) => [
            ...firstFiles.map(({ path }) => path),
            ...caveats.filter((it) => !it.startsWith("missed_")),
          ]);
        }),
    };
  }
  const results = (name: string, count: number) =>
    model.request(({ prompt, results }) => prompt.includes(`@work:${name}`) && results.length === count);

  await t.step("a command waits through a restart, and its turn has none of setup's files", async () => {
    const task = await start({ prompt: "@work:first" });
    assert.match((await results("first", 1)).results[0]!.text, /# Shop/);
    await task.held();
    await daemon.restart();
    assert.equal((await task.claude.get()).activity, "busy");
    await endSetup(0);
    await task.claude.finished();
    assert(task.files.has("first.txt"));
    assert.deepEqual(await task.turns(1), [["first.txt"]]);
    assert.equal(model.requests.filter(({ step }) => step === 0).length, 1);
    await daemon.api.delete(`/sessions/${task.claude.id}`);
  });

  await t.step("an edit waits through a failure and a retry, and then still asks", async () => {
    const task = await start({ prompt: "@write:asked.js" });
    await model.request("asked.js");
    await endSetup(1);
    await daemon.untilWorktree(task.id, ({ setup }) => setup === "failed");
    assert.equal((await daemon.api.post<Task>(`${task.url}/setup`)).sessionId, task.claude.id);
    assert.equal((await task.claude.get()).dialog, null);
    await endSetup(0);
    const dialog = await task.claude.dialog();
    assert.deepEqual([dialog.kind, task.files.has("by-setup.txt"), task.files.has("asked.js")], [
      "permission",
      true,
      false,
    ]);
    await daemon.api.delete(`/sessions/${task.claude.id}`);
  });

  await t.step("under a wrapper script, a failure is handed over in place of the waiting command", async () => {
    const real = Deno.realPathSync(rig.claudeBin);
    Deno.removeSync(rig.claudeBin);
    Deno.writeTextFileSync(rig.claudeBin, `#!/bin/sh\nexec ${real} "$@"\n`, { mode: 0o755 });
    const task = await start({ prompt: "@work:second" });
    await results("second", 1);
    await daemon.untilRecorded((await task.claude.get()).claudeSessionId, "second.txt");
    await refused(daemon.api.post(`${task.url}/setup/send`), 409, /has not failed/);
    await endSetup(3);
    await daemon.untilWorktree(task.id, ({ setup }) => setup === "failed");
    await daemon.api.post(`${task.url}/setup/send`);
    const { prompt } = await model.request("did not succeed");
    assert.match(prompt, /exit status 3.*touch by-setup.txt.*status 3.*go on with the task:\s+@work:second/s);
    assert.deepEqual(await task.turns(2), [["second.txt"], []]);
    await refused(daemon.api.post(`${task.url}/setup/send`), 409, /dealt with already/);
    await daemon.api.delete(`/sessions/${task.claude.id}`);
  });

  await t.step("with hooks turned off, the prompt itself waits", async () => {
    main.commit("No hooks", { ".claude/settings.json": '{ "disableAllHooks": true }' });
    const task = await start({ prompt: "@work:third" });
    const { outcome } = await task.claude.idle();
    const { waitingPrompt, heldSessionId } = await task.report();
    assert.deepEqual([outcome, waitingPrompt, heldSessionId], [null, "@work:third", undefined]);
    await endSetup(0);
    await task.claude.finished();
    assert(task.files.has("third.txt"));
    await daemon.api.delete(`/sessions/${task.claude.id}`);
  });

  await t.step("`new` starts in the subfolder that it is run in, and a resumed session too", async () => {
    await daemon.api.patch(`/repos/${repoId}`, { setup: "" });
    const command = "@bash:printenv ARBORETUM_FOLDER ARBORETUM_BRANCH";
    const { stdout } = await runCli(sandbox, ["new", "web", command], { cwd: join(main.path, "apps/my web") });
    const claude = rig.session(stdout.trim());
    const { cwd, results } = await model.request(({ prompt, step }) => prompt.includes("printenv") && step === 1);
    assert.deepEqual([cwd, results[0]!.text.trim()], [`${main.path}.worktrees/web/apps/my web`, "apps/my web\nweb"]);
    const { claudeSessionId } = await claude.finished();
    await daemon.api.delete(`/sessions/${claude.id}`);
    await rig.claude({ resume: claudeSessionId!, prompt: `Again ${command}` });
    const again = await model.request(({ prompt, step }) => prompt.includes("Again") && step === 1);
    assert.deepEqual([again.cwd, again.results[0]!.text], [cwd, results[0]!.text]);
  });
});
