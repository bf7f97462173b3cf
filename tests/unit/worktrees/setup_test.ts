// Around setup: subfolders, files to copy, changed lock files, a failure for the agent, and the gate's time limit.

import assert from "node:assert/strict";
import { join } from "node:path";
import { gateCommand } from "../../../core/agents/claude/hooks/setup_gate.ts";
import { changeSettings } from "../../../core/repos/settings.ts";
import { shellWords } from "../../../core/self.ts";
import { sessionPlaces } from "../../../core/worktrees/session_places.ts";
import { update } from "../../../core/worktrees/update.ts";
import { FILES } from "../../support/forest.ts";
import { TestProject } from "../../support/project.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

Deno.test("a task's subfolder, its copied files, and its setup after an update or a failure", async (t) => {
  await using project = await TestProject.open({ ...FILES, "apps/web/yarn.lock": "1" });
  const { main, services, repoId, sessions } = project;
  const { tasks, worktrees, setup } = services;
  const configure = (change: object) => changeSettings(services.repos.tracker(repoId), change);
  const untilSetup = (id: string, state: string | null) =>
    until(`setup to be ${state}`, worktrees.changed, () => worktrees.get(id).setup === state);

  await t.step("a folder that the base lacks makes no worktree", async () => {
    for (const folder of ["../shop", "/etc", "apps/nope", "README.md"]) {
      await assert.rejects(tasks.start({ repoId, folder }), { code: "no_folder", message: new RegExp(folder) });
    }
    assert.equal(worktrees.list().length, 1);
  });

  main.write({ ".env": "", "node_modules/a.txt": "", "untracked.txt": "", ".worktreeinclude": "a.txt\n" });
  await configure({ setup: 'echo "$ARBORETUM_FOLDER" >> ../told', copyFiles: "# Mine\r\n .env \r\nuntracked.txt\r\n" });
  const { worktree } = await tasks.start({ repoId, branch: "web", folder: " ./apps/web/ " });
  const tree = project.checkout(worktree);
  await untilSetup(tree.id, null);
  main.write({ "untracked.txt": null, ".worktreeinclude": null });

  await t.step("scripts are told the folder, and both lists of ignored files count", () => {
    assert.equal(tree.read("../told"), "apps/web\n");
    assert.equal(tree.git("ls-files", "--others"), ".env\nnode_modules/a.txt");
  });

  await t.step("only an update that changes a lock file offers setup, and none runs it", async () => {
    main.commit("Words", { "README.md": "More" });
    await update(services, tree.id);
    assert.equal(worktrees.get(tree.id).setup, null);
    await configure({ setupCanRerun: true });
    main.commit("Upgrade", { "apps/web/yarn.lock": "2" });
    await update(services, tree.id);
    const { state, lockFiles } = await setup.report(tree.id);
    assert.deepEqual([state, lockFiles, tree.read("../told")], ["offered", ["apps/web/yarn.lock"], "apps/web\n"]);
  });

  await t.step("sessions start at the top once the folder leads elsewhere", async () => {
    const places = sessionPlaces(project.opened, services);
    const folder = join(tree.path, "apps/web");
    assert.equal(await places.directoryOf(tree.id), folder);
    Deno.removeSync(folder, { recursive: true });
    Deno.symlinkSync(project.home, folder);
    assert.equal(await places.directoryOf(tree.id), tree.path);
  });

  await t.step("a failure goes to the agent once, with the task that waited", async () => {
    await configure({ setup: "echo '``` no database'; exit 4" });
    const { id } = (await tasks.start({ repoId, prompt: "Add coupons" })).worktree;
    await untilSetup(id, "failed");
    const before = sessions.prompts.length;
    const taps = await Promise.allSettled([setup.handToAgent(id), setup.handToAgent(id)]);
    assert.deepEqual([taps.map(({ status }) => status), sessions.prompts.length], [
      ["fulfilled", "rejected"],
      before + 1,
    ]);
    assert.match(sessions.prompts.at(-1)!, /exit status 4.*\n````\n``` no database\n````\n.*Add coupons$/s);
    const { state, handedOver, waitingPrompt } = await setup.report(id);
    assert.deepEqual([state, handedOver, waitingPrompt], ["offered", true, null]);
  });
});

Deno.test("the gate refuses a call that has waited too long, and otherwise decides nothing", async () => {
  await using sandbox = new Sandbox();
  const file = join(sandbox.root, "it's $a gate");
  const call = async () => {
    const args = ["-c", gateCommand(shellWords([file]), 0)];
    const { code, stdout } = await new Deno.Command("sh", { args, env: sandbox.env, clearEnv: true, stdin: "null" })
      .output();
    return [code, stdout.length];
  };
  assert.deepEqual(await call(), [0, 0]);
  Deno.writeTextFileSync(file, "");
  assert.deepEqual(await call(), [2, 0]);
});
