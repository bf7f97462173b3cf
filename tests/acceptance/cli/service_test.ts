import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM, runCli } from "../../support/daemon.ts";
import { tool } from "../../support/packages.ts";
import { Sandbox } from "../../support/sandbox.ts";

/** A machine of either kind, whose service manager only notes what it is told, and fails once ~/refuse exists. */
class Machine extends Sandbox {
  readonly #program: string[];

  constructor(os: "linux" | "darwin") {
    super();
    const [bin, preload] = [join(this.root, 'R&D "100%" bin'), join(this.root, "os.js")];
    Deno.mkdirSync(bin);
    const script = '#!/bin/sh\n[ -e ~/refuse ] && echo "No bus" >&2 && exit 1\necho "$*" >> ~/calls\n';
    for (const name of ["systemctl", "launchctl"]) Deno.writeTextFileSync(join(bin, name), script, { mode: 0o755 });
    Deno.writeTextFileSync(preload, `Deno.build = { ...Deno.build, os: "${os}" };`);
    this.env.PATH = bin;
    this.dataDir = join(this.root, "my $data <1>");
    this.#program = PROGRAM.toSpliced(2, 0, "--preload", preload);
  }

  service(...args: string[]) {
    return runCli(this, ["service", ...args], { program: this.#program });
  }

  read(name: string): string {
    return Deno.readTextFileSync(join(this.home, name));
  }
}

const UNIT = ".config/systemd/user/arboretum.service";
const AGENT = "Library/LaunchAgents/arboretum.daemon.plist";

Deno.test("the systemd unit keeps PATH and the sessions, and no secret", async (t) => {
  await using machine = new Machine("linux");
  assert.equal((await machine.service("install")).code, 0);
  const unit = machine.read(UNIT);
  const expected = [
    `ExecStart=${PROGRAM.map((word) => `"${word}"`).join(" ")} "serve" "--data-dir" "${machine.root}/my $$data <1>"`,
    `Environment="PATH=${machine.root}/R&D \\"100%%\\" bin"`,
    "KillMode=process",
    "StandardOutput=null",
  ];
  for (const line of expected) assert(unit.split("\n").includes(line), `${line} is not in:\n${unit}`);
  assert.doesNotMatch(unit, /ANTHROPIC/);

  await t.step({
    name: "systemd's own parser finds no fault in it (where that is installed)",
    ignore: !existsSync("/usr/bin/systemd-analyze"),
    fn: async () =>
      assert.doesNotMatch(await tool(["systemd-analyze", "verify", join(machine.home, UNIT)]), /arboretum/),
  });

  assert.equal((await machine.service("uninstall")).code, 0);
  assert(!existsSync(join(machine.home, UNIT)));
  assert.match((await machine.service("uninstall")).stdout, /No service is installed/);
  assert.deepEqual(machine.read("calls").trim().split("\n"), [
    "--user daemon-reload",
    "--user enable arboretum.service",
    "--user restart arboretum.service",
    "--user disable --now arboretum.service",
  ]);
});

Deno.test("the launchd agent keeps PATH and the sessions", async () => {
  await using machine = new Machine("darwin");
  assert.equal((await machine.service("install")).code, 0);
  const agent = machine.read(AGENT);
  const expected = [
    `<string>${machine.root}/my $data &#60;1&#62;</string>`,
    `<key>PATH</key><string>${machine.root}/R&#38;D "100%" bin</string>`,
    "<key>AbandonProcessGroup</key><true/>",
  ];
  for (const part of expected) assert(agent.includes(part), `${part} is not in:\n${agent}`);

  assert.equal((await machine.service("uninstall")).code, 0);
  assert(!existsSync(join(machine.home, AGENT)));
  assert.deepEqual(machine.read("calls").match(/^boot\w+/gm), ["bootout", "bootstrap", "bootout"]);
});

Deno.test("launchd is asked again while it unloads the old daemon, and not after another failure", async () => {
  await using machine = new Machine("darwin");
  const failTwice = (message: string) =>
    Deno.writeTextFile(
      join(machine.env.PATH!, "launchctl"),
      `#!/bin/sh
      [ "$1" = bootstrap ] || exit 0
      echo try >> ~/calls
      { read -r try && read -r try && read -r try; } < ~/calls || { echo "Bootstrap failed: ${message}" >&2; exit 5; }`,
    );
  await failTwice("5: Input/output error");
  assert.equal((await machine.service("install")).code, 0);
  assert.equal(machine.read("calls"), "try\n".repeat(3));

  await Deno.remove(join(machine.home, "calls"));
  await failTwice("125: Domain does not support specified action");
  assert.match((await machine.service("install")).stderr, /cannot start it: .*125: Domain/);
  assert.equal(machine.read("calls"), "try\n");
});

Deno.test("settings that could not start are refused first, and the manager's failure is passed on", async () => {
  await using machine = new Machine("linux");
  await Deno.writeTextFile(join(machine.home, "open.jsonc"), '{ "host": "0.0.0.0" }');
  assert.match((await machine.service("install", "--config", "open.jsonc")).stderr, /Cannot bind "0.0.0.0"/);
  assert(!existsSync(join(machine.home, UNIT)));

  await Deno.writeTextFile(join(machine.home, "refuse"), "");
  const { code, stderr } = await machine.service("install");
  assert.equal(code, 1);
  assert.match(stderr, /cannot start it: `systemctl --user daemon-reload` failed: No bus/);
});
