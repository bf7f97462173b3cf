import assert from "node:assert/strict";
import { join } from "node:path";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { untilGone } from "../../support/shims.ts";
import { TestTerminal } from "../../support/terminal.ts";
import { UserTerminal } from "../../support/user_terminal.ts";

const DETACH = "\x1c";
/** The alternate screen, a hidden cursor, margins, the mouse, bracketed paste and the other cursor keys. */
const TAKE_OVER = String.raw`printf '\e[?1049h\e[?25l\e[2;9r\e[?1003h\e[?1006h\e[?2004h\e[?1h%s\n' taken; read -r`;

/** A shell session, and the user at a terminal of their own. */
class Desk extends AsyncDisposableStack {
  readonly sandbox = this.use(new Sandbox());
  daemon!: TestDaemon;
  user!: UserTerminal;
  id = "";

  static async open(): Promise<Desk> {
    const desk = new Desk();
    desk.daemon = desk.use(await TestDaemon.start(desk.sandbox));
    desk.id = (await desk.daemon.startSession({ command: "bash" })).id;
    desk.user = desk.use(new UserTerminal(desk.sandbox));
    return desk;
  }

  get cliPid(): number {
    return Number(Deno.readTextFileSync(join(this.sandbox.home, "cli.pid")));
  }

  /** The shell compares the terminal's settings from before and after. */
  async attach(flags = ""): Promise<void> {
    const compare = `s=$?; [ "$was" = "$(stty -g)" ] && echo restored; (exit $s)`;
    this.user.run(`was=$(stty -g); arboretum attach ${this.id.slice(0, 5)} ${flags}; ${compare}`);
    await this.user.untilLine("$");
  }
}

Deno.test("a session is live in the user's terminal and on a phone at once, and follows a resize", async () => {
  await using desk = await Desk.open();
  const { user, daemon, id } = desk;
  await desk.attach();
  const phone = new TestTerminal(daemon.client, id, { cols: 40, rows: 20 });

  user.type("echo 庭 $(stty size)\r");
  await Promise.all([user.untilLine("庭 30 100"), phone.untilLine("庭 30 100")]);
  phone.run("echo phone $(stty size)");
  await user.untilLine("phone 20 40");
  user.type(`(trap 'echo now $(stty size)' WINCH; echo armed; while :; do sleep 0.05; done)\r`);
  await user.untilLine("armed");
  user.resize(90, 25);
  await user.untilLine("now 25 90");

  // Ctrl-C is the session's.
  user.type("\x03");
  await user.untilLine("$");
  user.type(DETACH);
  await user.untilLine("status 0");
  assert.match(user.text, /desk> was=/, "what was on the screen before is in the scrollback");
  assert.equal((await daemon.sessions())[0]!.status, "running");
});

const ENDINGS: Record<string, [status: number, end: (desk: Desk) => unknown]> = {
  "the detach key": [0, ({ user }) => user.type(DETACH)],
  "SIGTERM": [143, ({ cliPid }) => Deno.kill(cliPid, "SIGTERM")],
  "the program's exit": [7, ({ user }) => user.type("\r")],
  "a stop from elsewhere": [0, ({ daemon, id }) => daemon.api.delete(`/sessions/${id}`)],
  "the detach key while the daemon is away": [0, async ({ daemon, user }) => {
    await daemon.stop("SIGKILL");
    await user.untilLine(/Waiting for the daemon/);
    user.type(DETACH);
  }],
};

for (const [name, [status, end]] of Object.entries(ENDINGS)) {
  Deno.test(`the terminal is restored after ${name}`, async () => {
    await using desk = await Desk.open();
    const { user } = desk;
    const before = await user.modes();
    await desk.attach();
    user.type(`${TAKE_OVER}; exit 7\r`);
    await user.untilLine("taken");
    assert.notDeepEqual(await user.modes(), before);

    await end(desk);
    await user.untilLine(`status ${status}`);
    assert(user.lines.includes("restored"), user.text);
    assert.deepEqual(await user.modes(), before);
  });
}

Deno.test("it rides out a restart of the daemon, and drops what was typed meanwhile", async () => {
  await using desk = await Desk.open();
  const { user, daemon } = desk;
  await desk.attach("--detach-key ctrl-q");
  user.type("kept=42; echo set\r");
  await user.untilLine("set");

  await daemon.stop("SIGKILL");
  await user.untilLine(/Waiting for the daemon.*Ctrl-Q/);
  user.type("kept=lost\r");
  await daemon.start();
  await user.untilLine("$ kept=42; echo set");
  user.type("echo is $kept\r");
  await user.untilLine("is 42");
  user.type("\x11");
  await user.untilLine("status 0");
});

Deno.test("a query is answered once, by the shim, and a bare line feed stays one", async () => {
  await using desk = await Desk.open();
  const { user } = desk;
  await desk.attach();
  const script = String.raw`stty raw -echo; printf '\e[c\e[6nab\ncd\r\n'; read -rd . got; stty sane`;
  user.type(`${script}; echo answers $(printf %s "$got" | tr -dc cR)\r`);
  // The user's terminal has seen the queries by now, so an answer from it would come before the full stop.
  await user.untilLine("  cd");
  user.type(".");
  assert.equal(await user.untilLine(/^answers/), "answers cR");
});

Deno.test("a large paste goes in whole, and a flood comes out whole", async () => {
  await using desk = await Desk.open();
  const { user } = desk;
  await desk.attach();
  user.type("stty raw -echo; echo ready; n=$(head -c 300000 | wc -c); stty sane; echo; echo got $n\r");
  await user.untilLine("ready");
  user.type("庭".repeat(100_000));
  await user.untilLine("got 300000");

  let numbers = 0;
  user.xterm.onLineFeed(() => {
    const { active } = user.xterm.buffer;
    if (/^\d+$/.test(active.getLine(active.baseY + active.cursorY - 1)!.translateToString(true))) numbers++;
  });
  user.type("seq 50000; echo end\r");
  await user.untilLine("end");
  assert.equal(numbers, 50_000);
});

Deno.test("closing the terminal ends the attach and not the session", async () => {
  await using desk = await Desk.open();
  await desk.attach();
  await desk.user[Symbol.asyncDispose]();
  await untilGone(desk.cliPid);
  assert.equal((await desk.daemon.sessions())[0]!.status, "running");
});

Deno.test("it is refused without a terminal, from inside the session, and once that has ended", async () => {
  await using desk = await Desk.open();
  const { sandbox, user, daemon, id } = desk;
  const piped = await runCli(sandbox, ["attach", id]);
  assert.deepEqual([piped.code, /must be a terminal/.test(piped.stderr)], [1, true]);

  await desk.attach();
  user.type(`${sandbox.root}/*/arboretum attach ${id}\r`);
  await user.untilLine(/this terminal is that session/);
  await daemon.api.delete(`/sessions/${id}`);
  await user.untilLine("status 0");
  user.run(`arboretum attach ${id}`);
  await user.untilLine(/it has ended/);
  await user.untilLine("status 1");
});
