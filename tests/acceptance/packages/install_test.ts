import assert from "node:assert/strict";
import { join } from "node:path";
import { VERSION } from "../../../core/version.ts";
import { Rig } from "../../support/claude_rig.ts";
import { runCli } from "../../support/daemon.ts";
import { assertHooksWork, assertServesPages, serveWith, snapshotProject, tool } from "../../support/packages.ts";

Deno.test("installed from a git URL, it outlives its clone, and is upgraded under a live session", async (t) => {
  await using rig = new Rig();
  const { sandbox } = rig;
  const upstream = await snapshotProject(sandbox);
  const root = join(sandbox.home, "Sam's tools");
  sandbox.env.PATH = `${root}/bin:${sandbox.env.PATH}`;
  const env = { ...sandbox.env, DENO_INSTALL_ROOT: root };
  const install = async () => {
    const cwd = join(sandbox.root, "clone");
    upstream.git("clone", "--quiet", `file://${upstream.path}`, cwd);
    assert.match(
      await tool([Deno.execPath(), "task", "install"], { cwd, env, clearEnv: true }),
      /Installed .*arboretum/,
    );
    await Deno.remove(cwd, { recursive: true });
  };

  await install();
  sandbox.env.DENO_DIR = join(sandbox.root, "empty");
  await serveWith(rig, ["arboretum"]);
  const session = await rig.claude();
  const { pid } = await session.get();

  await t.step("it serves its pages, and a permission is answered through its hooks", async () => {
    await assertServesPages(rig.daemon);
    await assertHooksWork(rig, session, "before.txt");
  });

  await t.step("the old daemon still starts sessions once the program is replaced", async () => {
    upstream.commit("Release", { "deno.json": upstream.read("deno.json").replace(`"${VERSION}"`, '"99.0.0"') });
    await install();
    const { stdout } = await runCli(sandbox, ["doctor"], { program: ["arboretum"] });
    assert.match(stdout, new RegExp(`warn +Daemon +${VERSION} at .* this is 99.0.0\n +Fix: Restart`));
    assert.equal((await rig.daemon.startSession({ command: "bash" })).status, "running");
  });

  await t.step("the new daemon finds the session, its open dialog and its hooks", async () => {
    await session.prompt("@bash:touch during.txt");
    await session.dialog();
    await rig.daemon.restart("SIGTERM");
    assert.equal((await rig.daemon.api.get<{ version: string }>("/daemon")).version, "99.0.0");

    const { dialog } = await session.until(({ dialog }) => dialog?.detail === "touch during.txt");
    await session.choose(dialog!, "allow");
    await session.idle();
    assert(rig.has("during.txt"));
    await assertHooksWork(rig, session, "after.txt");
    assert.equal((await session.get()).pid, pid);
  });
});
