// Sessions outlive the daemon, and a damaged shim harms only its own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "../../../protocol/client.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { shimOf } from "../../support/shims.ts";
import { TestScreen, TestTerminal } from "../../support/terminal.ts";

const MODES =
  "\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[?1002;1006h\x1b[?1h\x1b]2;survivor\x07\x1b[Hheader\x1b[3;20r\x1b[3;1H";
const lines = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => `\x1b[3${index % 8}mline ${from + index} 漢字\x1b[m\r\n`).join("");

Deno.test("after kill -9 in mid-output, a new daemon has the same pid, screen and modes, input and exit", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const [first, second] = [MODES + lines(0, 100_000), lines(100_000, 200_000) + "done\r\n"];
  await Deno.writeTextFile(join(sandbox.home, "first"), first);
  await Deno.writeTextFile(join(sandbox.home, "second"), second);
  const { id, pid } = await daemon.startSession({ command: "bash" });

  // Unlike the test daemon's own client, this one stays open throughout, as a page does.
  const page = new Client(daemon);
  sandbox.defer(() => page.close());
  const terminal = new TestTerminal(page, id);
  await terminal.untilLine("$");
  terminal.run("mkfifo gate; stty -opost -echo; cat first gate second; read code; exit $code");
  await terminal.untilLine(/^line \d+/);
  await daemon.stop("SIGKILL");
  // The program gets here only if the shim goes on reading with no daemon.
  await Deno.writeTextFile(join(sandbox.home, "gate"), "");
  await daemon.start();

  const direct = new TestScreen();
  const newcomer = new TestTerminal(daemon.client, id);
  await Promise.all([direct.write(first + second), terminal.untilLine("done"), newcomer.untilLine("done")]);
  assert.deepEqual(await terminal.state(), await direct.state());
  assert.deepEqual(await newcomer.state(), await direct.state());
  assert.partialDeepStrictEqual(await daemon.api.get(`/sessions/${id}`), { pid, status: "running" });

  terminal.run("42");
  assert.equal((await daemon.untilSession(id, ({ status }) => status === "exited")).exitCode, 42);
});

Deno.test("an ended session keeps its status and last screen across restarts", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const { id } = await daemon.startSession({ command: "bash" });
  const live = new TestTerminal(daemon.client, id, { cols: 50, rows: 10 });
  live.run("echo last words");
  await live.untilLine(/^(\$ )?last words$/);
  await daemon.api.delete(`/sessions/${id}`);

  for (const signal of ["SIGKILL", "SIGTERM"] as const) {
    await daemon.restart(signal);
    const expected = { status: "exited", exitCode: null, signal: "SIGHUP", stopped: true, cutShort: false };
    assert.partialDeepStrictEqual(await daemon.api.get(`/sessions/${id}`), expected);
    const later = new TestTerminal(daemon.client, id);
    await later.untilLine(/^(\$ )?last words$/);
    assert.deepEqual(later.size, [50, 10]);
  }
});

Deno.test("a data directory too long for a socket works like any other", async () => {
  await using sandbox = new Sandbox();
  sandbox.dataDir = join(sandbox.root, "long".repeat(50), "data");
  await using daemon = await TestDaemon.start(sandbox);
  const { id } = await daemon.startSession({ command: "bash" });
  await daemon.restart();
  const terminal = new TestTerminal(daemon.client, id);
  await terminal.untilLine("$");
  terminal.run("exit 5");
  assert.equal((await daemon.untilSession(id, ({ status }) => status === "exited")).exitCode, 5);
});

Deno.test("a frozen shim is marked, holds nothing up, is not reaped by a restart, and recovers", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const [frozen, other] = await Promise.all([1, 2].map(() => daemon.startSession({ command: "bash" })));
  const shim = shimOf(frozen);
  using thaw = new DisposableStack();
  Deno.kill(shim, "SIGSTOP");
  thaw.defer(() => Deno.kill(shim, "SIGCONT"));
  await daemon.restart();

  const [waiting, working] = [frozen, other].map(({ id }) => new TestTerminal(daemon.client, id));
  await working.untilLine("$");
  const marked = await daemon.untilSession(frozen.id, ({ unresponsive }) => unresponsive);
  assert.partialDeepStrictEqual(marked, { status: "running", pid: frozen.pid });

  thaw.dispose();
  await daemon.untilSession(frozen.id, ({ unresponsive }) => !unresponsive);
  await waiting.untilLine("$");
});

Deno.test("a session inherits the daemon's environment, less what its launcher left", async () => {
  await using sandbox = new Sandbox();
  const leftovers = "npm_config_x INIT_CWD CLAUDECODE CLAUDE_CODE_CHILD_SESSION TMUX TMUX_PANE TERM_PROGRAM GIT_DIR";
  for (const name of leftovers.split(" ")) sandbox.env[name] = "leftover";
  Object.assign(sandbox.env, { TERM: "dumb", MINE: "é = kept" });
  await using daemon = await TestDaemon.start(sandbox);
  const terminal = new TestTerminal(daemon.client, (await daemon.startSession({ command: "bash" })).id);
  await terminal.untilLine("$");
  terminal.run(`echo "env: $TERM, $MINE, $(env | grep -c leftover)"`);
  assert.equal(await terminal.untilLine(/^env: /), "env: xterm-256color, é = kept, 0");
});
