// What holds while the daemon is down, and once it is back.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { PATHS, Rig } from "../../support/claude_rig.ts";
import { bash, PLAN } from "../../support/scripted_model.ts";

for (const path of PATHS) {
  Deno.test(`by ${path}: an open dialog keeps its id and its whole detail across restarts`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude({ prompt: "Build @bashlong", cols: 80, rows: 24 });
    const before = await claude.dialog();
    await claude.prompt("Afterwards");

    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await rig.daemon.restart(signal);
      const { dialog } = await claude.until(({ dialog }) => dialog);
      assert.deepEqual([dialog!.id, dialog!.detail, dialog!.openedAt], [before.id, before.detail, before.openedAt]);
    }
    await claude.choose(before, "allow");
    await claude.finished("Afterwards");
    assert(rig.has("the-very-end.txt"));
    assert.equal(rig.model.requests.filter(({ prompt }) => prompt === "Afterwards").length, 1);
  });
}

Deno.test("a plan that was held when the daemon died is approved through the screen", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Plan it @plan", permissionMode: "plan" });
  const before = await claude.dialog();
  await rig.daemon.restart();

  const { dialog } = await claude.until(({ dialog }) => dialog);
  assert.deepEqual([dialog!.id, dialog!.detail], [before.id, PLAN]);
  await claude.choose(before, "allow");
  assert.match((await rig.results(2))[1]!, /approved/);
});

Deno.test("a dialog that looks like the one before the restart, but is the next, is not taken for it", async () => {
  const allow = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
  // The user's own hook allows the first request when told to, and leaves the second alone.
  const command = `[ -e count.txt ] || { cat gate > /dev/null; echo '${JSON.stringify(allow)}'; }`;
  const count = () => [bash("echo ran >> count.txt")];
  await using rig = await Rig.start({
    settings: { hooks: { PermissionRequest: [{ hooks: [{ type: "command", command }] }] } },
    scripts: { twice: () => [count(), count()] },
  });
  await new Deno.Command("mkfifo", { args: ["gate"], cwd: rig.project }).output();
  const claude = await rig.claude({ prompt: "Count @twice" });
  const first = await claude.dialog();

  await rig.daemon.stop("SIGKILL");
  await Deno.writeTextFile(join(rig.project, "gate"), "");
  await rig.results();
  await rig.daemon.start();

  const second = await claude.dialog();
  assert.equal(second.detail, first.detail);
  await assert.rejects(claude.choose(first, "allow"), { code: "stale_dialog" });
  await claude.choose(second, "deny", "Once is enough");
  await claude.finished();
  assert.equal(await Deno.readTextFile(join(rig.project, "count.txt")), "ran\n");
});

Deno.test("with no daemon, a turn runs on with no hook error, and is found finished and unread", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Wait @hold then @bash:pwd" });
  await rig.model.request("Wait");
  await rig.daemon.stop("SIGKILL");
  rig.model.release();
  await rig.results();
  await rig.daemon.start();

  assert.equal((await claude.finished()).unread, true);
  assert.doesNotMatch(await claude.terminal().shows(/Done\./), /hook|error/i);
});

Deno.test("after a restart, the second of two Reads is not taken for the first, whose file has the same name", async () => {
  await using rig = await Rig.start();
  const files = ["apples", "pears"].map((name) => join(rig.sandbox.root, name, "config"));
  for (const file of files) {
    await Deno.mkdir(dirname(file));
    await Deno.writeTextFile(file, `the secret of ${file}`);
  }
  const claude = await rig.claude({ prompt: `Read them @read:${files.join(" ")}` });
  await claude.dialog();
  await rig.daemon.restart();
  const first = (await claude.until(({ dialog }) => dialog)).dialog!;
  const other = files.find((file) => !first.detail.includes(file))!;

  await claude.terminal().answer(/❯ 1\. Yes/, "1");
  const { dialog: second } = await claude.until(({ dialog }) => dialog && dialog.id !== first.id);
  assert.equal(second!.detail, `file_path: ${other}`);
  await assert.rejects(claude.choose(first, "allow"), { code: "stale_dialog" });
  await claude.choose(second!, "deny", "Leave that one");
  await rig.model.request(({ raw }) => raw.includes("Leave that one"));
  assert(rig.model.requests.every(({ raw }) => !raw.includes(`the secret of ${other}`)));
});
