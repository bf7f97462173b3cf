import assert from "node:assert/strict";
import { join } from "node:path";
import { VERSION } from "../../../core/version.ts";
import { Rig } from "../../support/claude_rig.ts";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { UserTerminal } from "../../support/user_terminal.ts";

Deno.test("a task is started, listed, prompted and stopped by its branch", async () => {
  await using rig = await Rig.start();
  TestRepo.create(rig.sandbox);
  const cli = (...args: string[]) => runCli(rig.sandbox, args, { cwd: join(rig.project, "src") });
  await rig.daemon.startSession({ command: "bash" });

  const created = await cli("new", "fix/cart", "@bash:touch built.txt");
  assert.match(created.stderr, /^Created fix\/cart in \//);
  const session = rig.session(created.stdout.trim());
  const dialog = await session.dialog();
  const [, first, second] = (await cli("ls")).stdout.split("\n");
  assert.match(first!, new RegExp(`^${session.id.slice(0, 8)}  waiting  shop/fix/cart +.*: touch built.txt$`));
  assert.match(second!, /running/);
  const [listed] = JSON.parse((await cli("ls", "--json")).stdout);
  assert.deepEqual([listed.id, listed.repo, listed.branch, listed.dialog.id], [
    session.id,
    "shop",
    "fix/cart",
    dialog.id,
  ]);

  // With a shell beside it, the branch still means Claude to all but stop.
  const shell = await rig.daemon.startSession({ command: "bash", worktreeId: listed.worktreeId });
  assert.match((await cli("stop", "fix/cart")).stderr, /fits 2 sessions/);
  assert.match((await cli("send", "fix/cart", "add", "a", "test")).stdout, /^Queued until/);
  await session.choose(dialog, "allow");
  await session.finished("You said: add a test");

  await session.prompt("@ask");
  await session.until(({ dialog }) => dialog?.questions);
  assert.match((await cli("ls")).stdout, /cart +Which database should we use\?$/m);

  await cli("stop", shell.id);
  assert.equal((await cli("stop", "shop/fix/cart")).code, 0);
  assert.equal((await session.get()).status, "exited");
  assert.doesNotMatch((await cli("ls")).stdout, /cart/);
  assert.match((await cli("ls", "--all")).stdout, /ended +shop\/fix\/cart/);
  assert.equal((await cli("send", "fix/cart", "more")).code, 1);
});

Deno.test("in a terminal, new asks about the setup hook, shows its output, and attaches to Claude", async () => {
  await using rig = await Rig.start();
  TestRepo.create(rig.sandbox, "shop", { ".arboretum.jsonc": '{ "setup": "echo installed $((6 * 7))" }' });
  await using user = new UserTerminal(rig.sandbox, { cwd: rig.project });
  user.run("arboretum new 'Round the total @bash:touch built.txt'");
  await user.untilLine(/Run these/);
  user.type("y\r");
  await user.untilLine(/Do you want to proceed/);

  const { id, cwd } = (await rig.daemon.sessions())[0]!;
  assert.match(cwd, /round-total/);
  await rig.session(id).choose(await rig.session(id).dialog(), "allow");
  await user.untilLine(/Done\./);
  user.type("\x1c");
  await user.untilLine("status 0");
  assert.match(user.text, /^installed 42$/m);

  user.run(`echo 'from a pipe' | arboretum send ${id}`);
  await rig.session(id).finished("You said: from a pipe");
});

Deno.test("new says why it cannot go on, and approves nothing unasked", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const outside = await runCli(sandbox, ["new", "fix"]);
  assert.equal(outside.code, 1);
  assert.match(outside.stderr, /git/);

  const repo = TestRepo.create(sandbox, "shop", { ".arboretum.jsonc": '{ "setup": "echo broken; exit 3" }' });
  const unasked = await runCli(sandbox, ["new", "one"], { cwd: repo.path });
  assert.equal(unasked.code, 1);
  assert.match(unasked.stderr, /echo broken; exit 3\n.*not approved. The task waits at http.*\/worktrees\//);

  const { repoId } = await daemon.untilWorktree(null, ({ setup }) => setup === "unapproved");
  await daemon.api.post(`/repos/${repoId}/approve`, { setup: "echo broken; exit 3", teardown: "" });
  const failed = await runCli(sandbox, ["new", "two"], { cwd: repo.path });
  assert.equal(failed.code, 1);
  assert.match(failed.stderr, /^broken\n.*exit status 3/m);
});

Deno.test("a name that fits two sessions, or none, stops nothing", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const { path: cwd } = TestRepo.create(sandbox);
  await daemon.api.post("/repos", { path: cwd });
  const start = () => daemon.startSession({ command: "bash", cwd });
  const [one, two] = [await start(), await start()];

  const both = await runCli(sandbox, ["stop", "main"]);
  assert.equal(both.code, 1);
  assert.match(both.stderr, new RegExp(`fits 2 sessions.*${one.id.slice(0, 8)}.*${two.id.slice(0, 8)}`, "s"));
  for (const name of ["", "mai"]) assert.match((await runCli(sandbox, ["stop", name])).stderr, /No session has/);
  assert.deepEqual((await daemon.sessions()).map(({ status }) => status), ["running", "running"]);

  await runCli(sandbox, ["stop", one.id.slice(0, 6)]);
  assert.equal((await runCli(sandbox, ["stop", "main"])).stdout, `Stopped ${two.id.slice(0, 8)}.\n`);
});

Deno.test("ls has colour only in a terminal that wants it, and a folder's name cannot act on that", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const cwd = join(sandbox.home, "\x1b]2;gotcha\x07");
  await Deno.mkdir(cwd);
  await daemon.startSession({ command: "bash", cwd });
  assert(!(await runCli(sandbox, ["ls"])).stdout.includes("\x1b"));

  for (const [command, isDim] of [["arboretum ls", true], ["NO_COLOR=1 arboretum ls", false]] as const) {
    await using user = new UserTerminal(sandbox, { cols: 200 });
    user.run(command);
    await user.untilLine("status 0");
    const header = user.xterm.buffer.active.getLine(user.lines.findIndex((line) => line.includes("WHERE")))!;
    assert.equal(header.getCell(12)!.isDim() !== 0, isDim);
    assert.match(user.text, /<U\+001B>\]2;gotcha/);
    assert.equal(user.title, "");
  }
});

Deno.test("open hands a session's page to the browser, and says when there is none", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const { id } = await daemon.startSession({ command: "bash" });
  const browser = sandbox.env.BROWSER = join(sandbox.root, "browser");
  const missing = await runCli(sandbox, ["open"]);
  assert.deepEqual([missing.code, missing.stdout], [1, `${daemon.url}/\n`]);
  assert.match(missing.stderr, /it was not found/);

  await Deno.writeTextFile(browser, '#!/bin/sh\nprintf %s "$1" > ~/opened\n', { mode: 0o755 });
  assert.equal((await runCli(sandbox, ["open", id.slice(0, 4)])).code, 0);
  assert.equal(await Deno.readTextFile(join(sandbox.home, "opened")), `${daemon.url}/sessions/${id}`);
});

Deno.test("with no daemon, help and the version work, and everything else fails with its cause", async () => {
  await using sandbox = new Sandbox();
  assert.equal((await runCli(sandbox, ["--version"])).stdout, `${VERSION}\n`);
  assert.match((await runCli(sandbox, ["attach", "--help"])).stdout, /--detach-key.*--data-dir/s);
  const failures = {
    "ls": /No daemon is running/,
    "--port=1 ls": /comes before its flags/,
    "lss": /no command "lss"/,
    "attach x --detach-key=q": /like ctrl-q/,
  };
  for (const [line, cause] of Object.entries(failures)) {
    const { code, stdout, stderr } = await runCli(sandbox, line.split(" "));
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, cause);
  }
});
